"""A rough length for the lobby. The simulated days in the tests keep it within a factor of two."""

from collections.abc import Sequence

from service.chat.text import Text
from service.chat.view_context import ViewContext
from service.games import game_of
from service.table.model import Table
from service.table.quiet import Quiet

_QUICKEST_ANSWER, _SLOWEST_ANSWER = 8.0, 3600.0
_COMPUTER_ANSWER = 2.0


def estimate(ctx: ViewContext) -> Text:
    quiet = [ctx.quiet.get(seat.player or "") for seat in ctx.table.seats]
    length = ctx.tr.duration(max(60, _expected_seconds(ctx.table, quiet, ctx.now)), units=1)
    return ctx.tr.say("⏱ Expect about {duration}.", duration=length)


def _expected_seconds(table: Table, quiet: Sequence[Quiet | None], now: float) -> float:
    """Walks round the table from now on, as each seat's night holds up the rest. `quiet` is by seat."""
    options, seats = table.options, max(2, len(table.seats))
    # People take about an eighth of the time that they are given, and one of them is late once.
    answer = min(_SLOWEST_ANSWER, max(min(_QUICKEST_ANSWER, options.turn / 2), options.turn / 8))
    late = options.turn / 2 if len(table.players()) > 2 else 0.0
    moment = now
    for turn in range(round(game_of(table).expected_turns(options.rules, seats))):
        seat = turn % seats
        is_seated = seat < len(table.seats)
        if is_seated and table.seats[seat].player is None:
            moment += _COMPUTER_ANSWER
            continue
        night = quiet[seat] if is_seated else None
        moment = night.after_awake(moment, answer + late) if night else moment + answer + late
        late = 0.0
    return min(moment - now, options.ends or moment - now)
