"""Opening a lobby, and what rematches, duels and daily tables share with that."""

from collections.abc import Sequence

from msgspec.structs import replace

from service.app import access, people, queries
from service.app.context import Context
from service.app.records import Group
from service.app.requester import Requester
from service.app.table_step import ask_referee, tell
from service.chat.commands import Open
from service.chat.narrator.audience import Reply
from service.chat.parser.options import apply_options
from service.chat.views import menus, refusals
from service.chat.views.game_list import game_commands
from service.games import GAMES
from service.table.codes import candidate_codes, new_stamp
from service.table.commands import AddBot, Begin, Join
from service.table.events import Redraw, TableEvent
from service.table.model import Table
from service.table.names import clean_name
from service.table.opening import followed_by, new_table, with_seed
from service.table.options import DAY, SHORTEST_SMS_TURN, BadOption, Options
from service.table.ruling import Order

_SOLO = "solo"
"""Among the options, it skips the lobby for a game against the computer."""
_BOOKING_HOLDS = DAY
"""A latecomer is seated at the group's or the opener's next table, if that opens this soon."""


def open_table(requester: Requester, command: Open) -> None:
    tr = requester.tr
    if command.game is None:
        text = tr.say("Which game: {games}?", games=game_commands(tr))
        requester.reply_in_place(text, menus.new_game_keyboard(tr))
    elif may_open(requester):
        remembered = requester.group.options.get(command.game) if requester.group else None
        base = remembered or GAMES[command.game].defaults
        words = [word for word in command.options if word.lower() != _SOLO]
        if options := read_options(requester, base, words, tr.can.metered):
            _open_lobby(requester, options, command.country, deals_at_once=len(words) < len(command.options))


def _open_lobby(requester: Requester, options: Options, country: str, deals_at_once: bool) -> None:
    context, previous, group = requester.context, requester.group_table, group_of(requester)
    if requester.in_private and not deals_at_once:
        previous = _last_hosted(requester)
    table = table_in(context, options, group, requester.input.topic)
    context.records.read_state(table.code).offered_rules = country
    table, events = seat_opener(requester, table)
    table, latecomers = seat_latecomers(context, previous, table)
    table, dealt = (
        begin_against(requester, table, AddBot("easy"), AddBot("hard")) if deals_at_once else (table, [])
    )
    reply = Reply(requester.player.id, [], requester.in_private, question=people.name_hint(requester))
    tell(context, table, [*events, *latecomers, *dealt, Redraw(fresh=True)], reply)


def _last_hosted(requester: Requester) -> Table | None:
    """Their latest game, if they opened it with no group and someone came too late for it."""
    player = requester.player
    table = requester.context.records.table(player.past_tables[-1]) if player.past_tables else None
    is_theirs = table and table.ending and table.booked and not table.group and table.seat_of(player.id) == 0
    return table if is_theirs else None


def begin_against(requester: Requester, table: Table, *bots: AddBot) -> tuple[Table, list[TableEvent]]:
    """Seat computer players, and deal."""
    context, events = requester.context, []
    commands: list[AddBot | Begin] = [*bots, Begin()]
    for command in commands:
        table, more = ask_referee(
            context, table, Order(command, requester.player.id, arrived=context.arrived)
        )
        events += more
    return table, events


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


def may_open(requester: Requester) -> bool:
    return access.may_open_tables(requester) and people.has_room(requester)


def table_in(context: Context, options: Options, group: Group | None, topic: int | None) -> Table:
    """A new table with a free code. It is stored once the referee has seen it."""
    code = next(code for code in candidate_codes(context.chance) if context.records.table(code) is None)
    table = new_table(
        code, new_stamp(context.chance), options, context.now, group.id if group else None, topic
    )
    return with_seed(table, context.deployment.dice.new_seed())


def group_of(requester: Requester) -> Group | None:
    """Where they spoke. A group gets its record with its first table."""
    if requester.input.group is None:
        return None
    group = requester.context.group(requester.input.group)
    group.language = group.language or requester.tr.language
    group.name = group.name or clean_name(requester.input.group_name)
    return group


def read_options(requester: Requester, base: Options, words: Sequence[str], by_sms: bool) -> Options | None:
    """If they will not do, the requester is told why."""
    tr, options = requester.tr, apply_options(base, words)
    if isinstance(options, BadOption) and options.why == "one_cup":
        # What was typed outranks the cups that were played with last time.
        options = apply_options(replace(base, cups=1), words)
    if isinstance(options, BadOption):
        requester.reply(refusals.bad_option(tr, options, GAMES[base.rules.name]))
    elif by_sms and options.turn < SHORTEST_SMS_TURN:
        requester.reply(tr.say("By SMS, a turn must last 2 minutes or more, as in turn=2m."))
    else:
        return options
    return None


def seat_opener(requester: Requester, table: Table) -> tuple[Table, list[TableEvent]]:
    context, player = requester.context, requester.player
    order = Order(Join(), player.id, requester.name, by_sms=requester.tr.can.metered, arrived=context.arrived)
    table, events = ask_referee(context, table, order)
    requester.pop_up([])
    people.welcome(requester, table)
    return table, events


def seat_latecomers(context: Context, previous: Table | None, table: Table) -> tuple[Table, list[TableEvent]]:
    events = []
    if (
        previous
        and previous.game
        and not previous.rematch
        and context.now - (previous.finished_at or 0) < _BOOKING_HOLDS
    ):
        context.records.put(followed_by(previous, table.code))
        for seat in previous.booked:
            table, seated = ask_referee(
                context, table, Order(Join(seat.name), seat.player, by_sms=seat.by_sms)
            )
            events += seated
    return table, events
