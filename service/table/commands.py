"""What a player can ask of a table."""

from typing import Literal

from msgspec import Struct

from engine.moves import Bid, Claim, Move


class Join(Struct, frozen=True):
    name: str = ""


class AddBot(Struct, frozen=True):
    level: Literal["easy", "hard"] = "easy"


class SetOptions(Struct, frozen=True):
    words: tuple[str, ...]


class Begin(Struct, frozen=True):
    pass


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


MoveCommand = Play | SayMyDice | HoldQuantity | BidFace
PlanCommand = PlanCall | PlanAuto | PlanOff
LobbyCommand = Join | AddBot | SetOptions | Begin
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
)
