"""A round of Mia as a ladder of small games.

Rolling throws the old dice away, so once a player accepts a claim nothing earlier matters except that claim.
Each standing claim is therefore one *rung*: the roller sees a rank and makes an *offer*, and the next player
calls it or accepts it and steps onto its rung. Ranks are handled by height, 0 for the lowest.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from engine.events import Claimed
from engine.mia import MIA, RANKS, MiaRules, chance_of
from engine.moves import Blind, Claim

OPENING = 0
"""The rung with no standing claim. A standing claim of height h is rung h + 1."""
MIA_RUNG = len(RANKS)
"""Accepting Mia means rolling for it in the open, so this rung has no offers."""
ROLLING_FOR_MIA = -(1 - chance_of(MIA)) / (1 + chance_of(MIA))
"""That rung's worth in lives. The roller loses one, or rolls 21 and leaves the rival in the same spot."""

_OPTIONS_THAT_MATTER = ("atleast", "higher", "noblind", "lille")


class Offer(NamedTuple):
    move: Claim | Blind
    leads_to: int
    cost: int
    truth: tuple[float, ...]
    """For each height that the roller may hold, the chance that a call finds the offer true."""


class Ladder:
    def __init__(self, name: str) -> None:
        self.name = name
        self.rules = MiaRules(**{option: True for option in _OPTIONS_THAT_MATTER if option in name.split()})
        self.chances = tuple(map(chance_of, self.rules.ranks))
        self.offers = [self._offers_after(standing) for standing in (None, *self.rules.ranks[:-1])]
        """For each rung: the spoken claims, low to high, then the blind one if it is allowed."""

    def rung(self, claims: Sequence[Claimed]) -> int:
        return self.rules.height(claims[-1].rank) + 1 if claims else OPENING

    def locate(self, claims: Sequence[Claimed]) -> tuple[int, int]:
        """The rung on which the last claim was made, and its place among that rung's offers."""
        rung = self.rung(claims[:-1])
        offers = self.offers[rung]
        return rung, len(offers) - 1 if claims[-1].blind else self.rung(claims) - offers[0].leads_to

    def reach(self, rung: int) -> float:
        """The chance that a fresh roll is at least the claim standing on this rung."""
        return sum(self.chances[max(rung - 1, 0) :])

    def _offers_after(self, standing: int | None) -> list[Offer]:
        rules, offers = self.rules, []
        for rank in rules.claims_after(standing):
            claim = Claimed(0, rank)
            truth = tuple(float(rules.is_true(claim, held)) for held in rules.ranks)
            offers.append(Offer(Claim(rank), self.rung([claim]), 2 if rank == MIA else 1, truth))
        if standing is not None and not rules.noblind:
            lowest = offers[0]
            offers.append(lowest._replace(move=Blind(), truth=(self.reach(lowest.leads_to),) * len(RANKS)))
        return offers


_ladder_named = cache(Ladder)


@cache
def ladder_for(rules: MiaRules) -> Ladder:
    return _ladder_named(" ".join(word for word in _OPTIONS_THAT_MATTER if getattr(rules, word)) or "default")


def all_ladders() -> list[Ladder]:
    switches = product((False, True), repeat=len(_OPTIONS_THAT_MATTER))
    return [ladder_for(MiaRules(**dict(zip(_OPTIONS_THAT_MATTER, on, strict=True)))) for on in switches]
