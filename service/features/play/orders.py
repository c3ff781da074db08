"""A player's command at a table: it goes to the referee, and they get their answer."""

from service.app import naming, people, questions
from service.app.context import Context
from service.app.feature import Step
from service.app.requester import Requester
from service.app.step import ask_referee, tell
from service.chat.narrator.audience import Reply
from service.features.play.answers import answer
from service.table.commands import (
    Away,
    Back,
    Begin,
    Join,
    Kick,
    MoveCommand,
    Resume,
    Signal,
    TableCommand,
    UseOptions,
)
from service.table.events import Redraw, TimedOut, Why, refusal_in
from service.table.model import Table
from service.table.names import clean_name
from service.table.opening import moved_to_topic
from service.table.ruling import Order
from service.table.votes import removable


def run_table_command(requester: Requester, table: Table, command: TableCommand) -> None:
    context, received, player = requester.context, requester.input, requester.player
    is_newcomer = isinstance(command, Join) and player.id not in table.players()
    if is_newcomer and not people.has_room(requester, table.code):
        people.update_table_lists(context, table, [player.id])
        return
    order = Order(
        command,
        player.id,
        requester.name,
        is_admin=requester.is_admin_at(table),
        username=player.username,
        by_sms=context.is_texted(player.id) if isinstance(command, Join) else requester.tr.can.metered,
        arrived=context.arrived,
        sent=received.sent,
        for_turn=received.target.turn if received.target else None,
        shares_card=not (requester.in_private or player.reachable),
    )
    moves_here = isinstance(command, Resume) and _may_move_here(requester, table)
    table, events = ask_referee(context, _moved_here(requester, table) if moves_here else table, order)
    people.note_presence(requester, table)
    refused = refusal_in(events)
    if isinstance(command, Join) and not refused:
        people.welcome(requester, table)
        if not requester.name:
            player.chosen_name = clean_name(command.name)
    holds_here = refused is None or refused.why in (Why.ALREADY_AWAY, Why.NOT_AWAY)
    if isinstance(command, MoveCommand) or (holds_here and requester.parsed.code is None):
        _tell_other_tables(requester, table, command)
    is_tapped_move = isinstance(command, MoveCommand) and bool(requester.tap) and not refused
    reply = Reply(
        player.id,
        answer(requester, table, command, events),
        requester.in_private,
        tapped_prompt=is_tapped_move and requester.in_private,
        question=people.name_hint(requester) if isinstance(command, Join) and not refused else [],
    )
    tell(context, table, [*events, Redraw(fresh=True)] if moves_here else events, reply)
    questions.await_name(requester, command)


def kick(requester: Requester, table: Table, command: Kick) -> None:
    """Turn the name that was typed into a seat for the referee, or ask whom they mean."""
    seat = naming.seat_meant(requester, command.target, table.seats)
    own, is_admin = table.seat_of(requester.player.id), requester.is_admin_at(table)
    if seat is None and not table.ending and (own is not None or is_admin):
        offered = naming.seated([table.seats[n] for n in removable(table, own, is_admin or not table.game)])
        if naming.asks_which(requester, command.target, offered, "kick {}".format, table):
            return
    run_table_command(requester, table, Kick("" if seat is None else f"#{seat + 1}"))


def _may_move_here(requester: Requester, table: Table) -> bool:
    """Whether `/resume` moves a table that has lost its topic to the free one where it was sent."""
    here = requester.group_table
    is_seated = table.seat_of(requester.player.id) is not None
    return (
        table.has_lost_its_group
        and is_seated
        and requester.is_in_group_of(table)
        and (not here or bool(here.ending))
    )


def _moved_here(requester: Requester, table: Table) -> Table:
    assert requester.group
    requester.group.tables.pop(table.topic or 0, None)
    requester.group.tables[requester.input.topic or 0] = table.code
    return moved_to_topic(table, requester.input.topic)


def _tell_other_tables(requester: Requester, table: Table, command: TableCommand) -> None:
    """Pass `/away` and `/back` on to the player's other tables. Any move counts as `/back`."""
    player = requester.player
    if isinstance(command, Away | Back) or (player.away and isinstance(command, MoveCommand)):
        player.away = isinstance(command, Away)
        others = [code for code in player.tables if code != table.code]
        requester.context.signal_seats(others, player, Signal.AWAY if player.away else Signal.BACK)


def after_step(context: Context, step: Step) -> None:
    """A group's next table starts from the options that it chose last, and a timeout makes a player away."""
    before, table, order, events = step
    sets_options = isinstance(order.command, UseOptions | Begin) or not before.seats
    is_ordinary = not (table.is_side_table or table.begins_at)
    is_remembered = sets_options and is_ordinary and not refusal_in(events)
    if is_remembered and (group := context.known_group(table.group)):
        group.options[table.options.rules.name] = table.options
    for late in (table.seats[event.seat].player for event in events if isinstance(event, TimedOut)):
        if late and (player := context.records.player(late)):
            player.away = True
