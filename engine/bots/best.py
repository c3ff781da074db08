"""The arena's strongest rival: it knows the solved strategy for two, and plays the best response to it."""

from random import Random

from engine.bots.mia import worths
from engine.games import View
from engine.mia import MiaView
from engine.moves import Move


def best(view: View, chance: Random) -> Move:
    from engine.bots.liars import best_response  # It loads numpy, which the other players do without.

    if isinstance(view, MiaView):
        options = worths.options(view)
        return max(options, key=lambda move: options[move].worth)
    return best_response.play(view, chance)
