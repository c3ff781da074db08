"""A table's inbox: everything that can change the table comes through here, in one order."""

from msgspec.structs import replace

from service.app import confirming, people, questions
from service.app.context import Context
from service.app.inputs import Input, PlayerInput, SeatSignal, TableSignal
from service.app.requester import Requester, requester_of
from service.app.step import ask_referee, tell
from service.chat.commands import Command, Numbers, SetOptions, Unclear
from service.chat.narrator.audience import Reply
from service.chat.parser.options import apply_options
from service.chat.views import confirmations
from service.games import game_of
from service.table.commands import Join, PlanCall, Play, Signal, UseOptions
from service.table.events import refusal_in
from service.table.model import Table
from service.table.ruling import Order


def handle(context: Context, code: str, what: Input) -> None:
    table = context.records.table(code)
    if isinstance(what, PlayerInput):
        requester = requester_of(context, what)
        if table is None or (what.target and what.target.stamp != table.stamp):
            requester.reply(requester.tr.say("That table is gone."), may_post=False)
        else:
            _handle_command(requester, table)
    elif table and isinstance(what, TableSignal):
        tell(context, *ask_referee(context, table, Order(what.signal, sent=what.at)))
    elif table and isinstance(what, SeatSignal):
        _handle_seat_signal(context, table, what)


def _handle_command(requester: Requester, table: Table) -> None:
    context, current = requester.context, requester.group_table
    is_superseded = table.ending and current and current.group == table.group and current.code != table.code
    is_aimed = requester.parsed.code or requester.input.target or requester.input.table or table.duel
    if table.rematch and isinstance(requester.parsed.command, Join):
        # An old invitation leads to the table that came of it.
        people.update_table_lists(context, table, [requester.player.id])
        if _has_followed(context.records.table(table.rematch), table):
            context.forward(table.rematch, replace(requester.input, target=None))
        else:
            requester.reply(requester.tr.say("That table is gone."), may_post=False)
        return
    if current and is_superseded and not is_aimed:
        # A new table was opened here while this waited at the old one.
        people.update_table_lists(context, table, [requester.player.id])
        context.forward(current.code, requester.input)
        return
    if requester.input.target:
        questions.drop_question(requester)
    command = _for_this_table(requester.parsed.command, table)
    spec = context.features.specs[type(command)]
    if confirming.asks_first(requester, command, table):
        pass
    elif spec.run and not spec.needs_table(requester, command):
        spec.run(requester, command)  # A table's buttons hold such commands too.
    elif spec.at_table:
        spec.at_table(requester, table, command)


def _has_followed(later: Table | None, table: Table) -> bool:
    """Whether `later` is still the table that came of this one. Strangers may have got its code since."""
    if later is None:
        return False
    return later.circle == table.circle or not set(later.players()).isdisjoint(table.players())


def _for_this_table(command: Command, table: Table) -> Command:
    """Numbers and options mean something only once the game is known."""
    if isinstance(command, SetOptions):
        return UseOptions(apply_options(table.options, command.words))
    if not isinstance(command, Numbers):
        return command
    move = game_of(table).read_numbers(command)
    if isinstance(move, Unclear):
        return move
    return PlanCall(move) if command.as_plan else Play(move)


def _handle_seat_signal(context: Context, table: Table, what: SeatSignal) -> None:
    is_here = what.signal in (Signal.BACK, Signal.RECONNECTED, Signal.LOOK)
    order = Order(what.signal, what.player, what.name, arrived=context.arrived if is_here else None)
    table, events = ask_referee(context, table, order)
    reply = None
    if is_here and not table.ending and not refusal_in(events):
        account = confirmations.stand_in_account(
            context.view_context(table, context.player(what.player)), events
        )
        is_wanted = what.signal is not Signal.BACK and table.game is not None
        reply = Reply(what.player, account if is_wanted else [], in_private=False, wants_table=is_wanted)
    tell(context, table, events, reply)
