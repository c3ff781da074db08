"""The steps of opening a table, which lobbies, rematches, duels, lessons and daily tables share."""

from collections.abc import Sequence

from msgspec.structs import replace

from service.app import access, people
from service.app.context import Context
from service.app.records import Group
from service.app.requester import Requester
from service.app.step import ask_referee
from service.chat.parser.options import apply_options
from service.chat.views import refusals
from service.games import GAMES
from service.table.codes import candidate_codes, new_stamp
from service.table.commands import AddBot, Begin, Join
from service.table.events import TableEvent
from service.table.model import Seat, Table
from service.table.names import clean_name
from service.table.opening import followed_by, new_table, with_seed
from service.table.options import DAY, SHORTEST_SMS_TURN, BadOption, Options
from service.table.ruling import Order

_BOOKING_HOLDS = DAY
"""A latecomer has a place at the group's or a player's next table, if that opens this soon."""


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


def may_open(requester: Requester, is_rematch: bool = False) -> bool:
    return access.may_open_tables(requester, is_rematch) and people.has_room(requester)


def table_in(context: Context, options: Options, group: Group | None, topic: int | None) -> Table:
    """A new table with a free code. It is stored once the referee has seen it."""
    code = next(code for code in candidate_codes(context.chance) if context.records.table(code) is None)
    table = new_table(
        code, new_stamp(context.chance), options, context.now, group.id if group else None, topic
    )
    return with_seed(table, *context.deployment.dice.first_seed())


def group_of(requester: Requester) -> Group | None:
    """Where they spoke. A group gets its record with its first table."""
    if requester.input.group is None:
        return None
    group = requester.context.group(requester.input.group)
    group.language = group.language or requester.tr.language
    group.name = group.name or clean_name(requester.input.group_name)
    group.circle = requester.input.circle or group.circle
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
    order = Order(
        Join(), player.id, requester.name, by_sms=context.is_texted(player.id), arrived=context.arrived
    )
    table, events = ask_referee(context, table, order)
    requester.pop_up([])
    people.welcome(requester, table)
    note_opened(requester, table)
    return table, events


def note_opened(requester: Requester, table: Table) -> None:
    """Let the features add to a table that the requester has opened, before anyone is told of it."""
    for feature in requester.context.features:
        if feature.on_open:
            feature.on_open(requester, table)


def take_latecomers(context: Context, previous: Table | None, table: Table) -> list[Seat]:
    """Those who came too late for the previous game, unless another table has followed that already."""
    is_recent = previous and context.now - (previous.finished_at or 0) < _BOOKING_HOLDS
    if not (previous and previous.game and is_recent) or previous.rematch:
        return []
    context.records.put(followed_by(previous, table.code))
    return previous.booked


def seat_latecomers(context: Context, previous: Table | None, table: Table) -> tuple[Table, list[TableEvent]]:
    events = []
    for seat in take_latecomers(context, previous, table):
        table, seated = ask_referee(context, table, Order(Join(seat.name), seat.player, by_sms=seat.by_sms))
        events += seated
    return table, events
