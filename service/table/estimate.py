"""A rough length for the lobby. The simulated days in the tests keep it within a factor of two."""

from collections.abc import Sequence

from engine.liars import LiarsRules
from service.table.model import Table
from service.table.quiet import Quiet

_QUICKEST_ANSWER, _SLOWEST_ANSWER = 8.0, 3600.0
_COMPUTER_ANSWER = 2.0


def expected_seconds(table: Table, quiet: Sequence[Quiet | None], now: float) -> float:
    """Walks round the table from now on, as each seat's night holds up the rest. `quiet` is by seat."""
    options, seats = table.options, max(2, len(table.seats))
    # People take about an eighth of the time that they are given, and one of them is late once.
    answer = min(_SLOWEST_ANSWER, max(min(_QUICKEST_ANSWER, options.turn / 2), options.turn / 8))
    late = options.turn / 2 if len(table.players()) > 2 else 0.0
    moment = now
    for hand_over in range(round(_hand_overs(table, seats))):
        seat = hand_over % seats
        is_seated = seat < len(table.seats)
        if is_seated and table.seats[seat].player is None:
            moment += _COMPUTER_ANSWER
            continue
        night = quiet[seat] if is_seated else None
        moment = night.after_awake(moment, answer + late) if night else moment + answer + late
        late = 0.0
    return min(moment - now, options.ends or moment - now)


def _hand_overs(table: Table, seats: int) -> float:
    rules = table.options.rules
    lives = rules.starting_lives
    rounds_to_last_player = seats * lives - (lives + 1) / 2
    if isinstance(rules, LiarsRules):
        return rounds_to_last_player * (2.5 + seats * rules.dice / 10)
    rounds_to_first_out = lives + 0.58 * (seats - 1) * (lives - 1)
    return 2.8 * (rounds_to_last_player if rules.survivor else rounds_to_first_out)
