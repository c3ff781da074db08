"""Mia (Meyer): two dice under one cup, passed on with ever higher claims."""

from typing import ClassVar, Self

from msgspec import Struct
from msgspec.structs import replace

from engine.dice import Dice, Roller
from engine.events import Claimed, ClaimedTooLow, CupLifted, Rolled, RolledForMia
from engine.moves import Bid, Blind, Call, Claim, Illegal, Move, Roll
from engine.rules import BaseGame, BaseView, Events
from engine.seats import next_live

MIA = 21
RANKS = (31, 32, 41, 42, 43, 51, 52, 53, 54, 61, 62, 63, 64, 65, 11, 22, 33, 44, 55, 66, MIA)
_LILLE_RANKS = (*RANKS[1:-1], 31, MIA)


def rank_of(dice: Dice) -> int:
    return max(dice) * 10 + min(dice)


def chance_of(rank: int) -> float:
    return (1 if rank // 10 == rank % 10 else 2) / 36


class MiaRules(Struct, frozen=True, omit_defaults=True, tag_field="game", tag="mia"):
    name: ClassVar[str] = "mia"
    max_seats: ClassVar[int] = 12
    max_lives: ClassVar[int] = 12
    settable: ClassVar[tuple[str, ...]] = (
        "lives",
        "survivor",
        "atleast",
        "higher",
        "noblind",
        "lille",
        "norepeat",
    )
    """The fields that a table's players may choose."""

    lives: int = 6
    survivor: bool = False
    atleast: bool = False
    higher: bool = False
    noblind: bool = False
    lille: bool = False
    norepeat: bool = False

    @property
    def starting_lives(self) -> int:
        return self.lives

    @property
    def one_cup_rule(self) -> str | None:
        """The house rule in force, if any, that cannot be played with several cups."""
        return "norepeat" if self.norepeat else None

    @property
    def ends_with_first_out(self) -> bool:
        return not self.survivor

    @property
    def ranks(self) -> tuple[int, ...]:
        """Low to high."""
        return _LILLE_RANKS if self.lille else RANKS

    def height(self, rank: int) -> int:
        return self.ranks.index(rank)

    def claims_after(self, standing: int | None) -> tuple[int, ...]:
        """The ranks that may follow a claim, low to high. A blind claim stands for the first of them."""
        if standing is None:
            return self.ranks
        return self.ranks[self.height(standing) + self.higher :]

    def is_true(self, claim: Claimed, shown: int) -> bool:
        if claim.blind or self.atleast:
            return self.height(shown) >= self.height(claim.rank)
        return shown == claim.rank

    def start(self, seats: int, opener: int, roll: Roller) -> tuple["Mia", Events]:
        return Mia(rules=self, lives=(self.lives,) * seats).deal(opener, roll)


class MiaView(BaseView, frozen=True, kw_only=True):
    rules: MiaRules
    claims: tuple[Claimed, ...]
    rolled: bool
    """The seat on turn has seen its dice and owes a claim."""
    mia_shown: bool
    """Someone rolled 21 in the open, so there is nothing to doubt."""

    @property
    def standing(self) -> int | None:
        return self.claims[-1].rank if self.claims else None

    def legal_moves(self) -> list[Move]:
        if self.winners is not None:
            return []
        if not self.rolled:
            return [Roll()] if self.mia_shown else [Roll(), Call()]
        claims = map(Claim, self.rules.claims_after(self.standing))
        return [*claims, Blind()] if self.may_go_blind else [*claims]

    @property
    def may_go_blind(self) -> bool:
        return self.winners is None and self.rolled and bool(self.claims) and not self.rules.noblind

    def bluff_size(self, move: Move) -> float | None:
        if not isinstance(move, Claim) or move not in self.legal_moves():
            return None
        held = rank_of(self.dice)
        if self.rules.is_true(Claimed(self.turn, move.rank), held):
            return 0.0
        # To claim less than one holds is false too, but is the smallest of bluffs.
        return max(1, self.rules.height(move.rank) - self.rules.height(held)) / (len(RANKS) - 1)

    @property
    def hides_claims(self) -> bool:
        return self.rules.norepeat

    def honest_claim(self) -> Move | Illegal:
        return Claim(rank_of(self.dice)) if self.rolled else Illegal.ROLL_FIRST

    def can_be_claimed(self, claim: Claim | Bid) -> bool:
        return isinstance(claim, Claim) and claim.rank in RANKS

    def has_reached(self, claim: Claim | Bid) -> bool:
        if self.standing is None or not isinstance(claim, Claim):
            return False
        return self.rules.height(self.standing) >= self.rules.height(claim.rank)


class Mia(BaseGame, frozen=True, kw_only=True, tag="mia"):
    rules: MiaRules
    cup: Dice = ()
    seen_by: int | None = None
    """Who has looked under the cup: nobody, after a blind re-roll."""
    claims: tuple[Claimed, ...] = ()
    rolled: bool = False
    mia_shown: bool = False

    def view(self, seat: int | None) -> MiaView:
        may_look = seat is not None and seat == self.seen_by and self.winners is None
        return MiaView(
            seat=seat,
            dice=tuple(sorted(self.cup, reverse=True)) if may_look else (),
            lives=self.lives,
            round=self.round,
            turn=self.turn,
            winners=self.winners,
            rules=self.rules,
            claims=self.claims,
            rolled=self.rolled,
            mia_shown=self.mia_shown,
        )

    def all_dice(self) -> tuple[Dice, ...]:
        return (self.cup,)

    def _ends_with_first_out(self) -> bool:
        return self.rules.ends_with_first_out

    def _dealt(self, roll: Roller) -> Self:
        return replace(self, cup=roll(2), seen_by=self.turn, claims=(), rolled=True, mia_shown=False)

    def _play(self, move: Move, roll: Roller) -> tuple[Self, Events] | Illegal:
        match move:
            case Roll():
                return self._roll(roll)
            case Claim(rank):
                return self._claim(rank, roll)
            case Blind():
                return self._go_blind(roll)
            case Call():
                return self._call(roll)
        return Illegal.OTHER_GAME

    def _roll(self, roll: Roller) -> tuple[Self, Events] | Illegal:
        if self.rolled:
            return Illegal.ALREADY_ROLLED
        if self.claims[-1].rank != MIA:
            return replace(self, cup=roll(2), seen_by=self.turn, rolled=True), (Rolled(self.turn),)
        attempt = RolledForMia(self.turn, rank_of(roll(2)))
        if attempt.shown != MIA:
            return self._lose(self.turn, 1, attempt, roll)
        game = self._passed_on(Claimed(self.turn, MIA))
        return replace(game, cup=(), seen_by=None, mia_shown=True), (attempt,)

    def _claim(self, rank: int, roll: Roller) -> tuple[Self, Events] | Illegal:
        if rank not in RANKS:
            return Illegal.NO_SUCH_RANK
        if not self.rolled:
            return Illegal.ROLL_FIRST
        if self.claims and rank not in self.rules.claims_after(standing := self.claims[-1].rank):
            if self.rules.norepeat:
                return self._lose(self.turn, 1, ClaimedTooLow(self.turn, rank, standing), roll)
            return Illegal.TOO_LOW
        claim = Claimed(self.turn, rank)
        return self._passed_on(claim), (claim,)

    def _go_blind(self, roll: Roller) -> tuple[Self, Events] | Illegal:
        if self.rules.noblind:
            return Illegal.BLIND_IS_OFF
        if not self.claims:
            return Illegal.OPENER_BLIND
        if not self.rolled:
            return Illegal.ROLL_FIRST
        claim = Claimed(self.turn, self.rules.claims_after(self.claims[-1].rank)[0], blind=True)
        return replace(self._passed_on(claim), cup=roll(2), seen_by=None), (claim,)

    def _call(self, roll: Roller) -> tuple[Self, Events] | Illegal:
        if not self.claims:
            return Illegal.NOTHING_TO_CALL
        if self.rolled:
            return Illegal.CALL_AFTER_ROLL
        if self.mia_shown:
            return Illegal.MIA_WAS_SHOWN
        claim, shown = self.claims[-1], rank_of(self.cup)
        loser = self.turn if self.rules.is_true(claim, shown) else claim.seat
        cost = 2 if claim.rank == MIA else 1
        return self._lose(loser, cost, CupLifted(self.turn, claim, shown, loser, cost), roll)

    def _passed_on(self, claim: Claimed) -> Self:
        next_seat = next_live(self.lives, self.turn)
        return replace(self, claims=(*self.claims, claim), rolled=False, turn=next_seat)
