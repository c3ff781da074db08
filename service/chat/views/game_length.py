"""A rough length for the lobby. The simulated days in the tests keep it within a factor of two."""

from msgspec.structs import replace

from service.chat.text import Text
from service.chat.translator import later
from service.chat.view_context import ViewContext
from service.games import game_of
from service.table.options import DAY, HOUR, CupCount

_QUICKEST_ANSWER, _SLOWEST_ANSWER = 8.0, 3600.0
_COMPUTER_ANSWER = 2.0
_GAIN_FROM_CUPS = 0.6
"""Cups bunch up behind a slow seat, so five are not five times as fast. Fitted to five friends' games."""


def estimate(ctx: ViewContext) -> Text:
    if not offers_cups(ctx):
        return ctx.tr.say("⏱ Expect about {duration}.", duration=length(ctx, ctx.table.options.cups))
    each, one = length(ctx, "each"), length(ctx, 1)
    if ctx.is_brief:
        return ctx.tr.say("About {each} with a cup each, {one} with one.", each=each, one=one)
    template = later(
        "⏱ Expect about {each} with a cup each, when you all play at once, or {one} with one cup."
    )
    return ctx.tr.say(template, each=each, one=one)


def pace_note(ctx: ViewContext) -> Text:
    """So that an estimate of hours does not put off friends who are all there."""
    if _expected_seconds(ctx, ctx.table.options.cups) < HOUR or ctx.table.options.turn < HOUR:
        return []
    return ctx.tr.say("That is for playing through the day. If you are all here, it takes minutes.")


def offers_cups(ctx: ViewContext) -> bool:
    """Whether the lobby lets its players choose between a cup each and one cup as they begin."""
    options = ctx.table.options
    may_choose = options.cups in (1, "each") and not options.rules.one_cup_rule
    return may_choose and len(ctx.table.players()) >= 3 and _expected_seconds(ctx, 1) > DAY


def length(ctx: ViewContext, cups: CupCount) -> Text:
    return ctx.tr.duration(max(60, _expected_seconds(ctx, cups)), units=1)


def _expected_seconds(ctx: ViewContext, cups: CupCount) -> float:
    """Walks round the table from now on, as each seat's night holds up the rest."""
    table, now = ctx.table, ctx.now
    options, seats = replace(table.options, cups=cups), max(2, len(table.seats))
    at_once = min(options.cups_for(seats), seats) ** _GAIN_FROM_CUPS
    # People take about an eighth of the time that they are given, and one of them is late once.
    answer = min(_SLOWEST_ANSWER, max(min(_QUICKEST_ANSWER, options.turn / 2), options.turn / 8))
    is_solo = len(table.players()) == 1 < len(table.seats)
    if is_solo:  # Nobody else is waited for, so they play it in one sitting.
        answer = min(answer, _QUICKEST_ANSWER)
    late = options.turn / 2 if len(table.players()) > 2 else 0.0
    moment = now
    for turn in range(round(game_of(table).expected_turns(options.rules, seats) / at_once)):
        seat = turn % seats
        is_seated = seat < len(table.seats)
        if is_seated and table.seats[seat].player is None:
            moment += _COMPUTER_ANSWER
            continue
        night = ctx.quiet.get(table.seats[seat].player or "") if is_seated and not is_solo else None
        moment = night.after_awake(moment, answer + late) if night else moment + answer + late
        late = 0.0
    return min(moment - now, options.ends or moment - now)
