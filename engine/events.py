"""What happens in a game. Every event is public: it holds dice only once the table has seen them."""

from msgspec import Struct

from engine.dice import Dice
from engine.moves import Bid
from engine.seats import Lives, after_gaining, after_losing


class Event(Struct, frozen=True, tag=True, array_like=True, kw_only=True, omit_defaults=True):
    """Events are stored by class name and field position, with these last. A new field needs a migration."""

    cup: int = 0
    by_stand_in: bool = False
    """The move was made for its seat's absent owner."""


class Dealt(Event, frozen=True):
    round: int
    opener: int


class Rolled(Event, frozen=True):
    seat: int


class Claimed(Event, frozen=True):
    seat: int
    rank: int
    blind: bool = False


class BidPlaced(Event, frozen=True):
    seat: int
    bid: Bid


class PalificoBid(BidPlaced, frozen=True):
    """A bid for which aces were not wild. It is judged and retold after its round has gone."""


class CupLifted(Event, frozen=True):
    """A call in Mia."""

    caller: int
    claim: Claimed
    shown: int
    loser: int
    cost: int


class RolledForMia(Event, frozen=True):
    seat: int
    shown: int


class ClaimedTooLow(Event, frozen=True):
    """With `norepeat`, a claim under the standing one costs a life."""

    seat: int
    rank: int
    standing: int


class CupsLifted(Event, frozen=True):
    """A call in Liar's Dice or Perudo."""

    caller: int
    claim: BidPlaced | PalificoBid
    cups: tuple[Dice, ...]
    count: int
    loser: int


class CalzaCalled(Event, frozen=True):
    caller: int
    claim: BidPlaced
    cups: tuple[Dice, ...]
    count: int
    loser: int | None
    """The caller, or nobody if the bid was exactly right."""
    regained: bool
    """A caller who is right gets no die if their cup is full."""


class Palifico(Event, frozen=True):
    """The round that is dealt next is palifico, as this seat is down to one die."""

    seat: int


class Penalised(Event, frozen=True):
    seat: int


class Left(Event, frozen=True):
    seat: int


class Voided(Event, frozen=True):
    """These cups' rounds end with no loser, because of something that happened in another."""

    cups: tuple[int, ...]


class KnockedOut(Event, frozen=True):
    seat: int


class GameOver(Event, frozen=True):
    winners: tuple[int, ...]


GameEvent = (
    Dealt
    | Rolled
    | Claimed
    | BidPlaced
    | CupLifted
    | RolledForMia
    | ClaimedTooLow
    | CupsLifted
    | PalificoBid
    | CalzaCalled
    | Palifico
    | Penalised
    | Left
    | Voided
    | KnockedOut
    | GameOver
)
AnyClaim = Claimed | BidPlaced | PalificoBid
AnyDoubt = CupLifted | CupsLifted
AnyCall = AnyDoubt | CalzaCalled
OpenRoll = RolledForMia
ShowsDice = AnyCall | OpenRoll
MayCostLife = ShowsDice | ClaimedTooLow
_ENDS_ROUND = AnyCall | ClaimedTooLow | Penalised | Left


def ends_round(event: object) -> bool:
    if isinstance(event, RolledForMia):
        return event.shown != 21
    return isinstance(event, _ENDS_ROUND)


def lives_after(lives: Lives, event: object) -> Lives:
    """Every seat's lives after the event. Whoever leaves has none."""
    if isinstance(event, Left):
        return after_losing(lives, event.seat, lives[event.seat])
    change = life_change(event)
    return after_gaining(lives, *change) if change else lives


def life_change(event: object) -> tuple[int, int] | None:
    """The seat whose lives the event changes, and by how many. Leaving is not counted."""
    match event:
        case CupLifted(loser=seat, cost=cost):
            return seat, -cost
        case CupsLifted(loser=seat) | CalzaCalled(loser=int(seat)) | ClaimedTooLow(seat) | Penalised(seat):
            return seat, -1
        case RolledForMia(seat) if ends_round(event):
            return seat, -1
        case CalzaCalled(seat, regained=True):
            return seat, 1
    return None
