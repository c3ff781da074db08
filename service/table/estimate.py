"""A rough length for the lobby. The simulated days in the tests keep it within a factor of two."""

from engine.liars import LiarsRules
from service.table.model import Table

_WAKING_SHARE = 14 / 24
_QUICKEST_ANSWER = 8.0
_COMPUTER_ANSWER = 2.0


def expected_seconds(table: Table) -> float:
    options, seats = table.options, max(2, len(table.seats))
    humans = seats - sum(seat.player is None for seat in table.seats)
    # People take about an eighth of the time that they are given.
    answer = max(min(_QUICKEST_ANSWER, options.turn / 2), options.turn / 8)
    seconds = _hand_overs(table, seats) * (humans * answer + (seats - humans) * _COMPUTER_ANSWER) / seats
    if options.keeps_quiet_hours and seconds > 8 * 3600:
        seconds /= _WAKING_SHARE
    return min(seconds, options.ends or seconds)


def _hand_overs(table: Table, seats: int) -> float:
    rules = table.options.rules
    lives = rules.starting_lives
    rounds_to_last_player = seats * lives - (lives + 1) / 2
    if isinstance(rules, LiarsRules):
        return rounds_to_last_player * (2.5 + seats * rules.dice / 10)
    rounds_to_first_out = lives + 0.58 * (seats - 1) * (lives - 1)
    return 2.8 * (rounds_to_last_player if rules.survivor else rounds_to_first_out)
