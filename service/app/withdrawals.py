"""What a person has withdrawn stays withdrawn, even if the store goes back to before they did.

So each opt-out, forgetting, unlinking, mute, leaving and going away is also put on a list that no restore
takes back, under a hash of the device's address. Those that a restore has undone come back as inputs to
`consent.reapply`.
"""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Literal, cast

from service.app.context import Context
from service.app.inputs import Withdrawal, Withdrawn
from service.app.records import Player
from service.chat.deployment import Deployment, is_hashed
from service.table.commands import Away, Signal
from service.table.model import Table
from service.table.ruling import Order

ALL_TALK = "*"


def note(context: Context, address: str, what: Withdrawn, subject: str = "", stands: bool = True) -> None:
    """Put a withdrawal on the list or, if it no longer `stands`, take it off."""
    withdrawal = Withdrawal(who=context.deployment.hashed(address), what=what, subject=subject)
    context.effects.withdrawals.append((withdrawal, stands))


def note_for(
    context: Context, player: Player, what: Withdrawn, subject: str = "", stands: bool = True
) -> None:
    """`note`, under each of the player's devices."""
    for device in player.devices:
        note(context, device.address, what, subject, stands)


def note_forgotten(context: Context, player: Player) -> None:
    """Their mutes and the games that they had left are of no more use."""
    for table in filter(None, map(context.records.table, player.past_tables)):
        note_for(context, player, "left", subject_of(table), stands=False)
    for handle in player.handles:
        note_for(context, player, "known_as", handle, stands=False)
    note_for(context, player, "forgotten")
    note_for(context, player, "unreminded", stands=False)
    for subject in sorted(mutes_of(player)):
        note_for(context, player, "muted", subject, stands=False)


def note_presence(context: Context, before: Table, table: Table, order: Order) -> None:
    """Note that the order's player has left the table or gone away from it, or has taken that back."""
    if order.player is None:
        return
    was, now = _presence(before, order.player), _presence(table, order.player)
    if was == now or order.command is Signal.LINKED:
        return
    if now == "left":
        _note_at(context, table, order, "left", stands=True)
    elif now == "away" and (isinstance(order.command, Away) or order.command is Signal.AWAY):
        _note_at(context, table, order, "away", stands=True)
    elif now == "here" and was != "here" and not (was == "left" and before.game):
        _note_at(context, table, order, was, stands=False)


def _presence(table: Table, player: str) -> Literal["here", "away", "left"]:
    for seat in table.all_seats():
        if seat.player == player and not seat.left:
            return "away" if seat.absence else "here"
    return "left"


def _note_at(context: Context, table: Table, order: Order, what: Withdrawn, stands: bool) -> None:
    """The table keeps its own list of these, so that they can go when it does."""
    noted = context.records.read_state(table.code).withdrawn
    if not (stands or noted) or (player := context.records.player(order.player or "")) is None:
        return
    for address in (device.address for device in player.devices):
        who = context.deployment.hashed(address)
        kinds = set(noted.pop(who, ()))
        if stands or what in kinds:
            note(context, address, what, subject_of(table), stands)
        if kinds := kinds | {what} if stands else kinds - {what}:
            noted[who] = sorted(kinds)


def note_deleted(context: Context, table: Table) -> None:
    for who, kinds in context.records.read_state(table.code).withdrawn.items():
        for what in cast(list[Withdrawn], kinds):
            context.effects.withdrawals.append(
                (Withdrawal(who=who, what=what, subject=subject_of(table)), False)
            )


def subject_of(table: Table) -> str:
    return f"{table.code}:{table.stamp}"


def note_linked(context: Context, player: Player, other: Player) -> None:
    """Devices that are linked again must not be parted by a restore."""
    for pair in product(player.devices, other.devices):
        for gone, stayed in (pair, pair[::-1]):
            note(context, gone.address, "unlinked", context.deployment.hashed(stayed.address), stands=False)


def mutes_of(player: Player) -> set[str]:
    return {*player.muted, *([ALL_TALK] if player.mutes_all else [])}


def note_mutes(context: Context, player: Player, before: set[str]) -> None:
    """Note how a player's mutes differ from those `before`."""
    for subject in sorted(mutes_of(player) ^ before):
        note_for(context, player, "muted", subject, stands=subject not in before)


def standing(players: Iterable[Player]) -> Iterator[Withdrawal]:
    """The withdrawals that these records show, which formats 1 and 2 put on no list.

    Each names its address in place of a hash, as whoever runs an import may lack the service's key.
    """
    for player in players:
        for device in player.devices:
            if device.opted_out:
                yield Withdrawal(who=device.address, what="opted_out")
            for subject in mutes_of(player):
                yield Withdrawal(who=device.address, what="muted", subject=subject)


def muted_in_format_2(players: Iterable[Player], deployment: Deployment) -> list[Withdrawal]:
    """A `known_as` for each player whom format 2 muted, by a hash that the next change of a secret loses."""
    muted, addresses = set[str](), dict[str, str]()
    for player in players:
        muted.update(player.muted)
        if not (is_hashed(player.id) or player.is_only_an_address):
            addresses[deployment.format_2_hash(player.id)] = player.address
    return [
        Withdrawal(who=deployment.hashed(address), what="known_as", subject=old, address=address)
        for old, address in addresses.items()
        if old in muted
    ]
