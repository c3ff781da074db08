"""What is remembered: players and groups, and how the app gets at them and at tables."""

from collections.abc import Mapping
from typing import Any, Protocol

from msgspec import Struct, field
from msgspec.structs import replace

from service.chat.question import Question
from service.chat.read_state import ReadState
from service.table import clocks
from service.table.history import Entry
from service.table.model import Table
from service.table.options import DAY, HOUR, MINUTE, Options
from service.table.quiet import DEFAULT_HOURS
from service.table.ruling import Notice
from service.table.score import Score

SEASON_KEPT = 100 * DAY
CIRCLE_KEPT = 400 * DAY
LINK_KEPT = 10 * MINUTE


class Device(Struct, frozen=True, omit_defaults=True):
    """One of a player's addresses."""

    address: str
    number: int = 1
    """What they call it by. It stays when another is unlinked, so an old button cannot hit the wrong one."""
    part_of: str | None = None
    """The address that vouches for it, as Telegram does for its Mini App."""
    reachable: bool | None = None
    opted_out: bool = False
    welcomed: bool = False
    missed_notice: bool = False
    """A notice found nobody there, so the others come first until it is used again."""


class Player(Struct, omit_defaults=True):
    id: str
    """The address at which we first met them."""
    plays_as: str | None = None
    """Whose that address is now, if not this record's: it was linked to them, or unlinked from here."""
    linked: list[Device] = []
    """The one used last comes first. Empty if the id is their only address; read `devices` instead."""
    notified_at: str | None = None
    """The address that they have chosen for notices."""
    link_code: str | None = None
    """Of the link that they have offered or asked for."""
    name: str = ""
    language: str | None = None
    zone: str | None = None
    """These three are as the channel last reported them; the player's own choices outrank them."""
    chosen_name: str = ""
    chosen_language: str | None = None
    chosen_zone: str | None = None
    quiet_hours: tuple[int, int] | None = DEFAULT_HOURS
    reachable: bool | None = None
    """Whether a private message gets through; None until one has been tried."""
    opted_out: bool = False
    welcomed: bool = False
    """Has had the notice that must come with the first SMS. These three are of the device used last."""
    hinted_at: float | None = None
    unanswerable: int = 0
    """How many texts in a row were no command, on a metered channel."""
    wrong_codes: list[float] = []
    invited: bool = False
    """Has sat at a table of one of the host's allowed chats."""
    shown_as: list[tuple[str, str]] = []
    """The latest tables at which others saw them, each with the name."""
    chose_for: list[str] = []
    """The groups whose zone or language they have set."""
    away: bool = False
    tables: list[str] = []
    past_tables: list[str] = []
    """Finished or left, but still stored; the latest last."""
    groups: list[str] = []
    """The groups in which they have played, and which they have not left."""
    ranked_in: list[str] = []
    score: Score | None = field(default=None, name="standing")
    solo_score: Score | None = None
    """Of the games with no other person in them."""
    talked_at: list[float] = []
    draft: tuple[int, str] | None = None
    """Free text that a button, which names that number, may send to their table."""
    question: Question | None = None
    taught: list[str] = []
    """The lessons that they have had, each of which is given once."""
    mutes_all: bool = False
    muted: list[str] = []
    """People by the hash of their address, and computer players by name."""

    @property
    def address(self) -> str:
        """Of the device used last, where answers go. Seats, scores and settings belong to their id."""
        return self.linked[0].address if self.linked else self.id

    @property
    def devices(self) -> list[Device]:
        """The one used last comes first."""
        last = self.linked[0] if self.linked else Device(self.id)
        last = replace(last, reachable=self.reachable, opted_out=self.opted_out, welcomed=self.welcomed)
        return [last, *self.linked[1:]]

    def set_devices(self, devices: list[Device]) -> None:
        last = devices[0]
        self.reachable, self.opted_out, self.welcomed = last.reachable, last.opted_out, last.welcomed
        self.linked = [] if [each.address for each in devices] == [self.id] else devices

    def device(self, address: str) -> Device:
        return next((each for each in self.devices if each.address == address), Device(address))

    def change_device(self, address: str, **changes: Any) -> None:
        self.set_devices(
            [replace(each, **changes) if each.address == address else each for each in self.devices]
        )

    def use_device(self, address: str) -> None:
        if self.linked:
            used = replace(self.device(address), missed_notice=False)
            self.set_devices([used, *(each for each in self.devices if each.address != address)])

    @property
    def is_only_an_address(self) -> bool:
        """The record is nobody, and only says whose the address is."""
        return self.plays_as is not None and not self.linked

    @property
    def is_stranger(self) -> bool:
        return not (self.tables or self.past_tables or self.has_played)

    @property
    def has_played(self) -> bool:
        """Format 1 stored an empty score for everyone."""
        return bool((self.score and self.score.games) or self.solo_score)

    def recent_wrong_codes(self, now: float) -> list[float]:
        return [at for at in self.wrong_codes if now - at < HOUR]

    def trace(self, under_id: str, now: float) -> "Player":
        """The little that being forgotten must not undo."""
        hinted_at = self.hinted_at if self.hinted_at is not None and now - self.hinted_at < DAY else None
        guesses = self.recent_wrong_codes(now)
        return Player(under_id, opted_out=self.opted_out, hinted_at=hinted_at, wrong_codes=guesses)

    @property
    def is_worth_keeping(self) -> bool:
        choices = (
            self.chosen_name,
            self.chosen_zone,
            self.chosen_language,
            self.quiet_hours != DEFAULT_HOURS,
            self.mutes_all,
            self.plays_as,
            self.linked,
        )
        return any(choices) or self.opted_out or self.invited or not self.is_stranger


class Daily(Struct, omit_defaults=True):
    minute: int
    """After midnight in `zone`."""
    zone: str
    next_at: float
    game: str
    topic: int | None = None
    empty_days: int = 0


class Group(Struct, omit_defaults=True):
    id: str
    """The address at which we first met it."""
    name: str = ""
    moved_to: str | None = None
    alias_of: str | None = None
    """Set on the stub that stands at a moved group's new address."""
    tables: dict[int, str] = {}
    """The latest table of each topic; 0 stands for no topic."""
    options: dict[str, Options] = {}
    zone: str | None = None
    language: str | None = None
    chosen_by: dict[str, str] = {}
    """For `zone` and `language`, the player who set it."""
    duels: list[str] = []
    """The open ones, which take up no topic."""
    daily: Daily | None = None

    @property
    def address(self) -> str:
        return self.moved_to or self.id


class Standing(Struct, omit_defaults=True):
    """One player's results in one circle. It is a record of its own, which a move does not read."""

    circle: str
    player: str
    score: Score = field(default_factory=Score)
    season: str = ""
    """A month, as in 2027-01; empty for all time."""
    streak: int = 0
    against: dict[str, tuple[int, int]] = {}
    """By rival: how often they placed above that player, and how often below."""

    @property
    def ranking(self) -> str:
        return ranking_of(self.circle, self.season)

    @property
    def id(self) -> str:
        return f"{self.ranking}/{self.player}"

    @property
    def kept_for(self) -> int | None:
        """From its last game. A group's all-time standings are kept for good."""
        return SEASON_KEPT if self.season else None if is_group_circle(self.circle) else CIRCLE_KEPT


def ranking_of(circle: str, season: str) -> str:
    return f"{circle}@{season}" if season else circle


def is_group_circle(circle: str) -> bool:
    return ":" in circle


class Career(Struct, omit_defaults=True):
    """Where a player has left traces that expire, so that they can be found and erased. No move reads it."""

    id: str
    rankings: dict[str, float] = {}
    """Each with the moment at which it expires, the latest last."""
    shown_as: list[tuple[str, str]] = []
    """As on `Player`, for tables that are no longer stored."""


class PendingLink(Struct, omit_defaults=True):
    """A code that one device has been given, for another to enter."""

    id: str
    """The code."""
    offered_at: str
    expires: float
    entered_at: str | None = None
    """Both are addresses. Once it has been entered, the code is spent."""
    awaits: list[str] = []
    """The players who have yet to say yes."""


Record = Table | Player | Group | Standing | Career | PendingLink


class Records(Protocol):
    """One unit of work. Asking twice gives the same object, and changes to it are saved."""

    def table(self, code: str) -> Table | None: ...
    def player(self, player_id: str) -> Player | None: ...
    def group(self, group_id: str) -> Group | None: ...
    def career(self, player_id: str) -> Career | None: ...
    def pending_link(self, code: str) -> PendingLink | None: ...
    def standing(self, ranking: str, player_id: str) -> Standing | None: ...
    def top_standings(self, ranking: str, count: int) -> list[Standing]: ...
    def put(self, record: Record) -> None: ...
    def drop(self, record: Record) -> None: ...

    def read_state(self, code: str) -> ReadState: ...
    def history(self, code: str) -> list[Entry]: ...

    def notices(self, code: str) -> Mapping[int, Notice]:
        """By turn."""


def person_at(records: Records, address: str) -> Player | None:
    """The one way from an address to a person."""
    first = records.player(address)
    return records.player(first.plays_as) if first and first.plays_as else first


def next_look(table: Table, read_state: ReadState) -> float:
    """When a table's timer is due: for the referee, or for news that the narrator has held back."""
    return min([clocks.next_look(table), *read_state.due_moments()])
