"""Making one player of two, with the devices, the seats and the results of both."""

from msgspec.structs import replace

from service.app.context import Context
from service.app.identity import drop_record, point
from service.app.records import Career, Player
from service.table.commands import Signal
from service.table.quiet import DEFAULT_HOURS

_JOINED_LISTS = ("tables", "past_tables", "groups", "shown_as", "chose_for", "muted", "taught")
_FIRST_THAT_IS_SET = (
    "chosen_name",
    "chosen_language",
    "chosen_zone",
    "zone",
    "was_asked_for_zone",
    "invited",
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
    context.signal_tables(context.tables_of(player), Signal.REDRAW)
    context.signal_seats([*other.tables, *other.past_tables], other, Signal.LINKED, player.id)
    player.chosen_name = player.chosen_name or player.name  # Or it would change with the device.
    player.former_handles = [*player.former_handles, *other.handles]
    for field in _JOINED_LISTS:
        setattr(player, field, list(dict.fromkeys([*getattr(other, field), *getattr(player, field)])))
    for field in _FIRST_THAT_IS_SET:
        setattr(player, field, getattr(player, field) or getattr(other, field))
    if player.quiet_hours == DEFAULT_HOURS:
        player.quiet_hours = other.quiet_hours
    for group in filter(None, map(context.records.group, other.chose_for)):
        group.chosen_by = {what: player.id if by == other.id else by for what, by in group.chosen_by.items()}
    for feature in context.features:
        if feature.on_merge:
            feature.on_merge(context, player, other)
    _merge_careers(context, player, other)
    drop_record(context, other)
    highest = max(each.number for each in player.devices)
    added = [replace(each, number=highest + each.number) for each in other.devices]
    player.set_devices([*player.devices, *added])
    for each in added:
        point(context, each.address, player)


def _merge_careers(context: Context, player: Player, other: Player) -> None:
    if theirs := context.records.get(Career, other.id):
        career = context.records.get(Career, player.id) or Career(player.id)
        career.rankings = theirs.rankings | career.rankings
        career.shown_as = theirs.shown_as + career.shown_as
        context.records.drop(theirs)
        context.records.put(career)
