"""Whose an address is, and how one is taken from its player.

A player's record is stored under their first address, and each other address of theirs points to it. If that
first one is unlinked, the record moves to an id that is no address. `Player.uid` never changes.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from service.app.context import Context
from service.app.records import Career, Device, Player
from service.chat.addresses import address, channel_of
from service.chat.messages import ERASURES, Erasure
from service.table.commands import Signal
from service.table.marks import handle_of
from service.table.presence import change_id


def add_vouched(context: Context, address: str, vouched_by: str) -> None:
    """A Mini App is the same person as the account that opened it, with no question asked."""
    player = context.player_at(vouched_by)
    if not any(each.address == address for each in player.devices):
        player.set_devices([*player.devices, Device(address, number=0, part_of=vouched_by, reachable=True)])
        point(context, address, player)
        context.signal_tables(context.tables_of(player), Signal.REDRAW)


def point(context: Context, address: str, player: Player) -> None:
    """From now on that address is this player's."""
    context.player(address).plays_as = None if address == player.id else player.id


def tables_that_know(context: Context, player: Player) -> list[str]:
    """The codes of the tables that may hold something of the player's. Some may be gone."""
    career = context.records.get(Career, player.id) or Career(player.id)
    of_format_2 = (code for code, _ in (*player.shown_as, *career.shown_as))
    return list(dict.fromkeys([*player.tables, *player.past_tables, *career.tables, *of_format_2]))


def take_over(context: Context, player: Player, other: Player) -> None:
    """All that is stored under the id of `other` becomes `player`'s, and the record of `other` goes."""
    for table in filter(None, map(context.records.table, tables_that_know(context, other))):
        if any(seat.player == player.id for seat in table.all_seats()):
            context.signal_seats([table.code], other, Signal.LINKED, player.id)
        else:
            # At once and not by a signal: input ahead of that would send dice to the old id.
            change_id(table, other.id, player.id)
    for group in filter(None, map(context.records.group, other.chose_for)):
        group.chosen_by = {what: player.id if by == other.id else by for what, by in group.chosen_by.items()}
    for feature in context.features:
        if feature.on_merge:
            feature.on_merge(context, player, other)
    if theirs := context.records.get(Career, other.id):
        career = context.records.get(Career, player.id) or Career(player.id)
        career.rankings, career.tables = theirs.rankings | career.rankings, theirs.tables | career.tables
        career.shown_as = theirs.shown_as + career.shown_as
        context.records.drop(theirs)
        context.records.put(career)
    # Format 2 muted a player by the hash of their id.
    player.former_handles = [*player.former_handles, context.deployment.format_2_hash(other.id)]
    drop_record(context, other)


def free_id(context: Context, player: Player) -> None:
    """If the player's id holds an address that is no longer theirs, move them to one that holds none."""
    nowhere = address(channel_of(player.id), "~")
    if player.id.startswith(nowhere) or any(each.address == player.id for each in player.devices):
        return
    before, devices = replace(player), player.devices
    player.id, player.plays_as = nowhere + player.handle, None
    player.score = player.solo_score = None  # The hooks add those of `before`.
    player.set_devices(devices)
    context.records.put(player)
    take_over(context, player, before)
    for each in devices:
        point(context, each.address, player)


def drop_record(context: Context, player: Player) -> None:
    """Delete a player. In format 2 their id could be another's address, which must still lead there."""
    heir = context.records.player(player.plays_as) if player.plays_as else None
    if heir and not heir.is_only_unlinked:
        context.records.put(Player(player.id, plays_as=heir.id))
        return
    context.records.drop(player)
    if heir:
        context.records.drop(heir)
        release(context, heir, heir.devices[0], [])


def release(context: Context, player: Player, device: Device, tables: Sequence[str]) -> Erasure:
    """Make the address of a device that the player no longer has nobody's. Returns the erasure of the rest.

    Its opt-out and the limits that it has run into stay, under a hash.
    """
    if (first := context.records.player(device.address)) and first.linked:
        free_id(context, first)
    if first := context.records.player(device.address):
        context.records.drop(first)
    hashed = context.deployment.hashed(device.address)
    trace = replace(player.trace(hashed, context.now), opted_out=device.opted_out)
    if trace != Player(hashed):
        context.records.put(trace)
    erasure = Erasure(
        to=address(ERASURES, hashed),
        text=[],
        address=device.address,
        tables=list(tables),
        handles=[handle_of(hashed)],  # Mentions of the address are stored under this one.
    )
    context.effects.messages.append(erasure)
    return erasure
