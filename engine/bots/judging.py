"""What a move cost, judged from the mover's own view and so never by hidden dice."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from engine.bots.liars import odds, outcomes, standin
from engine.bots.liars.heads_up import heads_up
from engine.bots.mia import worths as mia_worths
from engine.games import View
from engine.liars import LiarsView
from engine.mia import MiaView
from engine.moves import Move
from engine.seats import live_seats

Basis = Literal["solved", "solved_for_two", "odds"]
"""The solved round; the one for two, at a larger table of Mia; or the odds, where there is no table."""

_LEAST_CHANCE = 0.001
"""A move that the stand-in makes more often than this is sound."""


class Judgement(NamedTuple):
    better: Move
    """The move itself if the stand-in makes it too, or else the one that the stand-in makes most often."""
    cost: float
    """How many more lives the move loses than that one, on average. 0 for a move that is as good."""
    basis: Basis


def judge(view: View, move: Move) -> Judgement:
    """Of a move that the seat on turn made with that view."""
    return _mia(view, move) if isinstance(view, MiaView) else _bidding(view, move)


def _stand_ins_choice(chances: Mapping[Move, float], move: Move) -> Move:
    return move if chances.get(move, 0) > _LEAST_CHANCE else max(chances, key=chances.__getitem__)


def _mia(view: MiaView, move: Move) -> Judgement:
    basis: Basis = "solved" if len(live_seats(view.lives)) == 2 else "solved_for_two"
    options = mia_worths.options(view)
    better = _stand_ins_choice({each: option.chance for each, option in options.items()}, move)
    # A claim that is not among the options was too low, under `norepeat`, and lost a life.
    worth = options[move].worth if move in options else -1
    # A worth is the rival's loss less one's own, so a life that changes sides is 2.
    return Judgement(better, max(0, options[better].worth - worth) / 2, basis)


def _bidding(view: LiarsView, move: Move) -> Judgement:
    basis: Basis = "solved" if heads_up(view) else "odds"
    better = _stand_ins_choice(standin.chances(view), move)
    if better == move:
        return Judgement(move, 0, basis)
    moves = (better, move)
    wins = outcomes.chances_to_win(view, moves) or {each: odds.worth(view, each) for each in moves}
    return Judgement(better, max(0, wins[better] - wins[move]), basis)
