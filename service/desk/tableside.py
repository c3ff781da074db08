"""A table's inbox: everything that can change the table comes through here, in one order."""

from collections.abc import Sequence

from engine.events import Rolled
from service.chat.narrator import news_in
from service.chat.parser import parse
from service.chat.readers import Asker
from service.chat.requests import Numbers, Open, Rematch, Request, Show, Unclear
from service.chat.text import Text, sentences
from service.chat.views import answers, lobby, menus, private, refusals
from service.chat.views.recap import recap
from service.chat.views.story import story_line
from service.desk import routing, seating, shows
from service.desk.callers import Caller, meet
from service.desk.desk import Desk
from service.desk.inputs import ForSeat, ForTable, Input, Said
from service.desk.opening import open_table, rematch
from service.desk.reception import answer_without_table
from service.desk.steps import refusal_in, rule, tell
from service.table import clocks
from service.table.commands import (
    Away,
    Back,
    Join,
    Leave,
    Listen,
    MoveCommand,
    PlanCall,
    PlanCommand,
    Play,
    TableCommand,
)
from service.table.events import Redraw, TableEvent, Why
from service.table.model import Table
from service.table.names import clean_name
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
    if current and current.code != table.code and not (parsed.code or caller.said.target):
        # A new table was opened here while this waited at the old one.
        seating.link(caller.desk, table, [caller.player.id])
        caller.desk.forward(current.code, caller.said)
        return
    match request:
        case Open() if table.ending or current is None:
            open_table(caller, request)
        case Open() | Show("status"):
            _show_table(caller, table)
        case Show("options") if table.game is None and caller.said.target and not table.ending:
            _toggle_options(caller, table)
        case Rematch():
            rematch(caller, table)
        case Listen():
            shows.listen(caller, table)
        case _ if isinstance(request, TableCommand):
            _obey(caller, table, request, names_table=parsed.code is not None)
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


def _show_table(caller: Caller, table: Table) -> None:
    desk, player = caller.desk, caller.player
    scene, here = (
        desk.scene(table, player),
        not caller.in_private and caller.group is desk.known_group(table.group),
    )
    if table.ending:
        caller.reply(recap(scene), may_post=False)
    elif here and not caller.said.tap:
        table, events = rule(desk, table, Order(Happening.LOOK, player.id))
        tell(desk, table, [*events, Redraw(fresh=True)])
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


def _obey(caller: Caller, table: Table, command: TableCommand, names_table: bool) -> None:
    desk, said, player = caller.desk, caller.said, caller.player
    if (
        isinstance(command, Join)
        and player.id not in table.players()
        and not seating.has_room(caller, table.code)
    ):
        seating.link(desk, table, [player.id])
        return
    order = Order(
        command,
        player.id,
        caller.name,
        is_admin=said.is_admin and caller.group is not None and caller.group.id == table.group,
        by_text=caller.voice.by_text,
        arrived=desk.arrived,
        sent=said.sent,
        for_turn=said.target.turn if said.target else None,
    )
    table, events = rule(desk, table, order)
    seating.note_presence(caller, table)
    if isinstance(command, Join) and not refusal_in(events):
        seating.welcome(caller, table)
        if not caller.name:
            player.chosen_name = clean_name(command.name)
    if not names_table or isinstance(command, MoveCommand):
        _tell_other_tables(caller, table, command)
    tell(desk, table, events, Asker(player.id, _answer(caller, table, command, events), caller.in_private))


def _tell_other_tables(caller: Caller, table: Table, command: TableCommand) -> None:
    """Being away is the player's state, not one seat's."""
    player = caller.player
    if isinstance(command, Away | Back) or (player.away and isinstance(command, MoveCommand)):
        player.away = isinstance(command, Away)
        for code in player.tables:
            if code != table.code:
                caller.desk.forward(code, ForSeat(player=player.id, what="away" if player.away else "back"))


def _answer(caller: Caller, table: Table, command: TableCommand, events: Sequence[TableEvent]) -> Text:
    """Answer the caller, unless the answer is best left to lead their letter; then it is returned."""
    player, scene = caller.player, caller.desk.scene(table, caller.player)
    seat, refused = table.seat_of(player.id), refusal_in(events)
    account = answers.stand_in_account(scene, events)
    said = (
        refusals.refusal(scene, refused.why)
        if refused
        else answers.confirmation(scene, player.id, command, events)
    )
    text = sentences(account, said)
    has_rolled = seat is not None and Rolled(seat) in events
    if refused and refused.why is Why.KICK_WHOM:
        caller.reply(text, menus.kick_keyboard(scene), may_post=seat is not None)
    elif caller.said.tap and seat is not None and has_rolled:
        caller.pop_up(sentences(account, private.dice_report(scene, seat)), alert=True)
    elif caller.said.tap:
        first_news = next((line for event in news_in(events) if (line := story_line(scene, event))), [])
        caller.pop_up(text or first_news, alert=bool(refused or account))
    elif seat is not None and player.reachable and (caller.in_private or refused or account):
        return text
    elif isinstance(command, PlanCommand) and not refused:
        caller.confide(text, scene.voice.say("Noted. Next time, keep it secret: tap More… on the card."))
    elif has_rolled and not player.reachable:
        caller.reply(shows.tap_my_dice(caller))
    elif text and (caller.in_private or refused or table.is_booked(player.id)):
        caller.reply(text)
    return []
