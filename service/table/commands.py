"""What the referee can be asked to do."""

from enum import Enum
from typing import Literal

from msgspec import Struct

from engine.moves import Bid, Claim, Move
from service.table.options import BadOption, CupCount, Options


class Join(Struct, frozen=True):
    name: str = ""


class AddBot(Struct, frozen=True):
    level: Literal["easy", "hard"] = "easy"


class UseOptions(Struct, frozen=True):
    options: Options | BadOption
    """What was wrong with them is said only to someone who may set them."""


class Begin(Struct, frozen=True):
    cups: CupCount | None = None
    """None plays the options as they are set."""


class Shake(Struct, frozen=True):
    """Mix a word into the dice."""

    word: str


class Play(Struct, frozen=True):
    move: Move


class SayMyDice(Struct, frozen=True):
    """Claim whatever I rolled. The button for it cannot name the rank, as everyone gets the same button."""


class HoldQuantity(Struct, frozen=True):
    """The first tap of a bid."""

    quantity: int


class BidFace(Struct, frozen=True):
    """The second tap of a bid."""

    face: int


class Listen(Struct, frozen=True):
    """With `norepeat`: hear the standing claim, once."""


class Again(Struct, frozen=True):
    """With `norepeat`: ask the claimant to repeat the claim or, as the claimant, repeat it."""


class PlanCall(Struct, frozen=True):
    """Call this claim or any higher."""

    threshold: Claim | Bid


class PlanAuto(Struct, frozen=True):
    pass


class PlanOff(Struct, frozen=True):
    pass


class Away(Struct, frozen=True):
    pass


class Back(Struct, frozen=True):
    pass


class Pause(Struct, frozen=True):
    pass


class Resume(Struct, frozen=True):
    pass


class Leave(Struct, frozen=True):
    pass


class Kick(Struct, frozen=True):
    target: str = ""
    """A name, or `#2` for the second seat."""


class Abandon(Struct, frozen=True):
    pass


class CastVote(Struct, frozen=True):
    choice: Literal["yes", "no", "withdraw"]
    about: int | None = None
    """The seat to remove, counted from 1; 0 for ending the game; None for the latest vote."""


class Poke(Struct, frozen=True):
    pass


class Signal(Enum):
    """Something that happened away from the table. The values are stored."""

    TICK = "tick"
    """Time has passed."""
    LOOK = "reached"
    """The player is looking at the table, so they are awake for their turn's notice."""
    REDRAW = "redraw"
    REPOST_CARD = "group_found"
    RENAMED = "renamed"
    FORGOTTEN = "forgotten"
    AWAY = "away"
    BACK = "back"
    """Like `AWAY`, said at another of the player's tables."""
    LEFT_GROUP = "leave"
    UNREACHED = "unreached"
    """A private message to the player did not arrive."""
    CUT_OFF = "cut_off"
    """No message can reach the player, in private or in a group."""
    RECONNECTED = "returned"
    NOTICES_MOVED = "notices_moved"
    """The player's notices go to another of their devices, as the last one did not reach them."""
    LINKED = "linked"
    """The player has been linked to another, whose id is the order's name."""
    GROUP_LOST = "group_lost"
    CLOSED_BY_HOST = "close"
    RESTORED = "restored"
    """The store has gone back to an earlier moment, by an import or by starting from an older file."""


MoveCommand = Play | SayMyDice | HoldQuantity | BidFace
PlanCommand = PlanCall | PlanAuto | PlanOff
LobbyCommand = Join | AddBot | UseOptions | Shake | Begin
TableCommand = (
    LobbyCommand
    | MoveCommand
    | PlanCommand
    | Listen
    | Again
    | Away
    | Back
    | Pause
    | Resume
    | Leave
    | Kick
    | Abandon
    | CastVote
    | Poke
)
