"""Whose an address is. A player's id is their first address, and every other one points to it."""

from service.app.context import Context
from service.app.records import Device, Player
from service.table.commands import Signal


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


def drop_record(context: Context, player: Player) -> None:
    """Delete a player. If their id is an address that was unlinked, it must still lead to its new owner."""
    if player.plays_as:
        context.records.put(Player(player.id, plays_as=player.plays_as))
    else:
        context.records.drop(player)
