"""What `/forget` needs beyond a player's own record: where their name was shown, and what must stay."""

from collections.abc import Iterable

from service.app.context import Context
from service.app.records import Career, Device, Player
from service.chat.addresses import address
from service.chat.messages import ERASURES, Erasure, Unlinked
from service.table.commands import Signal
from service.table.model import Table

NAMES_KEPT = 200


def note_name(player: Player, table: Table, name: str) -> None:
    """Others' feeds outlast the seat, the name on it and the table."""
    has_company = table.group is not None or len(table.players()) > 1
    if has_company and (table.code, name) not in player.shown_as:
        player.shown_as = [*player.shown_as, (table.code, name)][-NAMES_KEPT:]


def archive_names(context: Context, player: Player) -> None:
    """Move the names shown at tables that are gone out of the record that every move reads."""
    stored = {*player.tables, *player.past_tables}
    gone = [each for each in player.shown_as if each[0] not in stored]
    if gone and not player.is_stranger:  # A stranger's record expires sooner than a career would.
        career = context.records.career(player.id) or Career(player.id)
        career.shown_as = [*career.shown_as, *gone][-NAMES_KEPT:]
        player.shown_as = [each for each in player.shown_as if each[0] in stored]
        context.records.put(career)


def erase_mentions(context: Context, player: Player) -> None:
    """Have the store rid of their name and their talk, wherever no record of theirs holds them."""
    names: dict[str, list[str]] = {}
    groups = {*player.groups, *player.ranked_in}
    for table in filter(None, map(context.records.table, [*player.tables, *player.past_tables])):
        groups |= {table.group} if table.group else set()
        for seat in (*table.seats, *table.booked):
            if seat.player == player.id:
                note_name(player, table, seat.name)
    career = context.records.career(player.id)
    for code, name in (*(career.shown_as if career else ()), *player.shown_as):
        names.setdefault(code, []).append(name)
    # A group's members may talk at a table without sitting at it.
    watched = sorted(names.keys() - {*player.tables, *player.past_tables})
    context.signal_seats(filter(context.records.table, watched), player, Signal.FORGOTTEN)
    erasure = Erasure(
        to=address(ERASURES, context.deployment.hashed(player.address)),
        text=[],
        address=player.address,
        names=names,
        groups=[group.address for group in map(context.known_group, sorted(groups)) if group],
    )
    context.effects.messages.append(erasure)


def drop_player(context: Context, player: Player) -> None:
    """An opt-out and the limits that they have run into stay, under a hash of their address."""
    for group in filter(None, map(context.records.group, player.chose_for)):
        group.chosen_by = {setting: by for setting, by in group.chosen_by.items() if by != player.id}
    for device in player.devices:
        first = context.records.player(device.address)
        if first and first.is_only_an_address:
            context.records.drop(first)
        trace = player.trace(context.deployment.hashed(device.address), context.now)
        trace.opted_out = device.opted_out
        if trace != Player(trace.id):
            context.records.put(trace)
    drop_record(context, player)


def drop_record(context: Context, player: Player) -> None:
    """Its id may be an address that was unlinked, and that must still lead to its new player."""
    if player.plays_as:
        context.records.put(Player(player.id, plays_as=player.plays_as))
    else:
        context.records.drop(player)


def clear_screens(context: Context, devices: Iterable[Device]) -> None:
    for device in devices:
        if context.deployment.channel(device.address).capabilities.draws_board:
            context.send(Unlinked(to=device.address, text=[]))
