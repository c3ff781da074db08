"""Perudo: classic Liar's Dice with bids on aces, calza and palifico rounds."""

from functools import cache
from typing import ClassVar, Self

from msgspec.structs import asdict, replace

from engine.dice import FACES, Roller
from engine.events import BidPlaced, CalzaCalled, GameEvent, Palifico, PalificoBid
from engine.liars import Liars, LiarsRules, LiarsView
from engine.moves import Bid, Calza, Illegal, Move
from engine.rules import Events
from engine.seats import after_gaining, live_seats

ACE = 1
_FEWEST_PLAYERS = 3
"""For calza, and for a palifico round."""


class PerudoRules(LiarsRules, frozen=True, tag="perudo"):
    name: ClassVar[str] = "perudo"
    max_seats: ClassVar[int] = 6
    settable: ClassVar[tuple[str, ...]] = ()

    classic: bool = True

    @property
    def one_cup_rule(self) -> str:
        return self.name

    def height(self, bid: Bid) -> tuple[int, int]:
        """Three aces come after all the bids of six dice, and before those of seven."""
        return (2 * bid.quantity, len(FACES) + 1) if bid.face == ACE else super().height(bid)

    def check_face(self, face: int, standing: Bid | None) -> Illegal | None:
        if face == ACE and standing is None:
            return Illegal.OPENED_ON_ACES
        return super().check_face(face, standing)

    def for_claim(self, claim: BidPlaced) -> "PerudoRules":
        return self.for_round(palifico=isinstance(claim, PalificoBid))

    def for_round(self, palifico: bool) -> "PerudoRules":
        return _as_kind(self, _PalificoRules if palifico else PerudoRules)

    def start(self, seats: int, opener: int, roll: Roller) -> tuple["Perudo", Events]:
        return Perudo(rules=self, lives=(self.starting_lives,) * seats).deal(opener, roll)


class _PalificoRules(PerudoRules, frozen=True):
    """In force for one round. They appear in views, and are never stored."""

    @property
    def ones_are_wild(self) -> bool:
        return False

    def height(self, bid: Bid) -> tuple[int, int]:
        return LiarsRules.height(self, bid)

    def check_face(self, face: int, standing: Bid | None) -> Illegal | None:
        if standing and face in FACES and face != standing.face:
            return Illegal.FACE_IS_FIXED
        return LiarsRules.check_face(self, face, standing)


@cache
def _as_kind(rules: PerudoRules, kind: type[PerudoRules]) -> PerudoRules:
    return kind(**asdict(rules))


class PerudoView(LiarsView, frozen=True, kw_only=True):
    palifico: bool

    def check_calza(self) -> Illegal | None:
        """Why the seat on turn may not say calza."""
        if self.palifico:
            return Illegal.CALZA_IN_PALIFICO
        if len(live_seats(self.lives)) < _FEWEST_PLAYERS:
            return Illegal.CALZA_WITH_TWO
        return None if self.claims else Illegal.NOTHING_TO_CALL

    def legal_moves(self) -> list[Move]:
        moves = super().legal_moves()
        return [*moves, Calza()] if moves and self.check_calza() is None else moves


class Perudo(Liars, frozen=True, kw_only=True, tag="perudo"):
    rules: PerudoRules
    claims: tuple[BidPlaced | PalificoBid, ...] = ()
    palifico: bool = False
    had_palifico: tuple[int, ...] = ()
    """The seats that have been down to one die, in that order."""

    def view(self, seat: int | None) -> PerudoView:
        view = replace(super().view(seat), rules=self.rules.for_round(self.palifico))
        return PerudoView(**asdict(view), palifico=self.palifico)

    def deal(self, opener: int, roll: Roller) -> tuple[Self, Events]:
        # A palifico round that is void because someone left is dealt again, if it is still due.
        has_players = len(live_seats(self.lives)) >= _FEWEST_PLAYERS
        palifico = self.palifico and has_players and self.lives[self.had_palifico[-1]] > 0
        game, dealt = Liars.deal(replace(self, palifico=palifico), opener, roll)
        return game, (Palifico(self.had_palifico[-1]), *dealt) if palifico else dealt

    def _play(self, move: Move, roll: Roller) -> tuple[Self, Events] | Illegal:
        return self._calza(roll) if isinstance(move, Calza) else super()._play(move, roll)

    def _placed(self, bid: Bid) -> BidPlaced:
        return PalificoBid(self.turn, bid) if self.palifico else super()._placed(bid)

    def _calza(self, roll: Roller) -> tuple[Self, Events] | Illegal:
        if illegal := self.view(None).check_calza():
            return illegal
        claim, caller = self.claims[-1], self.turn
        count = self.rules.count_for(claim, self.cups)
        if count != claim.bid.quantity:
            return self._lose(caller, 1, CalzaCalled(caller, claim, self.cups, count, caller, False), roll)
        regains = self.lives[caller] < self.rules.dice
        game, dealt = replace(self, lives=after_gaining(self.lives, caller, regains)).deal(caller, roll)
        return game, (CalzaCalled(caller, claim, self.cups, count, None, regains), *dealt)

    def _lose(self, loser: int, cost: int, cause: GameEvent, roll: Roller) -> tuple[Self, Events]:
        first_time = self.lives[loser] - cost == 1 and loser not in self.had_palifico
        had = (*self.had_palifico, loser) if first_time else self.had_palifico
        return Liars._lose(replace(self, palifico=first_time, had_palifico=had), loser, cost, cause, roll)
