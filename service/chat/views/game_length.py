"""A rough length for the lobby. The simulated days in the tests keep it within a factor of two."""

import math
from functools import lru_cache
from itertools import cycle, islice
from typing import Literal

from msgspec.structs import replace

from service.chat.text import Text
from service.chat.translator import later
from service.chat.view_context import ViewContext
from service.games import GAMES
from service.table.options import DAY, HOUR, CupCount, Options
from service.table.quiet import Quiet

_QUICKEST_ANSWER, _SLOWEST_ANSWER = 8.0, 3600.0
_COMPUTER_ANSWER = 2.0
_GAIN_FROM_CUPS = 0.6
"""Cups bunch up behind a slow seat, so five are not five times as fast. Fitted to five friends' games."""


_Night = Quiet | Literal["computer"] | None


def estimate(ctx: ViewContext) -> Text:
    if not offers_cups(ctx):
        return _in_all(ctx)
    each, one = length(ctx, "each"), length(ctx, 1)
    if ctx.is_brief:
        return ctx.tr.say("About {each} with a cup each, {one} with one.", each=each, one=one)
    template = later(
        "⏱ Expect about {each} with a cup each, when you all play at once, or {one} with one cup."
    )
    return ctx.tr.say(template, each=each, one=one)


def whole_game(ctx: ViewContext) -> Text:
    """The estimate beside the time for a turn, which it must not be taken for."""
    if offers_cups(ctx):
        template = later("The whole game takes about {each} with a cup each, or {one} with one cup.")
        return ctx.tr.say(template, each=length(ctx, "each"), one=length(ctx, 1))
    return ctx.tr.say("The whole game takes about {duration}.", duration=length(ctx, ctx.table.options.cups))


def _in_all(ctx: ViewContext) -> Text:
    # A chat's lobby has it at the end of its line of rules.
    template = later("⏱ about {duration}") if ctx.tr.can.edits else later("⏱ Expect about {duration}.")
    return ctx.tr.say(template, duration=length(ctx, ctx.table.options.cups))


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
    table = ctx.table
    nights: tuple[_Night, ...] = tuple(
        [ctx.quiet.get(seat.player) if seat.player else "computer" for seat in table.seats]
    )
    has_nights = Quiet in map(type, nights)
    return _walk(table.options, cups, len(table.players()), nights, ctx.now if has_nights else 0)


@lru_cache(maxsize=256)  # A lobby's text and its buttons ask several times.
def _walk(options: Options, cups: CupCount, people: int, nights: tuple[_Night, ...], now: float) -> float:
    """The seconds of a game that goes round the table from now on. Each seat's night holds up the rest."""
    options, is_solo = replace(options, cups=cups), people == 1 < len(nights)
    # People take about an eighth of the time that they are given, and one of them is late once.
    answer = min(_SLOWEST_ANSWER, max(min(_QUICKEST_ANSWER, options.turn / 2), options.turn / 8))
    if is_solo:  # Nobody else is waited for, so they play it in one sitting.
        answer = min(answer, _QUICKEST_ANSWER)
    late = options.turn / 2 if people > 2 else 0.0
    seats = [*nights, *[None] * (2 - len(nights))]
    at_once = min(options.cups_for(len(seats)), len(seats)) ** _GAIN_FROM_CUPS
    turns = round(GAMES[options.rules.name].expected_turns(options.rules, len(seats)) / at_once)
    moment = now
    for night in islice(cycle(seats), turns):
        if night == "computer":
            moment += _COMPUTER_ANSWER
            continue
        taken, late = answer + late, 0.0
        moment = night.after_awake(moment, taken) if night and not is_solo else moment + taken
    return min(moment - now, options.ends or math.inf)
