"""Who listens to a table."""

from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct

from engine.events import Dealt, Rolled
from service.chat.deployment import Deployment
from service.chat.read_state import ReadState
from service.chat.text import Text
from service.chat.translator import Translator
from service.chat.view_context import Additions, ViewContext
from service.table.events import Finished, Ping, TableEvent, TurnNotice
from service.table.history import Entry
from service.table.model import Table
from service.table.quiet import Quiet

VISIT_WAIT = 120.0
"""How long a reveal or an edit waits for those that the same player's other cups may bring."""

DeviceState = Literal["attended", "push", "unattended"]
"""Whether anyone would notice a message. `push` is a page that is out of view, but can be sent a push."""


class Recipient(Struct, frozen=True):
    """One device of a player's, or a group."""

    address: str
    tr: Translator
    reachable: bool = True
    in_group: bool = False
    """The player sees what is posted in this table's group."""
    state: DeviceState = "attended"
    quiet: Quiet | None = None
    is_awake: bool = False
    """They have just acted at the table, whatever the hour."""
    hears: Callable[[str], bool] = bool
    """Whether the player gets that speaker's talk. It is `bool` if they have muted nobody."""
    taught: list[str] = []
    """The player's own list, so what is added to it is saved."""
    has_played: bool = False

    def is_at_night(self, now: float) -> bool:
        return self.quiet is not None and self.quiet.covers(now)

    def sleeps(self, now: float) -> bool:
        return self.quiet is not None and not self.is_awake and self.quiet.covers(now)

    def quiet_from(self, now: float) -> Quiet | None:
        """The quiet hours that a message sent now must keep. None for someone who is up in the night."""
        return None if self.is_awake and self.is_at_night(now) else self.quiet

    @property
    def uses_card(self) -> bool:
        return not self.reachable and self.in_group


class Reader(Struct, frozen=True):
    """A person, with the devices that `where` has picked for them. Mostly the two are the same."""

    devices: Sequence[Recipient]
    told_at: Recipient
    rung_at: Recipient
    screens: Sequence[Recipient]
    """The devices that draw the table. Each follows it, whichever rings."""


class Reply(Struct, frozen=True):
    """What is owed to the player whose command this was. They are awake, whatever the hour."""

    player: str
    text: Text
    """Told in private, ahead of any news."""
    in_private: bool
    """Where they sent the command."""
    wants_table: bool = False
    tapped_prompt: bool = False
    question: Text = []
    """It follows `text`, and in a lobby comes last of all, where it will be seen."""


class Audience(Struct):
    """One step at a table, and everyone who listens."""

    table: Table
    events: Sequence[TableEvent]
    now: float
    deployment: Deployment
    read_state: ReadState
    readers: dict[str, Reader]
    """By player: those at the table, and any who have just left it."""
    group: Recipient | None = None
    reply: Reply | None = None
    group_name: str = ""
    story: Callable[[], Sequence[Entry]] = tuple
    """Reads the whole game from the store. Only a result's picture needs it."""
    additions: Additions = Additions()
    # The rest follow from those.
    players: dict[str, Recipient] = {}
    """The device at which each of those at the table is told."""
    card_users: list[str] = []
    """The players who are rung in the group, as they have no private chat."""
    pings: dict[int, Ping] = {}
    """By seat. A turn that a plan will take is not told in private."""
    rollers: list[int] = []
    """The seats that have rolled in this step."""
    kinds: set[type] = set()
    """Those of the step's events."""
    _views: dict[Translator, ViewContext] = {}

    def __post_init__(self) -> None:
        for player in self.table.players():
            reader = self.readers[player]
            self.players[player] = reader.told_at
            if reader.rung_at.uses_card:
                self.card_users.append(player)
        self.kinds.update(map(type, self.events))
        for event in self.events:
            if type(event) is Rolled:
                self.rollers.append(event.seat)
            elif type(event) is TurnNotice and event.is_planned:
                self.pings.pop(event.seat, None)
            elif isinstance(event, Ping):
                self.pings[event.seat] = event

    @property
    def has_closed_lobby(self) -> bool:
        if self.table.game is None:
            return Finished in self.kinds
        return any(isinstance(event, Dealt) and event.round == 1 for event in self.events)

    @property
    def is_mid_visit(self) -> bool:
        """Whether the player who has just moved in private has another cup to answer, and others can wait."""
        table, reply, due_at = self.table, self.reply, self.read_state.edits_due_at
        if not (reply and reply.in_private and table.has_several_cups) or table.paused:
            return False
        turn = table.turn_of(table.seat_of(reply.player))
        has_more = turn is not None and (turn.follows or reply.tapped_prompt)
        return has_more and (due_at is None or self.now < due_at)

    def view_for(self, reader: Recipient) -> ViewContext:
        """The table as views see it for that device, without the talk that its player has muted."""
        ctx = self.view_context(reader.tr)
        return ctx if reader.hears is bool else ctx.for_listener(reader.hears)

    def view_context(self, tr: Translator) -> ViewContext:
        """The table as views see it for that reader. It is worked out once a step for all who read alike."""
        if (ctx := self._views.get(tr)) is None:
            quiet = {} if self.table.cups else {player: each.quiet for player, each in self.players.items()}
            ctx = self._views[tr] = ViewContext(
                self.table,
                tr,
                self.now,
                self.deployment,
                self.read_state,
                self.group_name,
                quiet,
                self.card_users,
                additions=self.additions,
            )
        return ctx
