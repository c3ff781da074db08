"""A player's results over many games: wins, bluff and catch rates, and a rating."""

from collections.abc import Mapping

from msgspec import Struct, field
from msgspec.structs import astuple
from openskill.models import PlackettLuce, PlackettLuceRating

from service.table.model import Table, Tally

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


def add_result(table: Table, scores: Mapping[int, Score]) -> None:
    """`scores` is by seat. Computer players have none, and take part as newcomers."""
    teams = [[_skill(scores.get(seat))] for seat in range(len(table.seats))]
    rated = _MODEL.rate(teams, ranks=list(map(float, table.places)))
    for seat, score in scores.items():
        score.games += 1
        score.wins += seat in table.winners
        counts = zip(astuple(score.tally), astuple(table.seats[seat].tally), strict=True)
        score.tally = Tally(*map(sum, counts))
        score.skill = (round(rated[seat][0].mu, 3), round(rated[seat][0].sigma, 3))


def _skill(score: Score | None) -> PlackettLuceRating:
    return _MODEL.rating(*score.skill) if score and score.skill else _MODEL.rating()
