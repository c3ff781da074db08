"""New tables: a lobby, or a rematch."""

from msgspec.structs import replace

from service.app import access, people, queries
from service.app.requester import Requester
from service.app.table_step import ask_referee, tell
from service.chat.commands import Open
from service.chat.narrator.audience import Reply
from service.chat.parser.options import apply_options
from service.chat.views import menus, refusals
from service.games import GAMES
from service.table.codes import candidate_codes, new_stamp
from service.table.commands import Begin, Join, Signal
from service.table.events import Redraw, Why
from service.table.model import Table
from service.table.opening import followed_by, new_table, with_seats_of
from service.table.options import DAY, SHORTEST_SMS_TURN, BadOption, Options
from service.table.ruling import Order

_BOOKING_HOLDS = DAY
"""A latecomer is seated at the group's next table, rematch or not, if that opens this soon."""


def open_table(requester: Requester, command: Open) -> None:
    tr = requester.tr
    if command.game is None:
        requester.reply_in_place(tr.say("Which game: /mia or /liars?"), menus.new_game_keyboard(tr))
    elif _may_open(requester):
        remembered = requester.group.options.get(command.game) if requester.group else None
        options = apply_options(remembered or GAMES[command.game].defaults, command.options)
        if remembered and isinstance(options, BadOption) and options.why == "one_cup":
            # What was typed outranks the cups that the group played with last time.
            options = apply_options(replace(remembered, cups=1), command.options)
        if isinstance(options, BadOption):
            requester.reply(refusals.bad_option(tr, options, GAMES[command.game]))
        elif tr.can.metered and options.turn < SHORTEST_SMS_TURN:
            requester.reply(tr.say("By SMS, a turn must last 2 minutes or more, as in turn=2m."))
        else:
            _open_lobby(requester, options)


def _open_lobby(requester: Requester, options: Options) -> None:
    context, player, previous = requester.context, requester.player, requester.group_table
    table = _new_table(requester, options, requester.input.group, requester.input.topic)
    order = Order(Join(), player.id, requester.name, by_sms=requester.tr.can.metered, arrived=context.arrived)
    table, events = ask_referee(context, table, order)
    requester.pop_up([])
    people.welcome(requester, table)
    if previous and previous.game and context.now - (previous.finished_at or 0) < _BOOKING_HOLDS:
        context.records.put(followed_by(previous, table.code))
        for seat in previous.booked:
            table, seated = ask_referee(
                context, table, Order(Join(seat.name), seat.player, by_sms=seat.by_sms)
            )
            events += seated
    reply = Reply(player.id, people.name_hint(requester), requester.in_private)
    tell(context, table, [*events, Redraw(fresh=True)], reply)


def show_open_table(requester: Requester, table: Table, command: Open) -> None:
    """A group has one table at a time."""
    if table.game is None and (command.options or command.game != table.options.rules.name):
        text = requester.tr.say("This table is open already. /set changes its options, /abandon closes it.")
        requester.reply(text, may_post=False)
    elif requester.tap:
        requester.pop_up(
            requester.tr.say("Table {code} is open here. Its card is in the chat.", code=table.code)
        )
    queries.repost_card(requester, table)


def rematch(requester: Requester, old: Table) -> None:
    context = requester.context
    ctx, group = context.view_context(old, requester.player), context.known_group(old.group)
    current = context.records.table(group.tables.get(old.topic or 0, "")) if group else None
    if not old.ending:
        requester.reply(ctx.tr.say("This game is not over yet."), may_post=False)
    elif old.game is None or requester.player.id not in old.players():
        requester.reply(refusals.refusal(ctx, Why.NOT_SEATED if old.game else Why.FINISHED), may_post=False)
    elif code := old.rematch or (current.code if current and not current.ending else None):
        requester.reply(refusals.next_game(ctx.tr, code), may_post=False)
    elif _may_open(requester):
        _deal_rematch(requester, old)


def _deal_rematch(requester: Requester, old: Table) -> None:
    context, player = requester.context, requester.player
    table = _new_table(requester, old.options, old.group, old.topic)
    table = with_seats_of(table, old, _absent(requester, old))
    context.records.put(followed_by(old, table.code))
    requester.pop_up([])
    order = Order(Begin(), player.id, arrived=context.arrived) if len(table.seats) > 1 else Order(Signal.LOOK)
    table, events = ask_referee(context, table, order)
    reply = Reply(player.id, [], requester.in_private, wants_table=table.game is None and not table.group)
    tell(context, table, [*events, Redraw(fresh=True)], reply)


def _absent(requester: Requester, old: Table) -> set[str]:
    """A table waits for an absent player once, and a rematch does not start that wait again."""
    looked = {old.seats[seat].player for seat in requester.context.records.read_state(old.code).looked}
    were_away = {seat.player for seat in old.seats if seat.away}
    return {
        player.id
        for player in filter(None, map(requester.context.records.player, old.players()))
        if player is not requester.player
        and (
            (player.id in were_away and player.id not in looked)
            or (player.away and player.id not in were_away)
            or not (player.reachable or old.group in player.groups)
        )
    }


def _may_open(requester: Requester) -> bool:
    return access.may_open_tables(requester) and people.has_room(requester)


def _new_table(requester: Requester, options: Options, group_address: str | None, topic: int | None) -> Table:
    context = requester.context
    code = next(code for code in candidate_codes(context.chance) if context.records.table(code) is None)
    stamp = new_stamp(context.chance)
    if group_address is None:
        return new_table(code, stamp, options, context.now)
    group = context.group(group_address)
    group.language = group.language or requester.tr.language
    group.tables[topic or 0] = code
    return new_table(code, stamp, options, context.now, group.id, topic)
