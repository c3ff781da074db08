"""What a feature is: commands, kinds of record, screens, and hooks that run inside the commit."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from service.app.context import Context
from service.app.inputs import Withdrawal, Withdrawn
from service.app.records import Player, Record
from service.app.requester import Requester
from service.chat.commands import Command
from service.chat.narrator.notices import Notice
from service.chat.parser.vocabulary import Word
from service.chat.text import Text
from service.chat.translator import Translator
from service.chat.view_context import Additions, ViewContext
from service.chat.views.doubts import Doubt
from service.table.events import TableEvent
from service.table.model import Table
from service.table.ruling import Order

C = TypeVar("C", bound=Command)


@dataclass(frozen=True)
class CommandSpec(Generic[C]):
    """One command: its struct, the words that it is typed as, its handler, and how its table is found."""

    struct: type[C]
    words: Sequence[Word] = ()
    run: Callable[[Requester, C], None] | None = None
    """The handler, if it needs no table."""
    at_table: Callable[[Requester, Table, C], None] | None = None
    """The handler, if it needs one. It runs in that table's inbox."""
    needs_table: Callable[[Requester, C], bool] = lambda requester, command: False
    """Chooses between the two handlers, if it has both."""
    fits: Callable[[Table, str, C], bool] = lambda table, player, command: table.waits_for(player)
    """Whether it makes sense at a table where that player sits. It chooses among their tables."""
    seeks: Literal["own", "shown", "main", "last", "replied_to"] = "own"
    """Which table is meant if none is named. own: the player's that it fits. shown: in a group, the group's
    if it has one. main: in a group, only the group's. last: that, and in private the game that ended last.
    replied_to: as `own`, but a reply to the post of a table that is gone gets no answer."""
    doubt: Callable[[Requester, Table | None, C], Doubt | None] | None = None
    """The question to ask first, if it cannot be undone."""
    is_request: bool = False
    """The player wants its answer, so no backlog drops that, and it waits for a private chat if it must."""
    may_be_anonymous: bool = False
    """It works for someone who posts in a group's name."""
    heeds_admins: bool = False
    """A group's admin may do more with it, so the channel finds out whether its sender is one."""
    secret_code: Callable[[C], tuple[type[Record], str]] | None = None
    """The kind and id of the record that it names by a code. The page limits guesses at those."""


class Step(NamedTuple):
    """One ruling of the referee."""

    before: Table
    table: Table
    order: Order
    events: Sequence[TableEvent]


class Viewer(NamedTuple):
    """Whoever has opened a screen of the page. Nothing that a screen does to the records is saved."""

    context: Context
    address: str
    player: Player
    tr: Translator
    table: Table | None
    """The table of theirs that the screen's path names."""
    key: str = ""
    """What stands for `{key}` in the screen's path."""

    def view_context(self) -> ViewContext:
        assert self.table, "the screen's path has no {code}"
        return self.context.view_in(self.tr, self.table, self.player)


class StatsQuery(NamedTuple):
    """Someone's look at the standings, by `/stats` or on the page. It must change no record."""

    context: Context
    player: Player
    tr: Translator
    circle: str | None
    in_group: bool = False
    """The circle's group may read the answer."""


@dataclass(frozen=True)
class Feature:
    """Each folder in `service/features` makes one of these."""

    commands: Sequence[CommandSpec[Any]] = ()
    records: Sequence[type[Record]] = ()
    retention: str = ""
    """A sentence in English for `/privacy`, on how long its records keep a player's data."""
    screens: Mapping[str, Callable[[Viewer], object]] = field(default_factory=dict)
    """What the page may fetch as JSON, by its path after `/browser/`."""
    overhear: Callable[[Requester], bool] | None = None
    """Is offered what a player types in private, first. Returns whether it has dealt with it."""
    additions: Additions | None = None
    """Lines and buttons for a table's lobby, card, reveals and result."""
    below_standings: Callable[[StatsQuery], Notice] | None = None
    """Lines and buttons for `/stats`."""
    about_player: Callable[[StatsQuery, str, str], Text] | None = None
    """Lines for `/stats Ben`, given the id and the name of that member of the circle."""
    on_open: Callable[[Requester, Table], None] | None = None
    """The requester has opened this table, and nobody has been told yet."""
    after_step: Callable[[Context, Step], None] | None = None
    on_game_end: Callable[[Context, Table], None] | None = None
    """Called before the narrator tells of the end, however the game ended."""
    on_timer: Mapping[type[Record], Callable[[Context, Any], None]] = field(default_factory=dict)
    """By kind: called with a record whose `due_at` has come. It must move or clear that moment."""
    on_merge: Callable[[Context, Player, Player], None] | None = None
    """The second player has turned out to be the first, or is them under an old id, and will go."""
    on_unlink: Callable[[Context, Player], None] | None = None
    """The player is about to lose a device."""
    on_forgotten: Callable[[Context, Player], None] | None = None
    on_restore: Callable[[Context], None] | None = None
    """The store has gone back in time, and no input since has been worked on yet."""
    reapply: Mapping[Withdrawn, Callable[[Context, Player, Withdrawal], None]] = field(default_factory=dict)
    """By kind: does again, without a word, what a player had withdrawn and a restore has undone."""


class Features(tuple[Feature, ...]):
    """All the features of the service, in the order in which their hooks run."""

    def __init__(self, features: Sequence[Feature]) -> None:
        self.specs = {spec.struct: spec for feature in features for spec in feature.commands}
        self.at_steps = [each for each in features if each.after_step or each.on_game_end]
        self.overhearing = [each.overhear for each in features if each.overhear]
        self.words = [word for spec in self.specs.values() for word in spec.words]
        self.records = [kind for feature in features for kind in feature.records]
        self.screens = {path: screen for feature in features for path, screen in feature.screens.items()}
        self.additions = Additions.combined([each.additions for each in features if each.additions])
        self.timers = {kind: hook for feature in features for kind, hook in feature.on_timer.items()}
        self.reapply = {kind: hook for feature in features for kind, hook in feature.reapply.items()}
