"""A group's daily table: one lobby at the same time each day, for as long as people come."""

from functools import partial
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from service.app import access, notices, opening
from service.app.context import Context
from service.app.feature import CommandSpec, Feature, Step
from service.app.records import Daily, Group
from service.app.requester import Requester
from service.app.step import ask_referee, tell
from service.chat.buttons import loose_button
from service.chat.commands import Command, Unclear
from service.chat.messages import Post
from service.chat.narrator.notices import Notice, invitation
from service.chat.parser import words
from service.chat.parser.hours import parse_clock
from service.chat.parser.spelling import fold
from service.chat.parser.vocabulary import Word, with_table_code
from service.chat.parser.zones import clock_label, zone_label
from service.chat.text import Text
from service.chat.translator import Translator, later
from service.chat.views import menus
from service.games import DEFAULT_GAME, GAMES, game_of
from service.table.commands import Signal
from service.table.events import Redraw
from service.table.model import Table
from service.table.opening import as_daily
from service.table.options import HOUR
from service.table.quiet import next_time
from service.table.ruling import Order

GATHERING = HOUR
EMPTY_DAYS = 3
_TOO_LATE = 3 * HOUR
"""After an outage, a lobby this far past its time would be a surprise."""


class SetDaily(Struct, frozen=True):
    minute: int | Literal["off"] | None = None
    """After midnight. None asks what it is now."""
    game: str | None = None


def _read(value: str, is_meant: bool) -> Command:
    typed = fold(value).split()
    game = next((words.GAMES[word] for word in typed if word in words.GAMES), None)
    not_time = {*words.GAMES, *words.AT, words.GAME_NAME_ENDINGS.get(game or "")}
    clock = " ".join(word for word in typed if word not in not_time)
    if clock in words.OFF:
        return SetDaily("off")
    minute = parse_clock(clock)
    return SetDaily(minute, game) if minute is not None or not typed else Unclear("usage", "daily")


def _change(requester: Requester, command: SetDaily) -> None:
    tr, context = requester.tr, requester.context
    group = requester.group
    zone = (group and group.zone) or tr.zone
    if requester.in_private:
        requester.reply(tr.say("A daily table needs a group. Add me to one, and send /daily 09:00 there."))
    elif command.minute is None:
        _offer_times(requester)
    elif command.minute == "off":
        if access.may_open_tables(requester):
            if group:
                group.daily = None
            requester.reply_in_place(tr.say("There will be no daily table."))
    elif zone is None:
        text = tr.say("I need a clock to go by. Tap what time it is for you now, then choose the hour again.")
        requester.pop_up([])
        requester.post(text, menus.zone_keyboard(tr, context.now), fleeting=True)
    elif access.may_open_tables(requester) and (group := opening.group_of(requester)):
        latest = requester.group_table
        game = command.game or (latest.options.rules.name if latest else DEFAULT_GAME)
        next_at = next_time(command.minute, zone, context.now)
        group.daily = Daily(command.minute, zone, next_at, game, requester.input.topic)
        requester.pop_up([])
        requester.post(_schedule(tr, group.daily))


def _offer_times(requester: Requester) -> None:
    tr, daily = requester.tr, requester.group.daily if requester.group else None
    times = [loose_button(clock, f"daily {clock}") for clock in ("08:00", "09:00", "12:00", "18:00")]
    off = [[loose_button(tr.words("No daily table"), "daily off")]] if daily else []
    offer = tr.say("I can open a table here every day. When? /daily 09:30 works too.")
    text = _schedule(tr, daily) if daily else offer
    # The buttons must be in the group, as a tap in private would not say which group is meant.
    requester.pop_up([])
    requester.post(text, [times, *off], fleeting=True)


def _schedule(tr: Translator, daily: Daily) -> Text:
    return tr.say(
        "☀️ Every day at {time} ({zone}) I open a table of {game} here. It begins an hour later if two have "
        "joined. /daily off stops that.",
        time=clock_label(daily.minute),
        zone=zone_label(daily.zone),
        game=tr.words(GAMES[daily.game].title),
    )


def _open_table(context: Context, group: Group) -> None:
    daily = group.daily
    assert daily
    is_late = context.now - daily.next_at > _TOO_LATE
    daily.next_at = next_time(daily.minute, daily.zone, context.now)
    previous = context.records.table(group.tables.get(daily.topic or 0, ""))
    if daily.empty_days >= EMPTY_DAYS:
        group.daily = None
        text = context.group_translator(group).say(
            "Too few came for three days, so the daily table has stopped. /daily starts it again."
        )
        context.send(Post(to=group.address, topic=daily.topic, text=text, silent=True))
    elif not is_late and (previous is None or previous.ending):
        options = group.options.get(daily.game) or GAMES[daily.game].defaults
        if options.cups == 1 and not options.rules.one_cup_rule:
            options = replace(options, cups="each")  # So that it is over by tomorrow.
        table = as_daily(opening.table_in(context, options, group, daily.topic), context.now + GATHERING)
        table, events = ask_referee(context, table, Order(Signal.LOOK))
        table, latecomers = opening.seat_latecomers(context, previous, table)
        tell(context, table, [*events, *latecomers, Redraw(fresh=True)])
        if previous and previous.game:
            daily.last_game = previous.code
        notices.invite(context, _last_players(context, group), table, partial(_invitation, table))


def _last_players(context: Context, group: Group) -> list[str]:
    """Those who played the group's last game, but for any who left it all to a stand-in."""
    last = context.records.table(group.daily.last_game) if group.daily and group.daily.last_game else None
    seats = last.staying() if last and last.group == group.id else []
    return [seat.player for seat in seats if seat.player and (seat.own_turns or not seat.away)]


def _invitation(table: Table, tr: Translator) -> Notice:
    text = tr.say("☀️ Today's table of {game} is open.", game=tr.words(game_of(table).title))
    return invitation(tr, table, text)


def _after_step(context: Context, step: Step) -> None:
    """Take back the invitations to a daily table, and count the days on which too few came."""
    if not (step.table.begins_at and step.before.status == "lobby"):
        return
    if (group := context.known_group(step.table.group)) and group.daily:
        notices.end_invitations(context, _last_players(context, group), step)
        if step.table.status != "lobby":
            group.daily.empty_days = 0 if step.table.game else group.daily.empty_days + 1


_WORD = Word(
    later("/daily"),
    text=with_table_code(_read),
    usage=later("Try /daily 09:00, or /daily off."),
    help=later("Open a table here every day"),
    topic="friends",
)
FEATURE = Feature(
    commands=[CommandSpec(SetDaily, [_WORD], _change)],
    after_step=_after_step,
    on_timer={Group: _open_table},
)
