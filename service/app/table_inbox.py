"""A table's inbox: everything that can change the table comes through here, in one order."""

from msgspec.structs import replace

from service.app import people, queries, routing
from service.app.chat_inbox import answer_without_table
from service.app.context import Context
from service.app.inputs import Input, PlayerInput, SeatSignal, TableSignal
from service.app.opening import open_table, rematch
from service.app.requester import Requester, meet
from service.app.steps import refusal_in, rule, tell
from service.app.table_commands import obey
from service.chat.commands import Numbers, Open, Rematch, Request, Show, Unclear
from service.chat.narrator.audience import Asker
from service.chat.parser import parse
from service.chat.views import answers, lobby, private, refusals
from service.chat.views.recap import recap
from service.table import clocks
from service.table.commands import (
    Away,
    Back,
    Leave,
    Listen,
    PlanCall,
    Play,
    TableCommand,
)
from service.table.events import Redraw, Why
from service.table.model import Table
from service.table.ruling import Happening, Order

_SIGNALS: dict[str, TableCommand | Happening] = {
    "away": Away(),
    "back": Back(),
    "returned": Back(),
    "leave": Leave(),
    "renamed": Happening.RENAMED,
    "forgotten": Happening.FORGOTTEN,
    "reached": Happening.LOOK,
    "unreached": Happening.UNREACHED,
    "cut_off": Happening.CUT_OFF,
    "group_lost": Happening.GROUP_LOST,
    "group_found": Happening.GROUP_FOUND,
    "redraw": Happening.LOOK,
    "close": Happening.CLOSED_BY_HOST,
}


def look_at_the_time(context: Context, code: str) -> None:
    table = context.records.table(code)
    if table and table.ending and context.now >= clocks.expires_at(table):
        people.clear_away(context, table)
    elif table:
        tell(context, *rule(context, table, Order(Happening.TICK)))


def attend(context: Context, code: str, what: Input) -> None:
    table = context.records.table(code)
    if isinstance(what, PlayerInput):
        requester = meet(context, what)
        if table is None or (what.target and what.target.stamp != table.stamp):
            requester.reply(requester.tr.say("That table is gone."), may_post=False)
        else:
            _hear(requester, table)
    elif table and isinstance(what, TableSignal):
        table, events = rule(context, table, Order(_SIGNALS[what.what]))
        tell(context, table, [*events, Redraw()] if what.what == "redraw" else events)
    elif table and isinstance(what, SeatSignal):
        _note_for_seat(context, table, what)


def _note_for_seat(context: Context, table: Table, news: SeatSignal) -> None:
    is_here = news.what in ("back", "returned", "reached")
    order = Order(_SIGNALS[news.what], news.player, news.name, arrived=context.arrived if is_here else None)
    table, events = rule(context, table, order)
    asker = None
    if is_here and not table.ending and not refusal_in(events):
        account = answers.stand_in_account(context.ctx(table, context.player(news.player)), events)
        is_wanted = news.what != "back" and table.game is not None
        asker = Asker(news.player, account if is_wanted else [], in_private=False, wants_table=is_wanted)
    tell(context, table, events, asker)


def _hear(requester: Requester, table: Table) -> None:
    parsed = parse(requester.said.text)
    request = _for_this_game(parsed.request, table)
    current = routing.group_table(requester)
    is_superseded = current is not None and current.group == table.group and current.code != table.code
    if current and is_superseded and table.ending and not (parsed.code or requester.said.target):
        # A new table was opened here while this waited at the old one.
        people.link(requester.context, table, [requester.player.id])
        requester.context.forward(current.code, requester.said)
        return
    match request:
        case Open() if current is None or current.ending:
            open_table(requester, request)
        case Open() if current:
            _show_open_table(requester, current, request, is_at_hand=current.code == table.code)
        case Show("status"):
            _show_table(requester, table)
        case Show("options") if table.game is None and requester.said.target and not table.ending:
            _toggle_options(requester, table)
        case Rematch():
            rematch(requester, table)
        case Listen():
            queries.listen(requester, table)
        case _ if isinstance(request, TableCommand):
            obey(requester, table, request, names_table=parsed.code is not None)
        case _ if answer_without_table(requester, request):
            pass
        case Show():
            queries.show_at_table(requester, table, request)
        case _:
            requester.pop_up([])


def _for_this_game(request: Request, table: Table) -> Request:
    if not isinstance(request, Numbers):
        return request
    move = request.mia if table.options.rules.name == "mia" else request.liars
    if isinstance(move, Unclear):
        return move
    return PlanCall(move) if request.as_plan else Play(move)


def _show_open_table(requester: Requester, table: Table, request: Open, is_at_hand: bool) -> None:
    if not is_at_hand:
        requester.context.forward(table.code, replace(requester.said, text="/status", target=None))
        return
    if table.game is None and (request.options or request.game != table.options.rules.name):
        text = requester.tr.say("This table is open already. /set changes its options, /abandon closes it.")
        requester.reply(text, may_post=False)
    else:
        requester.pop_up([])
    _show_card(requester, table)


def _show_card(requester: Requester, table: Table) -> None:
    table, events = rule(requester.context, table, Order(Happening.LOOK, requester.player.id))
    tell(requester.context, table, [*events, Redraw(fresh=True)])


def _show_table(requester: Requester, table: Table) -> None:
    context, player = requester.context, requester.player
    ctx = context.ctx(table, player)
    is_its_group = requester.group is not None and requester.group.id == table.group
    if table.ending:
        requester.reply(recap(ctx), may_post=False)
    elif is_its_group and not requester.said.tap:
        _show_card(requester, table)
    elif table.seat_of(player.id) is None or not player.reachable:
        text = (
            private.status(ctx, None)
            if table.game
            else lobby.lobby_text(ctx, context.deployment, zone_unknown=False)
        )
        requester.reply(text, may_post=False)
    else:
        requester.pop_up([])
        table, events = rule(context, table, Order(Happening.LOOK, player.id, arrived=context.arrived))
        tell(context, table, events, Asker(player.id, [], in_private=True, wants_table=True))


def _toggle_options(requester: Requester, table: Table) -> None:
    if table.seat_of(requester.player.id) is None:
        requester.reply(
            refusals.refusal(requester.context.ctx(table, requester.player), Why.NOT_SEATED), may_post=False
        )
        return
    table.telling.options_open = not table.telling.options_open
    requester.pop_up([])
    tell(requester.context, table, [Redraw()])
