"""A player's results in a circle."""

from msgspec import field

from service.app.records import CIRCLE_KEPT, Rank, Record
from service.app.storage import Records
from service.table.options import DAY
from service.table.score import Score

SEASON_KEPT = 100 * DAY
GAMES_DATED = 12


class Standing(Record):
    """One player's results in one circle. It is a record of its own, which a move does not read."""

    kind = "standing"

    circle: str
    player: str
    score: Score = field(default_factory=Score)
    season: str = ""
    """A month, as in 2027-01; empty for all time."""
    streak: int = 0
    against: dict[str, tuple[int, int]] = {}
    """By rival: how often they placed above that player, and how often below."""
    played_at: list[float] = []
    """When the latest games ended, the latest last. A season's standing has none."""

    @property
    def ranking(self) -> str:
        return ranking_of(self.circle, self.season)

    @property
    def id(self) -> str:
        return f"{self.ranking}/{self.player}"

    @property
    def rank(self) -> Rank:
        return Rank(self.ranking, self.player, self.score.rating)

    @property
    def kept_for(self) -> int | None:
        """A group's all-time standings are kept for good."""
        return SEASON_KEPT if self.season else None if ":" in self.circle else CIRCLE_KEPT


def ranking_of(circle: str, season: str) -> str:
    return f"{circle}@{season}" if season else circle


def standing_of(records: Records, ranking: str, player_id: str) -> Standing | None:
    records.group(ranking)  # Format 1 held a group's standings inside it, and reading it brings them out.
    return records.get(Standing, f"{ranking}/{player_id}")


def rivals_of(records: Records, standing: Standing) -> list[Standing]:
    """The standings, in the same list, of those whom its player has met."""
    return [rival for each in standing.against if (rival := standing_of(records, standing.ranking, each))]


def top_standings(records: Records, ranking: str, count: int) -> list[Standing]:
    """The `count` best of that list, the best first."""
    records.group(ranking)  # As in `standing_of`.
    found = records.ranked(Standing, ranking, count)
    return sorted(found, key=lambda each: (-each.score.rating, -each.score.wins, each.player))[:count]
