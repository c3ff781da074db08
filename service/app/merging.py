"""Making one player of two, with the devices, the seats and the results of both."""

from msgspec.structs import replace

from service.app import forgetting, standings
from service.app.context import Context
from service.app.records import Device, Player
from service.table.commands import Signal
from service.table.quiet import DEFAULT_HOURS

_JOINED_LISTS = ("tables", "past_tables", "groups", "shown_as", "chose_for", "muted", "taught")
_FIRST_THAT_IS_SET = ("chosen_name", "chosen_language", "chosen_zone", "zone", "invited")


def share_a_game(one: Player, other: Player) -> bool:
    """A seat that one has left counts too, while its game goes on."""
    return any(
        code in (*second.tables, *second.past_tables)
        for first, second in ((one, other), (other, one))
        for code in first.tables
    )


def merge(context: Context, player: Player, other: Player) -> None:
    """`player` stays, and where both have chosen a setting, theirs holds."""
    context.signal_tables(context.tables_of(player), Signal.REDRAW)
    context.signal_seats([*other.tables, *other.past_tables], other, Signal.LINKED, player.id)
    player.chosen_name = player.chosen_name or player.name  # Or it would change with the device.
    for field in _JOINED_LISTS:
        setattr(player, field, list(dict.fromkeys([*getattr(other, field), *getattr(player, field)])))
    for field in _FIRST_THAT_IS_SET:
        setattr(player, field, getattr(player, field) or getattr(other, field))
    if player.quiet_hours == DEFAULT_HOURS:
        player.quiet_hours = other.quiet_hours
    for group in filter(None, map(context.records.group, other.chose_for)):
        group.chosen_by = {what: player.id if by == other.id else by for what, by in group.chosen_by.items()}
    standings.merge_results(context, player, other)
    forgetting.drop_record(context, other)
    highest = max(each.number for each in player.devices)
    added = [replace(each, number=highest + each.number) for each in other.devices]
    player.set_devices([*player.devices, *added])
    for each in added:
        point(context, each.address, player)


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
