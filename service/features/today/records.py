"""What the daily bluff stores. A day is a date's ordinal in the circle's zone."""

from msgspec import Struct

from service.app.records import Record
from service.features.today.cups import Cup, Lie
from service.table.options import DAY

DAYS_KEPT = 30
BLUFFER_KEPT = 3 * DAYS_KEPT * DAY


class Visit(Struct, omit_defaults=True):
    """One player's go at one day. It stays open until they have left a claim, however long that takes."""

    day: int
    hand: list[int]
    """The numbers of the cups to judge."""
    to_match: int
    roll: int
    verdicts: list[bool] = []
    """True for a claim that was believed."""
    claim: int | None = None
    left: int | None = None
    """The number of the cup that holds their claim for friends."""
    judged_by: tuple[str, bool] | None = None
    """If they were alone: the regular who judged their claim, and whether it was fooled."""
    fooled: list[str] = []
    read_by: list[str] = []
    """Who had misjudged their earlier claims when the visit began, and who had not."""
    opens_week: bool = False
    streak: int = 0
    is_redealt: bool = False
    """A restore has changed the cup to judge since it was shown."""

    @property
    def is_over(self) -> bool:
        return self.claim is not None

    @property
    def to_judge(self) -> list[int]:
        return self.hand[len(self.verdicts) :]


class Member(Struct, omit_defaults=True):
    visit: Visit
    """Their latest, open or over."""
    points: dict[int, int] = {}
    """By the day on which they were won, for this week and the last."""
    fooled: list[str] = []
    read_by: list[str] = []
    """As on a visit, since the latest began."""
    dealt_on: int = 0
    """When a claim of theirs was last in someone's hand."""


class BluffCircle(Record):
    """All of one circle's daily bluff. Its size follows the number of members, and not of days."""

    kind = "bluffs"

    id: str
    """A circle's id, or `own-` and the handle of a player who has none."""
    first_day: int
    zone: str | None = None
    """Its first member's. The day turns by it if neither its group nor the host has a zone."""
    topic: int | None = None
    day: int = 0
    """The latest that has been dealt."""
    opens_week: bool = False
    deal: list[int] = []
    """The numbers of that day's cups. A hand is the first five that are not its player's own."""
    cups: dict[int, Cup] = {}
    last_number: int = 0
    lies: dict[str, list[Lie]] = {}
    """By player or regular, the latest last."""
    members: dict[str, Member] = {}
    restore: float = 0.0
    """The `at` of the last restore that it has been dealt again for."""

    @property
    def is_own(self) -> bool:
        return self.id.startswith("own-")

    @property
    def kept_for(self) -> int:
        return DAYS_KEPT * DAY


class LastRestore(Record):
    """The one record of its kind. Each circle catches up with it when it is next read."""

    kind = "bluffs-restore"

    id: str
    at: float
    seed: int
    """For the new cups, which must be the same at each look until the circle is saved."""

    @property
    def kept_for(self) -> int:
        """Longer than any circle that has yet to catch up."""
        return 2 * DAYS_KEPT * DAY


class Reminder(Struct, omit_defaults=True):
    minute: int
    """After the player's midnight."""
    next_at: float
    unanswered: int = 0


class Bluffer(Record):
    """What a player has across their circles."""

    kind = "bluffer"

    id: str
    circles: list[str] = []
    """The ids of all that may hold something of theirs, the one played last first."""
    seen_in: list[str] = []
    """The groups among those of which they have been a member. Leaving one closes its circle to them."""
    last_day: int = 0
    streak: int = 0
    """The days in a row up to `last_day`."""
    edition: int = 0
    """Counts the panels in their private chat. A message with the same number edits the last."""
    reminder: Reminder | None = None

    @property
    def due_at(self) -> float | None:
        return self.reminder.next_at if self.reminder else None

    @property
    def kept_for(self) -> int:
        """Longer than any circle keeps them, as erasing them starts here."""
        return BLUFFER_KEPT
