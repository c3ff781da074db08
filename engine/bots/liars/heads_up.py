"""One round of bidding between two players, cut down to what the solved tables know of it."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations_with_replacement, product
from math import comb
from typing import NamedTuple

from engine.dice import FACES, Dice, chance_of_at_least
from engine.liars import LiarsRules, LiarsView
from engine.moves import Bid
from engine.perudo import PerudoRules
from engine.seats import live_seats

KINDS = {"plain": LiarsRules(), "wild": LiarsRules(classic=True), "perudo": PerudoRules()}

_MOST_DICE = 5
"""In a cup. Tables for six would double the size of them all."""
_LEAST_CHANCE = 0.002
"""The tables leave out bids that are less likely than this before anyone looks at their cup."""
_MEMORY = {2: 12, 3: 3, 4: 3}
"""By the dice in play, how many of the latest bids a table goes by: with two dice, all. Otherwise two."""

Recalled = tuple[int, ...]
"""The latest bids of a round, as places in `HeadsUp.bids`."""


class HeadsUp(NamedTuple):
    """A round as the player on turn has it."""

    rules: LiarsRules
    mine: int
    """The number of dice in that player's cup."""
    theirs: int

    @property
    def name(self) -> str:
        kind = next(kind for kind, rules in KINDS.items() if rules == self.rules)
        return f"{kind}-{self.mine}-{self.theirs}"

    @property
    def turned(self) -> "HeadsUp":
        """The same round as the other player has it."""
        return HeadsUp(self.rules, self.theirs, self.mine)

    @property
    def bids(self) -> tuple[Bid, ...]:
        """Those that the tables know, low to high."""
        return _likely_bids(self)

    def all_bids(self) -> list[Bid]:
        """Low to high."""
        quantities = range(1, self.mine + self.theirs + 1)
        return sorted((Bid(*each) for each in product(quantities, FACES)), key=self.rules.height)

    @property
    def memory(self) -> int:
        return _MEMORY.get(self.mine + self.theirs, 2)

    def recalled(self, bids: Sequence[Bid]) -> Recalled | None:
        """What the tables remember of these bids, or None if one of the latest is beyond them."""
        latest, known = bids[-self.memory :], self.bids
        return tuple(map(known.index, latest)) if all(bid in known for bid in latest) else None

    def row_of(self, recalled: Recalled) -> int:
        """Its number among all that can be recalled: by length, then in the combinatorial number system."""
        shorter = sum(comb(len(self.bids), length) for length in range(len(recalled)))
        return shorter + sum(comb(place, nth) for nth, place in enumerate(recalled, 1))

    @property
    def rows(self) -> int:
        return sum(comb(len(self.bids), length) for length in range(self.memory + 1))


def heads_up(view: LiarsView) -> HeadsUp | None:
    """The round in that view, or None if it has no table: with more than two players, or larger cups."""
    rules, rivals = view.rules, [seat for seat in live_seats(view.lives) if seat != view.turn]
    if len(rivals) != 1 or max(sizes := rules.cup_sizes(view.lives)) > _MOST_DICE:
        return None
    kind = "perudo" if isinstance(rules, PerudoRules) else "wild" if rules.ones_are_wild else "plain"
    return HeadsUp(KINDS[kind], sizes[view.turn], sizes[rivals[0]])


def all_rounds() -> Iterator[HeadsUp]:
    """Every round that has a table, each from the side of the larger cup."""
    for rules in KINDS.values():
        for theirs, mine in combinations_with_replacement(range(1, _MOST_DICE + 1), 2):
            # Cups differ only where dice are lives, and there ones are wild.
            if mine == theirs or rules.ones_are_wild:
                yield HeadsUp(rules, mine, theirs)


@cache
def cups_of(size: int) -> dict[Dice, int]:
    """Every cup of that size, sorted, with its place in a table."""
    return {cup: place for place, cup in enumerate(combinations_with_replacement(FACES, size))}


@cache
def _likely_bids(round_: HeadsUp) -> tuple[Bid, ...]:
    def chance(bid: Bid) -> float:
        each = round_.rules.chance_per_die(bid.face)
        return chance_of_at_least(bid.quantity, round_.mine + round_.theirs, each)

    return tuple(bid for bid in round_.all_bids() if chance(bid) >= _LEAST_CHANCE)
