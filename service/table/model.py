"""A table as it is stored."""

from typing import Literal

from msgspec import Struct, field

from engine.bots import Level, Notes
from engine.events import AnyClaim
from engine.games import Game as GameState
from engine.moves import Bid, Claim
from service.table.events import Ending
from service.table.options import Options
from service.table.quiet import Quiet

Status = Literal["lobby", "playing", "paused", "asleep", "finished"]


class Tally(Struct, array_like=True):
    """A seat's own claims and calls. It betrays bluffs, so it is shown only once the game is over."""

    claims: int = 0
    bluffs: int = 0
    got_through: int = 0
    calls: int = 0
    catches: int = 0


class Bluff(Struct, frozen=True, array_like=True):
    claim: AnyClaim
    round: int
    size: float
    own: bool
    """Made by the seat's owner, not by a stand-in."""


class Catch(Struct, frozen=True, array_like=True):
    caller: int
    bluff: Bluff


class Plan(Struct, frozen=True, omit_defaults=True):
    call_from: int | Bid | None = None
    """Call this rank or bid, or any higher. None leaves the next turn to the stand-in."""

    @property
    def threshold(self) -> Claim | Bid | None:
        return Claim(self.call_from) if isinstance(self.call_from, int) else self.call_from


class Absence(Struct, array_like=True):
    lives_before: int
    moves: int = 0


class Seat(Struct, omit_defaults=True):
    name: str
    player: str | None = None
    """None for a computer player, and for a player who asked to be forgotten."""
    level: Level | None = None
    by_sms: bool = field(default=False, name="by_text")
    absence: Absence | None = None
    left: bool = False
    plan: Plan | None = None
    tally: Tally = field(default_factory=Tally)

    @property
    def away(self) -> bool:
        return self.absence is not None


class Turn(Struct, omit_defaults=True):
    """One seat's go, which in Mia covers both the roll and the claim."""

    number: int
    seat: int
    began: float
    counting_from: float
    """The clock reads `used` plus the waking time since this moment."""
    used: float = 0.0
    quiet: Quiet | None = None
    """Fixed when the turn begins, so that changing one's quiet hours buys no time."""
    noticed: bool = False
    notice_queued: float | None = None
    """Since when the notice has waited in an outbox; None once it has gone."""
    notice_repeated: bool = False
    nudges: int = 0
    auto_at: float | None = None
    """When a computer player, a stand-in or a plan will move."""
    quantity: int | None = None
    asked_again: bool = False


class Vote(Struct):
    target: int | None
    """The seat to remove, or None to abandon the game."""
    voters: list[int]
    expires: float


class Table(Struct, omit_defaults=True):
    code: str
    stamp: str
    """Tells this table's buttons from those of an earlier table with the same code."""
    options: Options
    active_at: float
    group: str | None = None
    topic: int | None = None
    seats: list[Seat] = []
    booked: list[Seat] = []
    game: GameState | None = None
    turn: Turn | None = None
    moves: int = 0
    paused: bool = False
    resume_at: float | None = None
    stopped_at: float | None = None
    """Since when the clocks have stood still, for a pause or because everyone is away."""
    outages_until: float = 0.0
    """Outages up to this moment have been given back."""
    ends_at: float | None = None
    last_round: bool = False
    votes: list[Vote] = []
    notes: Notes = field(default_factory=Notes)
    open_bluff: Bluff | None = None
    boldest: Bluff | None = None
    best_catch: Catch | None = None
    ending: Ending | None = None
    finished_at: float | None = None
    rematch: str | None = None

    @property
    def status(self) -> Status:
        if self.ending:
            return "finished"
        if self.game is None:
            return "lobby"
        if self.paused:
            return "paused"
        for seat, lives in zip(self.seats, self.game.lives, strict=True):
            if lives and seat.player and not seat.absence:
                return "playing"
        return "asleep"

    @property
    def turns(self) -> list[Turn]:
        return [self.turn] if self.turn else []

    @property
    def turn_number(self) -> int:
        return self.turn.number if self.turn else 0

    @property
    def lives(self) -> tuple[int, ...]:
        return self.game.lives if self.game else (self.options.rules.starting_lives,) * len(self.seats)

    @property
    def winners(self) -> tuple[int, ...]:
        return (self.game and self.game.winners) or ()

    def seat_of(self, player: str | None) -> int | None:
        """The seat that a player holds, knocked out or not, unless they gave it up."""
        mine = (n for n, seat in enumerate(self.seats) if seat.player == player and not seat.left)
        return next(mine, None) if player else None

    def is_booked(self, player: str | None) -> bool:
        return any(seat.player == player for seat in self.booked)

    def staying(self) -> list[Seat]:
        """Everyone whom the table concerns, latecomers included."""
        return [seat for seat in (*self.seats, *self.booked) if not seat.left]

    def players(self) -> list[str]:
        return [seat.player for seat in self.staying() if seat.player]

    def live_humans(self) -> list[int]:
        lives = self.lives
        return [n for n, seat in enumerate(self.seats) if seat.player and lives[n]]

    def present_humans(self) -> list[int]:
        return [n for n in self.live_humans() if not self.seats[n].away]

    def waits_for(self, player: str) -> bool:
        return self.turn is not None and not self.paused and self.seats[self.turn.seat].player == player
