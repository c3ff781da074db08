"""What a person has withdrawn stays withdrawn, even if the store goes back to before they did.

So each opt-out, forgetting, unlinking, mute and leaving of a game is also put on a list that no restore takes
back, under a keyed hash of the device's address. Those that a restore has undone come back as inputs to
`consent.reapply`.
"""

from collections.abc import Iterable, Iterator
from itertools import product

from service.app.context import Context
from service.app.inputs import Withdrawal, Withdrawn
from service.app.records import Player
from service.table.model import Table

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
        note_leaving(context, player, table, stands=False)
    note_for(context, player, "forgotten")
    note_for(context, player, "unreminded", stands=False)
    for subject in sorted(mutes_of(player)):
        note_for(context, player, "muted", subject, stands=False)


def note_leaving(context: Context, player: Player, table: Table, stands: bool = True) -> None:
    """For a game that has begun, as only that is left for good. The note goes when the table does."""
    for device in player.devices:
        note(context, device.address, "left", subject_of(table), stands)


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
