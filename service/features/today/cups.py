"""A cup of the daily bluff: a claim to match, a roll, and what was claimed. The ranks are Mia's."""

from random import Random

from msgspec import Struct

from engine.dice import roller_from
from engine.mia import MiaRules, rank_of

RULES = MiaRules()
TO_MATCH = (53, 54, 61, 62, 63)
"""A roll reaches these 22, 20, 18, 16 and 14 times in 36, so half of all claims can be true."""
NOBODY = ""
"""Who left a cup, once that player has been forgotten."""

Lie = tuple[int, bool]
"""A false claim from an earlier day, and whether a line of talk went with it."""


class Cup(Struct, omit_defaults=True):
    by: str
    """A player's id, or a regular's name."""
    to_match: int
    roll: int
    claim: int
    left_on: int = 0
    line: str = ""
    """A player's talk, or the template of a regular's."""
    past_lies: list[Lie] = []
    """Its claimant's latest when it was dealt. None of them is ever dealt again."""
    place: int = 0
    """Random. A hand is shown in this order."""
    is_taken: bool = False
    """It has been in someone's hand. Until then it waits for another day."""
    won: int = 0
    """The points that it has brought its claimant."""

    @property
    def is_true(self) -> bool:
        return self.roll == self.claim


def draw(chance: Random) -> tuple[int, int]:
    """A claim to match, and a roll."""
    return chance.choice(TO_MATCH), rank_of(roller_from(chance)(2))
