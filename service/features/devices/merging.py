"""Making one player of two, with the devices, the seats and the results of both."""

from msgspec.structs import replace

from service.app.context import Context
from service.app.identity import point, take_over
from service.app.records import Player
from service.table.commands import Signal
from service.table.options import HOUR
from service.table.quiet import DEFAULT_HOURS

_JOINED_LISTS = ("tables", "past_tables", "groups", "shown_as", "chose_for", "muted", "taught")
_FIRST_THAT_IS_SET = (
    "mutes_all",
    "chosen_language",
    "chosen_zone",
    "zone",
    "was_asked_for_zone",
    "invited",
    "username",
)


def share_a_game(one: Player, other: Player) -> bool:
    """Whether both have a seat in a game that is going on, even a seat that one of them has left."""
    return any(
        code in (*second.tables, *second.past_tables)
        for first, second in ((one, other), (other, one))
        for code in first.tables
    )


def merge(context: Context, player: Player, other: Player) -> None:
    """`player` stays, and where both have chosen a setting, theirs holds."""
    context.signal_tables(context.tables_of(player) + context.tables_of(other), Signal.REDRAW)
    # Fixed from now on, or it would change with the device.
    player.chosen_name = player.shown_name or other.shown_name
    player.former_handles = [*player.former_handles, *other.handles]
    for field in _JOINED_LISTS:
        setattr(player, field, list(dict.fromkeys([*getattr(other, field), *getattr(player, field)])))
    for field in _FIRST_THAT_IS_SET:
        setattr(player, field, getattr(player, field) or getattr(other, field))
    if player.quiet_hours == DEFAULT_HOURS:
        player.quiet_hours = other.quiet_hours
    take_over(context, player, other)
    highest = max(each.number for each in player.devices)
    added = [replace(each, number=highest + each.number) for each in other.devices]
    player.set_devices([*player.devices, *added])
    for address in (player.address, added[0].address):
        player.change_device(address, used_at=context.now - context.now % HOUR)
    for each in added:
        point(context, each.address, player)
