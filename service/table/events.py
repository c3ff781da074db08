"""What the referee reports. `News` is public and is stored; the rest lives only until it is told."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Literal

from msgspec import Struct

import engine.events
from engine.dice import Dice
from engine.events import AnyClaim, Dealt, Event, GameEvent, OpenRoll
from engine.moves import Illegal
from service.table.options import BadOption

Ending = Literal["played", "abandoned", "expired", "closed", "unattended"]


class TimedOut(Event, frozen=True):
    seat: int


class WentAway(Event, frozen=True):
    seat: int


class CameBack(Event, frozen=True):
    seat: int


class OutOfReach(Event, frozen=True):
    seat: int


class NoticeHeld(Event, frozen=True):
    """A turn's notice has waited for an hour, and so has its clock."""

    seat: int
    is_capped: bool


class Forced(Event, frozen=True):
    """The seat has only one legal move, which is made for it."""

    seat: int
    move: str
    """Its kind, such as `roll`."""


class Restored(Event, frozen=True):
    at: float


class Paused(Event, frozen=True):
    seat: int | None
    """None when the group was lost."""


class Resumed(Event, frozen=True):
    seat: int | None
    """None when the pause ran out."""


class FellAsleep(Event, frozen=True):
    pass


class Voted(Event, frozen=True):
    seat: int
    target: int | None
    """The seat to remove, or None to abandon the game."""


class VoteFailed(Event, frozen=True):
    target: int | None


class Kicked(Event, frozen=True):
    seat: int


class LastRound(Event, frozen=True):
    pass


class OutOfTime(Event, frozen=True):
    """The last round of an `ends=` game is void."""


class AskedAgain(Event, frozen=True):
    seat: int
    claimant: int


class Repeated(Event, frozen=True):
    seat: int


News = (
    GameEvent
    | TimedOut
    | WentAway
    | CameBack
    | OutOfReach
    | NoticeHeld
    | Forced
    | Restored
    | Paused
    | Resumed
    | FellAsleep
    | Voted
    | VoteFailed
    | Kicked
    | LastRound
    | OutOfTime
    | AskedAgain
    | Repeated
)


class Seated(Struct, frozen=True):
    seat: int


class Unseated(Struct, frozen=True):
    """Someone left the lobby or the waiting list, or was removed from the lobby."""

    name: str
    player: str | None


class Redraw(Struct, frozen=True):
    """Something on the card changed that is no news, such as an option or a name."""

    fresh: bool = False
    """The card is buried or gone, so it must be posted anew."""


class Booked(Struct, frozen=True):
    pass


class TurnNotice(Struct, frozen=True):
    seat: int
    follows: bool = False
    """The player is dealing with their cups already, and needs no second ping."""
    is_planned: bool = False
    """A plan will move. Only what others see of the notice is sent, so that they cannot tell."""


class Nudge(Struct, frozen=True):
    seat: int
    last_call: bool
    poked_by: int | None = None


class StandInReport(Struct, frozen=True):
    seat: int
    moves: int
    lives_lost: int


class Finished(Struct, frozen=True):
    pass


class Gone(Struct, frozen=True):
    """The player has no place at the table any more. This and the next four come from `changes.py`."""

    player: str
    is_removed: bool


class OptionsChanged(Struct, frozen=True):
    seat: int


class EndedBy(Struct, frozen=True):
    seat: int
    by_vote: bool


class PlanEnded(Struct, frozen=True):
    """For that seat's player alone, as is `GotThrough`."""

    seat: int
    has_moved: bool


class GotThrough(Struct, frozen=True):
    """The seat's bluff was believed."""

    seat: int
    claim: AnyClaim


class Behind(Struct, frozen=True, tag=True, array_like=True):
    """The dice behind the claim before it. Like `Drawn`, it is for the history and never for the narrator."""

    dice: tuple[Dice, ...]


class Drawn(Struct, frozen=True, tag=True, array_like=True):
    dice: Dice


class Why(Enum):
    NOT_SEATED = auto()
    ALREADY_SEATED = auto()
    ALREADY_BOOKED = auto()
    TABLE_FULL = auto()
    TOO_FEW = auto()
    TOO_FAST_FOR_TEXTS = auto()
    NOT_BEGUN = auto()
    ALREADY_BEGUN = auto()
    FINISHED = auto()
    OUT = auto()
    PAUSED = auto()
    NOT_PAUSED = auto()
    ALREADY_AWAY = auto()
    NOT_AWAY = auto()
    OLD_BUTTON = auto()
    FOREIGN_BUTTON = auto()
    SENT_TOO_EARLY = auto()
    NOT_TOLD = auto()
    QUANTITY_FIRST = auto()
    BAD_PLAN = auto()
    KICK_WHOM = auto()
    NO_MAJORITY = auto()
    ALREADY_VOTED = auto()
    NOTHING_TO_REPEAT = auto()
    ALREADY_ASKED = auto()
    REPEATED_CALL = auto()
    NO_SUCH_VOTE = auto()
    NOT_YOUR_VOTE = auto()
    NOT_VOTED = auto()
    NOT_CHALLENGED = auto()
    ENOUGH_WORDS = auto()
    NOBODY_TO_POKE = auto()
    POKE_TOO_SOON = auto()
    POKE_ASLEEP = auto()
    POKE_CANNOT_RING = auto()
    ALREADY_POKED = auto()
    NOT_THE_ASKER = auto()


class Refused(Struct, frozen=True):
    why: Why | Illegal | BadOption


TableEvent = (
    News
    | Seated
    | Unseated
    | Redraw
    | Booked
    | TurnNotice
    | Nudge
    | StandInReport
    | Finished
    | Refused
    | Gone
    | OptionsChanged
    | EndedBy
    | PlanEnded
    | GotThrough
    | Behind
    | Drawn
)

Ping = TurnNotice | Nudge
PASSES_CUP_ON = AnyClaim | OpenRoll | Dealt


def ends_round(event: object) -> bool:
    return engine.events.ends_round(event) or isinstance(event, OutOfTime)


def news_in(events: Sequence[TableEvent]) -> list[News]:
    return [event for event in events if isinstance(event, Event)]


def pings_in(events: Sequence[TableEvent]) -> dict[int, Ping]:
    """By seat. Of two in one step, the later counts."""
    return {event.seat: event for event in events if isinstance(event, Ping)}


def refusal_in(events: Sequence[TableEvent]) -> Refused | None:
    for event in events:
        if type(event) is Refused:
            return event
    return None
