"""Who at a table has been told what. It is the narrator's own, and is stored beside the table."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

from msgspec import Struct, convert, to_builtins

from engine.events import AnyClaim, Dealt, OpenRoll, Rolled
from service.table.events import News, Repeated
from service.table.model import Table

STORY_LENGTH = 24
"""For each cup."""
TALK_KEPT = 12
REACTIONS_KEPT = 12
REPOST_EVERY = 10 * 60


class Remark(Struct, array_like=True):
    """Talk that some seats have yet to get."""

    speaker: str
    """See `Context.voice_of`."""
    name: str
    text: str
    owed_to: list[int]
    uid: str = ""


class SeatResult(Struct, frozen=True, array_like=True):
    rating: int
    change: int
    streak: int


class Results(Struct, frozen=True):
    """What the game did to its circle's season, for the recap."""

    season: str
    seats: dict[int, SeatResult]
    leader: int | None
    """The season's, if they sat at this table."""
    is_new_leader: bool
    circle: str = ""
    """The id of the circle that the game counted in. Before format 3 it was always the table's own."""
    is_lead_shared: bool = False


class Lessons(Struct, array_like=True):
    """Those that go with one choice of one seat."""

    choice: tuple[int, bool]
    names: list[str]
    advised_call: bool = False


class ReadState(Struct, omit_defaults=True):
    story: list[News] = []
    total: int = 0
    """How much news there has ever been; `story` keeps only the latest."""
    heard: dict[int, int] = {}
    """By seat, how much of that total it has had."""
    prompted_after: dict[int, int] = {}
    """By seat with an open prompt in its chat: how much it had had before that message."""
    notices: dict[int, list[str]] = {}
    """By seat, the subjects of its notices that have yet to be taken back."""
    believed: dict[int, AnyClaim] = {}
    """By seat: its latest bluff that was believed, until it has heard so."""
    has_new_options: bool = False
    has_rung_lobby: bool = False
    owed: dict[int, float] = {}
    """Seats whose news is held back, and until when."""
    listened: list[int] = []
    """With `norepeat`, the seats that have had the standing claim."""
    options_open: bool = False
    all_options_open: bool = False
    """The lobby shows every option, and not only the presets."""
    is_draft: bool = False
    """The lobby is a rematch whose options are being chosen, so the others have yet to be asked."""
    unposted: list[int] = []
    """The numbers of news that the group has yet to get, as it shares one post with the rest of a visit."""
    visitor: int | None = None
    post_at: float | None = None
    is_card_stale: bool = False
    stale_prompts: list[int] = []
    """By seat. While one player answers cup after cup, edits of what the others see wait for the last."""
    edits_due_at: float | None = None
    reposted_at: float | None = None
    talk: list[Remark] = []
    reactions: dict[int, dict[str, int]] = {}
    """By the number of a reveal, and then by each player's handle."""
    results: Results | None = None
    lessons: dict[int, Lessons] = {}
    """By seat, for its open turn."""
    practice: list[str] | None = None
    """Set in a practice game, which teaches everything afresh: the lessons given so far."""
    offered_rules: str = ""
    """The preset that goes with the name by which the table was opened."""
    last_winners: list[str] = []
    """For a rematch that takes an inline result's place: each winner's `uid`, or a computer's name."""
    withdrawn: dict[str, list[str]] = {}
    """By a device's keyed hash: what the list of withdrawals holds for it about this table."""
    rules_posted: bool = False
    seal_shown: bool = False
    """Unused. Format 2 stored it, and what a release stored is kept whole."""
    of_features: dict[str, Any] = {}
    """By kind. Read and change it through a `TableState`."""

    def due_moments(self) -> list[float]:
        return [*self.owed.values(), *filter(None, [self.post_at, self.edits_due_at])]

    def has_untold(self, table: Table) -> bool:
        """Whether news, a post or an edit waits for anyone at the table."""
        heard = (self.heard.get(n, 0) for n, seat in enumerate(table.seats) if seat.player and not seat.left)
        return bool(self.due_moments()) or min(heard, default=self.total) < self.total

    def add(self, news: Sequence[News], cups: int) -> None:
        worth_telling = [event for event in news if type(event) is not Rolled]
        self.story = [*self.story, *worth_telling][-STORY_LENGTH * cups :]
        self.total += len(worth_telling)
        if self.listened and any(isinstance(event, AnyClaim | OpenRoll | Dealt | Repeated) for event in news):
            self.listened = []

    def unheard(self, seat: int) -> list[News]:
        return self.since(self.heard.get(seat, 0))

    def since(self, count: int) -> list[News]:
        return self.story[count - self.total :] if count < self.total else []

    def mark_heard(self, seat: int) -> None:
        self.heard[seat] = self.total
        self.owed.pop(seat, None)

    def note_notice(self, seat: int, subject: str) -> None:
        if subject not in (subjects := self.notices.setdefault(seat, [])):
            subjects.append(subject)

    def forget_seat(self, seat: int) -> None:
        """Nobody sits there any more, so nothing is owed to it."""
        for by_seat in (self.owed, self.prompted_after, self.notices):
            by_seat.pop(seat, None)
        self.stale_prompts = [each for each in self.stale_prompts if each != seat]

    def listen(self, seat: int) -> bool:
        """Use up the seat's one hearing of the standing claim. False if it has had it."""
        if seat in self.listened:
            return False
        self.listened.append(seat)
        return True

    def toggle_options(self) -> None:
        self.options_open, self.all_options_open = not self.options_open, False

    def open_all_options(self) -> None:
        self.options_open = self.all_options_open = True

    def may_repost(self, now: float) -> bool:
        """Use up the repost that old buttons and onlookers may cause."""
        if self.reposted_at is not None and now - self.reposted_at < REPOST_EVERY:
            return False
        self.reposted_at = now
        return True

    def may_post_rules(self) -> bool:
        """Use up the one post of the rules that taps may cause."""
        was_posted, self.rules_posted = self.rules_posted, True
        return not was_posted

    def number_of(self, event: News) -> int:
        """Its place in all the news there has been."""
        return self.total - next((n for n, each in enumerate(reversed(self.story)) if each is event), 0)

    def numbered(self, numbers: Sequence[int]) -> list[News]:
        """Those that are still in the story."""
        return [self.story[n - self.total - 1] for n in numbers if self.total - n < len(self.story)]

    def keep_talk(self, remark: Remark) -> None:
        self.talk = [*self.talk, remark][-TALK_KEPT:]

    def hear_talk(self, seat: int, remarks: Sequence[Remark]) -> None:
        for remark in remarks:
            remark.owed_to.remove(seat)
        self.talk = [remark for remark in self.talk if remark.owed_to]

    def react(self, reveal: int, player: str, reaction: int) -> bool:
        """A second tap takes it back. False if the reveal is too old to be counted."""
        given = self.reactions.setdefault(reveal, {})
        if given.pop(player, None) != reaction:
            given[player] = reaction
        self.reactions = dict(sorted(self.reactions.items())[-REACTIONS_KEPT:])
        return reveal in self.reactions

    def forget_talk(self, voice: str) -> None:
        handles = set(voice.split(","))
        self.talk = [remark for remark in self.talk if handles.isdisjoint(remark.speaker.split(","))]


class TableState(Struct, omit_defaults=True):
    """What a feature keeps about one table. It is read and deleted with the table, so it must stay small."""

    kind: ClassVar[str]
    """It is stored under this name, which never changes once it has been released."""

    @classmethod
    def at(cls, read_state: ReadState) -> Self | None:
        """A copy of the table's, if it has one. A change to it must be saved."""
        stored = read_state.of_features.get(cls.kind)
        return None if stored is None else convert(stored, cls, str_keys=True)

    def save(self, read_state: ReadState) -> None:
        read_state.of_features[self.kind] = to_builtins(self, str_keys=True)

    def drop(self, read_state: ReadState) -> None:
        read_state.of_features.pop(self.kind, None)
