"""One step at a table: the referee rules, the records follow, and the narrator tells of it."""

import math
from collections.abc import Sequence
from functools import partial
from operator import attrgetter

from engine.dice import roller_from
from engine.events import Event
from service.app import people, withdrawals
from service.app.context import Context
from service.app.effects import LogEntry
from service.app.feature import Step
from service.app.records import Group
from service.app.requester import Requester
from service.chat.addresses import channel_of
from service.chat.narrator import narrate
from service.chat.narrator.audience import Audience, Recipient, Reply
from service.table.changes import changes
from service.table.commands import Join, Signal
from service.table.events import Behind, Drawn, Finished, Gone, Redraw, TableEvent, news_in, refusal_in
from service.table.history import is_recorded
from service.table.model import Table
from service.table.opening import note_texted
from service.table.options import BadOption
from service.table.referee import referee
from service.table.ruling import Order, Outages, World

_OCCUPANT = attrgetter("player", "name", "left")
_HIDDEN = Behind | Drawn


def ask_referee(context: Context, before: Table, order: Order) -> tuple[Table, list[TableEvent]]:
    """Returns the table after the order, which is saved, and the events that `tell` may pass on."""
    context.identify_seats(before)
    note_texted(before, context.is_texted)
    table, events = referee(before, order, world_of(context, before))
    _list_in_group(context, table, is_new=context.records.table(table.code) is None)
    context.records.put(table)
    events = _record(context, table, events)
    if before.cups is None or isinstance(order.command, Join) or _company(before) != _company(table):
        context.identify_seats(table)
        note_texted(table, context.is_texted)
        people.update_table_lists(context, table, [*before.players(), order.player])
    withdrawals.note_presence(context, before, table, order)
    _run_hooks(context, Step(before, table, order, events))
    _log(context, table, events)
    return table, [*events, *changes(before, table, order, events)]


def tell(context: Context, table: Table, events: Sequence[TableEvent], reply: Reply | None = None) -> None:
    """Most steps with no event, such as a timer's idle look or the first tap of a bid, need no narrator."""
    is_owed_reply = reply and (
        reply.text or reply.question or reply.wants_table or context.has_screen(reply.player)
    )
    if events or is_owed_reply or context.records.read_state(table.code).has_untold(table):
        context.send(*narrate(audience_of(context, table, events, reply)))


def repost_card(requester: Requester, table: Table) -> None:
    """Post the group's card anew: always for a player who types for it, but seldom for taps and onlookers."""
    is_typed_by_player = requester.player.id in table.players() and not requester.tap
    if not (
        is_typed_by_player
        or requester.context.records.read_state(table.code).may_repost(requester.context.now)
    ):
        return
    table, events = ask_referee(
        requester.context, table, Order(Signal.LOOK, requester.player.id, arrived=requester.context.arrived)
    )
    tell(requester.context, table, [*events, Redraw(fresh=True)])


def _run_hooks(context: Context, step: Step) -> None:
    has_ended = Finished() in step.events
    for feature in context.features.at_steps:
        if feature.after_step:
            feature.after_step(context, step)
        if feature.on_game_end and has_ended:
            feature.on_game_end(context, step.table)


def _company(table: Table) -> object:
    """All that the players' records take from a game in progress. A move seldom changes it."""
    return table.ending, *map(_OCCUPANT, table.all_seats())


def _record(context: Context, table: Table, events: list[TableEvent]) -> list[TableEvent]:
    """Add to the table's history, and return the events without the hidden dice."""
    shown: list[TableEvent] = []
    for event in events:
        if isinstance(event, Event) or (isinstance(event, _HIDDEN) and is_recorded(table)):
            context.effects.history.append((table.code, event))
        if not isinstance(event, _HIDDEN):
            shown.append(event)
    return shown


def _list_in_group(context: Context, table: Table, is_new: bool) -> None:
    """A group lists the latest table of each topic, and its side tables while they are open."""
    if not (is_new or table.ending) or (group := context.known_group(table.group)) is None:
        return
    if is_new and table.is_side_table:
        group.side_tables.append(table.code)
    elif is_new:
        group.tables[table.topic or 0] = table.code
    if table.ending and table.code in group.side_tables:
        group.side_tables.remove(table.code)


def world_of(context: Context, table: Table) -> World:
    group, is_inline = context.known_group(table.group), context.deployment.is_inline(table.group)
    return World(
        context.now,
        roller_from(context.chance),
        context.chance,
        lambda player: context.quiet_of(player, group),
        context.outages.get("", ()),
        context.records.notices(table.code),
        context.deployment.thinking_time,
        lambda player: _outages_of(context, player, group),
        context.deployment.dice,
        lambda player: _proven_until(context, player),
        lacks_zone=lambda player: context.lacks_zone(player, group),
        cannot_ring=lambda player: is_inline and context.recipient(player, group).uses_card,
    )


def _outages_of(context: Context, player_id: str, group: Group | None) -> Outages:
    """Those of the channel on which the player is told."""
    if not any(context.outages.values()):
        return ()
    return context.outages.get(channel_of(context.recipient(player_id, group).address), ())


def _proven_until(context: Context, player_id: str) -> float:
    """Of the least proven of their channels, as they may move on any device, wherever they were told."""
    player = context.records.player(player_id)
    addresses = [each.address for each in player.devices if not each.opted_out] if player else []
    return min((context.proven_until.get(channel_of(each), math.inf) for each in addresses), default=math.inf)


def audience_of(
    context: Context, table: Table, events: Sequence[TableEvent] = (), reply: Reply | None = None
) -> Audience:
    context.identify_seats(table)
    group, acting, now = context.known_group(table.group), reply.player if reply else None, context.now
    is_quiet = table.options.keeps_quiet_hours
    readers = {
        seat.player: context.reader(seat.player, group, seat.player == acting, seat.is_awake(now), is_quiet)
        for seat in table.all_seats()
        if seat.player and not seat.left
    }
    for event in events:
        if type(event) is Gone:
            readers[event.player] = context.reader(
                event.player, group, event.player == acting, False, is_quiet
            )
    to_group = (
        Recipient(group.address, context.group_translator(group)) if group and not group.is_lost else None
    )
    read_state, name = context.records.read_state(table.code), group.name if group else ""
    story, additions = partial(context.story, table), context.features.additions
    return Audience(
        table, events, now, context.deployment, read_state, readers, to_group, reply, name, story, additions
    )


def _log(context: Context, table: Table, events: Sequence[TableEvent]) -> None:
    news, refused = news_in(events), refusal_in(events)
    if context.envelope or news:
        cause, why = context.envelope.id if context.envelope else "clock", None
        if refused:
            # A bad option holds what the player typed, which is not for the log.
            why = "BAD_OPTION" if isinstance(refused.why, BadOption) else refused.why.name
        context.effects.log.append((table.code, LogEntry(cause, context.now, table.moves, news, why)))
