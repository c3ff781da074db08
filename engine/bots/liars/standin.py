"""The stand-in at Liar's Dice and Perudo: the solved strategy where there is one, and otherwise the odds."""

from random import Random

from msgspec.structs import replace

from engine.bots.liars import odds, solved
from engine.bots.liars.heads_up import heads_up
from engine.liars import LiarsView
from engine.moves import Move


def chances(view: LiarsView) -> solved.Chances:
    """How often it makes each move here."""
    if heads_up(view) is None:
        return odds.chances(view)
    # Beyond its table it remembers no more than within it, which keeps a best response computable.
    return solved.chances(view) or odds.chances(replace(view, claims=view.claims[-2:]))


def play(view: LiarsView, chance: Random) -> Move:
    moves = chances(view)
    return chance.choices(list(moves), list(moves.values()))[0]
