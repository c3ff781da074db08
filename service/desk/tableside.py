"""A table's inbox: everything that can change the table comes through here, in one order."""

from msgspec.structs import replace

from service.chat.parser import parse
from service.chat.readers import Asker
from service.chat.requests import Numbers, Open, Rematch, Request, Show, Unclear
from service.chat.views import answers, lobby, private, refusals
from service.chat.views.recap import recap
from service.desk import routing, seating, shows
from service.desk.callers import Caller, meet
from service.desk.desk import Desk
from service.desk.inputs import ForSeat, ForTable, Input, Said
from service.desk.obeying import obey
from service.desk.opening import open_table, rematch
from service.desk.reception import answer_without_table
from service.desk.steps import refusal_in, rule, tell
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


def look_at_the_time(desk: Desk, code: str) -> None:
    table = desk.records.table(code)
    if table and table.ending and desk.now >= clocks.expires_at(table):
        seating.clear_away(desk, table)
    elif table:
        tell(desk, *rule(desk, table, Order(Happening.TICK)))


def attend(desk: Desk, code: str, what: Input) -> None:
    table = desk.records.table(code)
    if isinstance(what, Said):
        caller = meet(desk, what)
        if table is None or (what.target and what.target.stamp != table.stamp):
            caller.reply(caller.voice.say("That table is gone."), may_post=False)
        else:
            _hear(caller, table)
    elif table and isinstance(what, ForTable):
        table, events = rule(desk, table, Order(_SIGNALS[what.what]))
        tell(desk, table, [*events, Redraw()] if what.what == "redraw" else events)
    elif table and isinstance(what, ForSeat):
        _note_for_seat(desk, table, what)


def _note_for_seat(desk: Desk, table: Table, news: ForSeat) -> None:
    is_here = news.what in ("back", "returned", "reached")
    order = Order(_SIGNALS[news.what], news.player, news.name, arrived=desk.arrived if is_here else None)
    table, events = rule(desk, table, order)
    asker = None
    if is_here and not table.ending and not refusal_in(events):
        account = answers.stand_in_account(desk.scene(table, desk.player(news.player)), events)
        is_wanted = news.what != "back" and table.game is not None
        asker = Asker(news.player, account if is_wanted else [], in_private=False, wants_table=is_wanted)
    tell(desk, table, events, asker)


def _hear(caller: Caller, table: Table) -> None:
    parsed = parse(caller.said.text)
    request = _for_this_game(parsed.request, table)
    current = routing.group_table(caller)
    is_superseded = current is not None and current.group == table.group and current.code != table.code
    if current and is_superseded and table.ending and not (parsed.code or caller.said.target):
        # A new table was opened here while this waited at the old one.
        seating.link(caller.desk, table, [caller.player.id])
        caller.desk.forward(current.code, caller.said)
        return
    match request:
        case Open() if current is None or current.ending:
            open_table(caller, request)
        case Open() if current:
            _show_open_table(caller, current, request, is_at_hand=current.code == table.code)
        case Show("status"):
            _show_table(caller, table)
        case Show("options") if table.game is None and caller.said.target and not table.ending:
            _toggle_options(caller, table)
        case Rematch():
            rematch(caller, table)
        case Listen():
            shows.listen(caller, table)
        case _ if isinstance(request, TableCommand):
            obey(caller, table, request, names_table=parsed.code is not None)
        case _ if answer_without_table(caller, request):
            pass
        case Show():
            shows.show_at_table(caller, table, request)
        case _:
            caller.pop_up([])


def _for_this_game(request: Request, table: Table) -> Request:
    if not isinstance(request, Numbers):
        return request
    move = request.mia if table.options.rules.name == "mia" else request.liars
    if isinstance(move, Unclear):
        return move
    return PlanCall(move) if request.as_plan else Play(move)


def _show_open_table(caller: Caller, table: Table, request: Open, is_at_hand: bool) -> None:
    if not is_at_hand:
        caller.desk.forward(table.code, replace(caller.said, text="/status", target=None))
        return
    if table.game is None and (request.options or request.game != table.options.rules.name):
        text = caller.voice.say("This table is open already. /set changes its options, /abandon closes it.")
        caller.reply(text, may_post=False)
    else:
        caller.pop_up([])
    _show_card(caller, table)


def _show_card(caller: Caller, table: Table) -> None:
    table, events = rule(caller.desk, table, Order(Happening.LOOK, caller.player.id))
    tell(caller.desk, table, [*events, Redraw(fresh=True)])


def _show_table(caller: Caller, table: Table) -> None:
    desk, player = caller.desk, caller.player
    scene = desk.scene(table, player)
    is_its_group = caller.group is not None and caller.group.id == table.group
    if table.ending:
        caller.reply(recap(scene), may_post=False)
    elif is_its_group and not caller.said.tap:
        _show_card(caller, table)
    elif table.seat_of(player.id) is None or not player.reachable:
        text = (
            private.status(scene, None)
            if table.game
            else lobby.lobby_text(scene, desk.venue, zone_unknown=False)
        )
        caller.reply(text, may_post=False)
    else:
        caller.pop_up([])
        table, events = rule(desk, table, Order(Happening.LOOK, player.id, arrived=desk.arrived))
        tell(desk, table, events, Asker(player.id, [], in_private=True, wants_table=True))


def _toggle_options(caller: Caller, table: Table) -> None:
    if table.seat_of(caller.player.id) is None:
        caller.reply(
            refusals.refusal(caller.desk.scene(table, caller.player), Why.NOT_SEATED), may_post=False
        )
        return
    table.telling.options_open = not table.telling.options_open
    caller.pop_up([])
    tell(caller.desk, table, [Redraw()])
