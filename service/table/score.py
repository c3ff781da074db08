"""A player's results over many games: wins, bluff and catch rates, and a rating."""

from collections.abc import Iterator, Mapping, Sequence
from math import lcm
from statistics import fmean
from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import astuple
from openskill.models import PlackettLuce, PlackettLuceRating

from service.table.model import Table, Tally
from service.table.places import places_when_cut_short, quitters

_MODEL = PlackettLuce()


class Score(Struct, omit_defaults=True):
    name: str = ""
    games: int = 0
    wins: int = 0
    tally: Tally = field(default_factory=Tally)
    skill: tuple[float, float] | None = None
    """openskill's mu and sigma."""

    @property
    def rating(self) -> int:
        """A newcomer stands at 1000. It is cautious, so one lucky game does not top the list."""
        return round(_skill(self).ordinal(alpha=24, target=1000))


class Outcome(NamedTuple):
    """What a finished table counts for. Seats that are not rated are left out."""

    places: dict[int, int]
    """By seat."""
    winners: tuple[int, ...] = ()


def rated_outcome(table: Table) -> Outcome:
    """Neither arranged dice, a rival who made no move, nor removing a rival is a way to climb."""
    moved = [n for n, seat in enumerate(table.seats) if seat.level or seat.own_turns]
    if table.script:
        return Outcome({})
    if table.ending == "played" and not table.won_by_removal:
        return Outcome({n: table.places[n] for n in moved if not table.seats[n].overruled_by}, table.winners)
    if quitters(table):
        places = places_when_cut_short(table)
        return Outcome({n: places[n] for n in moved}, (places.index(1),) if places.count(1) == 1 else ())
    return Outcome({})


def add_result(table: Table, outcome: Outcome, scores: Mapping[int, Score]) -> None:
    """`scores` is by seat. Computer players have none, and take part as newcomers."""
    seats = list(outcome.places)
    teams = [[_skill(scores.get(seat))] for seat in seats]
    ratings = [_MODEL.rate(teams, ranks=ranks) for ranks in _untied(list(outcome.places.values()))]
    for seat, score in scores.items():
        score.games += 1
        score.wins += seat in outcome.winners
        score.tally = _added(score.tally, table.seats[seat].tally)
        rated = [each[seats.index(seat)][0] for each in ratings]
        score.skill = (
            round(fmean(each.mu for each in rated), 3),
            round(fmean(each.sigma for each in rated), 3),
        )


def combined(one: Score, other: Score) -> Score:
    """Two ratings cannot be added, so the one that rests on more games stands."""
    skill = max(one, other, key=lambda score: score.games).skill
    games, wins = one.games + other.games, one.wins + other.wins
    return Score(one.name or other.name, games, wins, _added(one.tally, other.tally), skill)


def _added(one: Tally, other: Tally) -> Tally:
    return Tally(*map(sum, zip(astuple(one), astuple(other), strict=True)))


def _untied(places: Sequence[int]) -> Iterator[list[float]]:
    """Those who share a place take turns ahead. Given a tie, the model rates joint winners below third."""
    for shift in range(lcm(*map(places.count, places))):
        yield [
            place * len(places) + (places[:seat].count(place) + shift) % places.count(place)
            for seat, place in enumerate(places)
        ]


def _skill(score: Score | None) -> PlackettLuceRating:
    return _MODEL.rating(*score.skill) if score and score.skill else _MODEL.rating()
