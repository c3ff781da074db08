"""The referee's arguments, and what has come of them so far."""

import math
from collections.abc import Callable, Mapping, Sequence
from random import Random

from msgspec import Struct

from engine.cups import Cups
from engine.dice import Dice, Roller
from engine.moves import Illegal
from service.table.commands import Signal, TableCommand
from service.table.events import Drawn, Ending, Finished, TableEvent, Why
from service.table.history import DiceSource
from service.table.model import Table
from service.table.options import BadOption
from service.table.quiet import Quiet


class Order(Struct, frozen=True):
    """A command, with who sent it and when."""

    command: TableCommand | Signal
    player: str | None = None
    name: str = ""
    is_admin: bool = False
    by_sms: bool = False
    arrived: float | None = None
    sent: float | None = None
    """When a typed move was sent, if the provider says; or the moment that a store was restored to."""
    for_turn: int | None = None
    """The turn that a button was made for."""
    shares_card: bool = False
    """They tapped in the group, and have no private chat. All such players share the card's buttons."""
    username: str = ""
    """Of the sender's chat account, for a duel with `@name`."""


class NoticeState(Struct, frozen=True):
    """What has become of a turn's notices."""

    sent: float = math.inf
    """When the first was handed to its channel."""
    number: int = -1
    delivered: float = 0.0
    """The latest that the channel has confirmed, and when."""
    is_capped: bool = False
    """One is held up by the host's daily limit."""


Outages = Sequence[tuple[float, float]]
"""Starts and ends. One that is not over ends at infinity."""


class World(Struct, frozen=True):
    """All that the referee may know beyond the table."""

    now: float
    roll: Roller
    chance: Random
    quiet_of: Callable[[str], Quiet | None]
    """A player's quiet hours."""
    outages: Outages = ()
    """Of the whole service."""
    notices: Mapping[int, NoticeState] = {}
    """By turn."""
    thinking_time: float = 1.0
    """How long computer players wait, so that people can follow them."""
    outages_of: Callable[[str], Outages] = lambda player: ()
    """When a player's channel could not reach us."""
    dice: DiceSource = DiceSource()
    """For a table that has a seed. `roll` serves one that has none."""
    proven_until: Callable[[str], float] = lambda player: math.inf
    """The moment up to which all that a player has sent is known to have reached the referee."""
    lacks_zone: Callable[[str], bool] = lambda player: False
    """Whether a player wants quiet hours, and has none because their time zone is not known."""
    cannot_ring: Callable[[str], bool] = lambda player: False
    """Whether a player can learn of their turn only by looking at a message that is edited in silence."""


class Refusal(Exception):
    """Raised before anything is changed."""

    def __init__(self, why: Why | Illegal | BadOption) -> None:
        self.why = why


class Ruling(Struct):
    table: Table
    order: Order
    world: World
    now: float
    events: list[TableEvent] = []

    @property
    def cups(self) -> Cups:
        if self.table.cups is None:
            raise Refusal(Why.NOT_BEGUN)
        return self.table.cups

    def roll(self, count: int) -> Dice:
        if self.table.script is not None:
            arranged, self.table.script = self.table.script.roll(count)
            return arranged or self.world.roll(count)
        if not self.table.seeds:
            return self.world.roll(count)
        seed = self.table.seeds[-1]
        dice = self.world.dice.roll(seed.secret, self.table.words, seed.rolls, count)
        seed.rolls += 1
        self.report(Drawn(dice))
        return dice

    def own_seat(self) -> int:
        seat = self.table.seat_of(self.order.player)
        if seat is None:
            raise Refusal(Why.NOT_SEATED)
        return seat

    def live_seat(self) -> int:
        seat = self.own_seat()
        if not self.cups.lives[seat]:
            raise Refusal(Why.OUT)
        return seat

    def report(self, *events: TableEvent) -> None:
        self.events.extend(events)

    def finish(self, ending: Ending) -> None:
        table = self.table
        table.ending, table.finished_at = ending, self.now
        table.turns, table.waiting, table.votes, table.paused = [], [], [], False
        self.report(Finished())
