"""Liar's Dice: a cup each, and rising bids on what all the cups hold."""

from bisect import bisect_right
from functools import cache, lru_cache
from itertools import count
from typing import ClassVar, Self

from msgspec import Struct
from msgspec.structs import replace

from engine.dice import FACES, Dice, Roller, chance_of_at_least
from engine.events import BidPlaced, CupsLifted
from engine.moves import Bid, Call, Claim, Illegal, Move
from engine.rules import BaseGame, BaseView, Events
from engine.seats import Lives, next_live


class LiarsRules(Struct, frozen=True, omit_defaults=True, tag_field="game", tag="liars"):
    name: ClassVar[str] = "liars"
    max_seats: ClassVar[int] = 8
    max_lives: ClassVar[int] = 6
    max_dice: ClassVar[int] = 6
    ends_with_first_out: ClassVar[bool] = False
    settable: ClassVar[tuple[str, ...]] = ("lives", "dice", "wild", "classic")

    lives: int = 2
    dice: int = 5
    wild: bool = False
    classic: bool = False
    """Ones are wild and the dice themselves are the lives, so `lives` and `wild` do not apply."""

    @property
    def starting_lives(self) -> int:
        return self.dice if self.classic else self.lives

    @property
    def one_cup_rule(self) -> str | None:
        return "classic" if self.classic else None

    @property
    def ones_are_wild(self) -> bool:
        return self.wild or self.classic

    def cup_sizes(self, lives: Lives) -> tuple[int, ...]:
        return lives if self.classic else tuple(self.dice if left else 0 for left in lives)

    def count(self, dice: Dice, face: int) -> int:
        return dice.count(face) + (dice.count(1) if self.ones_are_wild and face != 1 else 0)

    def chance_per_die(self, face: int) -> float:
        return 2 / 6 if self.ones_are_wild and face != 1 else 1 / 6

    def height(self, bid: Bid) -> tuple[int, int]:
        """A raise has a greater one than the bid before it."""
        return bid.quantity, bid.face

    def check_face(self, face: int, standing: Bid | None) -> Illegal | None:
        """Why no bid on that face may follow the standing one."""
        return None if face in FACES else Illegal.NO_SUCH_FACE

    def lowest_after(self, standing: Bid | None) -> tuple[Bid, ...]:
        """The lowest raise on each face that may be bid, low to high, were there dice enough."""
        return _lowest_after(self, standing)

    def for_claim(self, claim: BidPlaced) -> "LiarsRules":
        """The rules of the round in which it was made."""
        return self

    def count_for(self, claim: BidPlaced, cups: tuple[Dice, ...]) -> int:
        rules = self.for_claim(claim)
        return sum(rules.count(cup, claim.bid.face) for cup in cups)

    def start(self, seats: int, opener: int, roll: Roller) -> tuple["Liars", Events]:
        return Liars(rules=self, lives=(self.starting_lives,) * seats).deal(opener, roll)


@cache
def _lowest_after(rules: LiarsRules, standing: Bid | None) -> tuple[Bid, ...]:
    def lowest(face: int) -> Bid:
        bids = (Bid(quantity, face) for quantity in count(1))
        return next(bid for bid in bids if standing is None or rules.height(bid) > rules.height(standing))

    return tuple(sorted(map(lowest, _open_faces(rules, standing)), key=rules.height))


@cache
def _all_bids(rules: LiarsRules, dice_in_play: int, faces: tuple[int, ...]) -> list[Bid]:
    bids = (Bid(quantity, face) for quantity in range(1, dice_in_play + 1) for face in faces)
    return sorted(bids, key=rules.height)


@lru_cache(maxsize=4096)
def _bids_and_lowest_raise(rules: LiarsRules, dice: int, standing: Bid | None) -> tuple[list[Bid], int]:
    bids = _all_bids(rules, dice, _open_faces(rules, standing))
    return bids, bisect_right(bids, rules.height(standing), key=rules.height) if standing else 0


@lru_cache(maxsize=4096)
def _dice_in_play(rules: LiarsRules, lives: Lives) -> int:
    return sum(rules.cup_sizes(lives))


class LiarsView(BaseView, frozen=True, kw_only=True):
    takes_bids: ClassVar[bool] = True

    rules: LiarsRules
    """As they are in this round."""
    claims: tuple[BidPlaced, ...]

    @property
    def standing(self) -> Bid | None:
        return self.claims[-1].bid if self.claims else None

    @property
    def bids(self) -> tuple[Bid, ...]:
        return tuple(placed.bid for placed in self.claims)

    @property
    def dice_in_play(self) -> int:
        return _dice_in_play(self.rules, self.lives)

    def raises(self) -> list[Bid]:
        """Low to high."""
        bids, lowest = _bids_and_lowest_raise(self.rules, self.dice_in_play, self.standing)
        return bids[lowest:]

    def open_faces(self) -> tuple[int, ...]:
        """Those that the next bid may name, if its quantity is high enough."""
        return _open_faces(self.rules, self.standing)

    def lowest_raises(self) -> list[Bid]:
        """One for each face that can be bid, low to high."""
        dice = self.dice_in_play
        return [bid for bid in self.rules.lowest_after(self.standing) if bid.quantity <= dice]

    def check_bid(self, bid: Bid) -> Illegal | None:
        if illegal := self.rules.check_face(bid.face, self.standing):
            return illegal
        if not 1 <= bid.quantity <= self.dice_in_play:
            return Illegal.NO_SUCH_QUANTITY
        return Illegal.TOO_LOW if self.has_reached(bid) else None

    def legal_moves(self) -> list[Move]:
        if self.winners is not None:
            return []
        return [*self.raises(), Call()] if self.claims else [*self.raises()]

    def chance_true(self, bid: Bid) -> float:
        """The plain odds of a bid, given the viewer's own cup."""
        missing = bid.quantity - self.rules.count(self.dice, bid.face)
        unseen = self.dice_in_play - len(self.dice)
        return chance_of_at_least(missing, unseen, self.rules.chance_per_die(bid.face))

    def chance_exact(self, bid: Bid) -> float:
        """The plain odds that a bid is exactly right, given the viewer's own cup."""
        return self.chance_true(bid) - self.chance_true(Bid(bid.quantity + 1, bid.face))

    def bluff_size(self, move: Move) -> float | None:
        # Nobody knows the other cups, so a bluff is a bid that the bidder's own cup made unlikely.
        return max(0.0, 1 - 2 * self.chance_true(move)) if isinstance(move, Bid) else None

    def check_quantity(self, quantity: int) -> Illegal | None:
        if not 1 <= quantity <= self.dice_in_play:
            return Illegal.NO_SUCH_QUANTITY
        return None if any(bid.quantity == quantity for bid in self.raises()) else Illegal.TOO_LOW

    def can_be_claimed(self, claim: Claim | Bid) -> bool:
        return isinstance(claim, Bid) and 1 <= claim.quantity <= self.dice_in_play and claim.face in FACES

    def has_reached(self, claim: Claim | Bid) -> bool:
        if self.standing is None or not isinstance(claim, Bid):
            return False
        return self.rules.height(self.standing) >= self.rules.height(claim)


class Liars(BaseGame, frozen=True, kw_only=True, tag="liars"):
    rules: LiarsRules
    cups: tuple[Dice, ...] = ()
    claims: tuple[BidPlaced, ...] = ()

    def view(self, seat: int | None) -> LiarsView:
        return LiarsView(
            seat=seat,
            dice=self.cups[seat] if seat is not None and self.winners is None else (),
            lives=self.lives,
            round=self.round,
            turn=self.turn,
            winners=self.winners,
            rules=self.rules,
            claims=self.claims,
        )

    def all_dice(self) -> tuple[Dice, ...]:
        return self.cups

    def _dealt(self, roll: Roller) -> Self:
        cups = tuple(tuple(sorted(roll(size))) if size else () for size in self.rules.cup_sizes(self.lives))
        return replace(self, cups=cups, claims=())

    def _play(self, move: Move, roll: Roller) -> tuple[Self, Events] | Illegal:
        match move:
            case Bid():
                return self._bid(move)
            case Call():
                return self._call(roll)
        return Illegal.OTHER_GAME

    def _bid(self, bid: Bid) -> tuple[Self, Events] | Illegal:
        if illegal := self.view(None).check_bid(bid):
            return illegal
        placed = self._placed(bid)
        return replace(self, claims=(*self.claims, placed), turn=next_live(self.lives, self.turn)), (placed,)

    def _placed(self, bid: Bid) -> BidPlaced:
        return BidPlaced(self.turn, bid)

    def _call(self, roll: Roller) -> tuple[Self, Events] | Illegal:
        if not self.claims:
            return Illegal.NOTHING_TO_CALL
        claim = self.claims[-1]
        found = self.rules.count_for(claim, self.cups)
        loser = self.turn if found >= claim.bid.quantity else claim.seat
        return self._lose(loser, 1, CupsLifted(self.turn, claim, self.cups, found, loser), roll)


@lru_cache(maxsize=4096)
def _open_faces(rules: LiarsRules, standing: Bid | None) -> tuple[int, ...]:
    return tuple(face for face in FACES if rules.check_face(face, standing) is None)
