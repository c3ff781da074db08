"""What a player can do, and why it may be refused."""

from enum import Enum, auto

from msgspec import Struct


class Roll(Struct, frozen=True):
    pass


class Claim(Struct, frozen=True):
    rank: int


class Blind(Struct, frozen=True):
    pass


class Bid(Struct, frozen=True, order=True, array_like=True):
    """Bids compare by quantity, then by face. `LiarsRules.height` ranks them for a game."""

    quantity: int
    face: int


class Call(Struct, frozen=True):
    pass


class Calza(Struct, frozen=True):
    """In Perudo: the standing bid is exactly right."""


Move = Roll | Claim | Blind | Bid | Call | Calza
Challenge = Call | Calza
"""The moves that lift the cups."""


class Illegal(Enum):
    GAME_OVER = auto()
    NOT_YOUR_TURN = auto()
    OTHER_GAME = auto()
    NOTHING_TO_CALL = auto()
    TOO_LOW = auto()
    # Mia
    NO_SUCH_RANK = auto()
    ROLL_FIRST = auto()
    ALREADY_ROLLED = auto()
    CALL_AFTER_ROLL = auto()
    OPENER_BLIND = auto()
    BLIND_IS_OFF = auto()
    MIA_WAS_SHOWN = auto()
    # Liar's Dice
    NO_SUCH_FACE = auto()
    NO_SUCH_QUANTITY = auto()
    # Perudo
    OPENED_ON_ACES = auto()
    FACE_IS_FIXED = auto()
    CALZA_IN_PALIFICO = auto()
    CALZA_WITH_TWO = auto()
