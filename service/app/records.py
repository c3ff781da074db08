"""What a record is, and the kinds that every feature shares."""

import secrets
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from service.chat.question import Question
from service.table.marks import handle_of, marked
from service.table.options import DAY, HOUR, Options
from service.table.quiet import DEFAULT_HOURS
from service.table.score import Score

STRANGER_KEPT = 30 * DAY
CIRCLE_KEPT = 400 * DAY


class Rank(NamedTuple):
    """A record's place in a sorted list, from which `Records.ranked` takes the best."""

    ranking: str
    member: str
    """The record's id is `ranking/member`."""
    points: float


class Record(Struct, omit_defaults=True):
    """Something stored under an id. A subclass is a kind of record, and says here how the store keeps it."""

    kind: ClassVar[str]
    """Its key is `dc:KIND:ID`, so this never changes once it has been released."""
    is_exported: ClassVar[bool] = True

    if TYPE_CHECKING:

        @property
        def id(self) -> str:
            """A field or a property of each kind."""

    @property
    def kept_for(self) -> int | None:
        """The seconds after its last change at which it expires. None keeps it for good."""
        return None

    @property
    def rank(self) -> Rank | None:
        return None

    @property
    def due_at(self) -> float | None:
        """When its timer fires, if it has one set. A feature's `on_timer` says what happens then."""
        return None

    @property
    def timer(self) -> str:
        """The inbox under whose lease its timer fires."""
        return f"{self.kind}:{self.id}"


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
    kind: str = ""
    """What tells it from others on its channel, such as `Safari, iPhone`."""
    used_at: float | None = None
    """To the hour, so that a move seldom changes it. Only a linked device has one."""


class Player(Record):
    kind = "player"

    id: str
    """The address of theirs that the record is stored under. It changes if that device is unlinked."""
    uid: str = ""
    """Who they are, whatever their addresses: random, and never shown. Read it through `own_uid`."""
    former_handles: list[str] = []
    """Of the players who have turned out to be them."""
    plays_as: str | None = None
    """Whose that address is, if it is linked to a player who is stored under another."""
    linked: list[Device] = []
    """The one used last comes first. Empty if the id is their only address; read `devices` instead."""
    notified_at: str | None = None
    """The address that they have chosen for notices."""
    link_code: str | None = None
    """Of the link that they have offered or asked for."""
    forget_asked: tuple[int, float] | None = None
    """The number of the device that has asked for them to be erased, and when. Another must confirm it."""
    username: str = ""
    """Of their chat account, by which `@name` finds them."""
    name: str = ""
    language: str | None = None
    zone: str | None = None
    """These three are as the channel last reported them; the player's own choices outrank them."""
    chosen_name: str = ""
    chosen_language: str | None = None
    chosen_zone: str | None = None
    quiet_hours: tuple[int, int] | None = DEFAULT_HOURS
    was_asked_for_zone: bool = False
    reachable: bool | None = None
    """Whether a private message gets through; None until one has been tried."""
    opted_out: bool = False
    device_kind: str = ""
    welcomed: bool = False
    """Has had the notice that must come with the first SMS. These four are of the device used last."""
    hinted_at: float | None = None
    unanswerable: int = 0
    """How many texts in a row were no command, on a metered channel."""
    wrong_codes: list[float] = []
    invited: bool = False
    """Has sat at a table of one of the host's allowed chats."""
    shown_as: list[tuple[str, str]] = []
    """The tables at which formats 1 and 2 showed them, each with the name."""
    chose_for: list[str] = []
    """The groups whose zone or language they have set."""
    away: bool = False
    tables: list[str] = []
    past_tables: list[str] = []
    """Finished or left, but still stored; the latest last."""
    groups: list[str] = []
    """The groups in which they have played, and which they have not left."""
    ranked_in: list[str] = []
    guest_in: list[str] = []
    """Groups in whose standings they are through games elsewhere, which gives them no rights there."""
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
    """People by their handle, and computer players by name."""

    @property
    def shown_name(self) -> str:
        """The name that they have chosen, or else their channel's. Empty if they have neither."""
        return self.chosen_name or self.name

    def own_uid(self) -> str:
        """Their `uid`, which is made when it is first needed."""
        self.uid = self.uid or secrets.token_hex(8)
        return self.uid

    @property
    def handle(self) -> str:
        return handle_of(self.own_uid())

    @property
    def handles(self) -> list[str]:
        """Theirs, and those of the players who have turned out to be them."""
        return [self.handle, *self.former_handles]

    def hears(self, speaker: str) -> bool:
        """Whether they get the talk of that speaker: see `Context.voice_of`."""
        return not self.mutes_all and set(speaker.split(",")).isdisjoint(self.muted)

    def marked(self, words: str) -> str:
        """A name or words of theirs, for a message."""
        return marked(words, self.own_uid())

    @property
    def address(self) -> str:
        """Of the device used last, where answers go. Seats, scores and settings belong to their id."""
        return self.linked[0].address if self.linked else self.id

    @property
    def devices(self) -> list[Device]:
        """The one used last comes first."""
        last = replace(
            self.linked[0] if self.linked else Device(self.id),
            reachable=self.reachable,
            opted_out=self.opted_out,
            welcomed=self.welcomed,
            kind=self.device_kind,
        )
        return [last, *self.linked[1:]]

    def set_devices(self, devices: list[Device]) -> None:
        last = devices[0]
        self.reachable, self.opted_out, self.welcomed = last.reachable, last.opted_out, last.welcomed
        self.device_kind = last.kind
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

    def note_use(self, kind: str, now: float) -> None:
        """Of the device used last."""
        self.device_kind = kind
        if self.linked:
            self.change_device(self.address, used_at=now - now % HOUR)

    def restore_order(self, devices: list[Device]) -> None:
        """Undo `use_device`: those of the devices that are left stand as they did in that list."""
        now = {each.address: each for each in self.devices}
        left = [each for each in devices if each.address in now]
        self.set_devices([replace(now[each.address], missed_notice=each.missed_notice) for each in left])

    @property
    def is_only_an_address(self) -> bool:
        """The record is nobody, and only says whose the address is."""
        return self.plays_as is not None and not self.linked

    @property
    def is_only_unlinked(self) -> bool:
        """Whether this is the stranger that format 2 made of an unlinked first address, and still unused."""
        is_used = self.chosen_name or self.chosen_language or self.chosen_zone or self.link_code
        is_made_anew = len(self.linked) == 1 and self.id.startswith(f"{self.address}~")
        return is_made_anew and self.is_stranger and not (is_used or self.invited)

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
    def kept_for(self) -> int | None:
        """Someone who has neither played nor chosen anything is not kept for good."""
        choices = (
            self.chosen_name,
            self.chosen_zone,
            self.chosen_language,
            self.quiet_hours != DEFAULT_HOURS,
            self.mutes_all,
            self.plays_as,
            self.linked,
        )
        is_kept = any(choices) or self.opted_out or self.invited or not self.is_stranger
        return None if is_kept else STRANGER_KEPT


class Daily(Struct, omit_defaults=True):
    """The schedule of a group's daily table, which is stored inside the group."""

    minute: int
    """After midnight in `zone`."""
    zone: str
    next_at: float
    game: str
    topic: int | None = None
    empty_days: int = 0
    last_game: str | None = None
    """The code of the latest table that was played. Its players are invited."""


class Group(Record):
    kind = "group"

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
    side_tables: list[str] = field(default_factory=list, name="duels")
    """The open tables that take up no topic, as duels do."""
    daily: Daily | None = None
    circle: str | None = None
    """For an inline message: the chat around it, whose standings its games count in. A tap tells us."""
    is_lost: bool = False
    """Set on an inline message that can no longer be edited."""

    @property
    def address(self) -> str:
        return self.moved_to or self.id

    @property
    def due_at(self) -> float | None:
        return self.daily.next_at if self.daily else None

    @property
    def timer(self) -> str:
        """Its chat's own inbox."""
        return self.id


class Career(Record):
    """Where a player has left traces that expire, so that they can be found and erased. No move reads it."""

    kind = "career"

    id: str
    rankings: dict[str, float] = {}
    """Each with the moment at which it expires, the latest last."""
    shown_as: list[tuple[str, str]] = []
    """As on `Player`, for tables that are no longer stored."""
    tables: dict[str, float] = {}
    """Those that know them but are on neither of their lists, each with when that was noted."""

    @property
    def kept_for(self) -> int:
        return CIRCLE_KEPT if self.rankings or self.shown_as else STRANGER_KEPT
