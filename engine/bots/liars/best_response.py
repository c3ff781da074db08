"""A rival who knows the stand-in's strategy for two, and looks for the play that beats it most often.

It follows each line of play with the chance of each cup that the stand-in may hold there. Searching every
line is exact, and feasible with up to two dice each. With more it is a local best response: it looks a few
raises ahead, and then calls. Nothing imports this module during play, as it loads numpy.
"""

from functools import cache
from random import Random

import numpy as np
from msgspec.structs import replace

from engine.bots.liars import solved, standin
from engine.bots.liars.deals import Floats, chances_of_cups, worth_of_calling
from engine.bots.liars.heads_up import HeadsUp, cups_of, heads_up
from engine.dice import Dice
from engine.events import BidPlaced
from engine.liars import LiarsView
from engine.moves import Bid, Call, Move

MOST_DICE_FOR_EXACT = 4
_RAISES_TRIED = 8
_LEAST_SHARE = 0.002
"""Of the chance at the start of a local search. A line that is rarer than this ends in a call."""

Line = tuple[int, ...]
"""The bids so far, as places among all that can be made."""


class BestResponse:
    """Against the stand-in that has `round_` on its turn. Worths are by the responder's cup."""

    def __init__(self, round_: HeadsUp) -> None:
        self.round = round_
        self.exact = round_.mine + round_.theirs <= MOST_DICE_FOR_EXACT
        self.bids = round_.all_bids()
        self.calling = worth_of_calling(round_, self.bids).astype(np.float32)
        self._replies: dict[Line, Floats] = {}
        self._searched: dict[Line, dict[Move, Floats]] = {}

    def share_of_rounds(self) -> float:
        """That it wins, when each opens half of them."""
        cups, own_cups = chances_of_cups(self.round.mine), chances_of_cups(self.round.theirs)
        opening = np.max(list(self._worths((), cups, _LEAST_SHARE).values()), axis=0)
        return float(0.5 + (opening + self._after_own_bid((), cups, _LEAST_SHARE)) @ own_cups / 4)

    def move(self, view: LiarsView) -> Move:
        line = tuple(map(self.bids.index, view.bids))
        if line not in self._searched:
            self._searched[line] = self._worths(line, self._cups_after(line), 10 * _LEAST_SHARE)
        worths, own = self._searched[line], cups_of(self.round.theirs)[view.dice]
        return max(worths, key=lambda move: float(worths[move][own]))

    def _cups_after(self, line: Line) -> Floats:
        """The chance of each of the stand-in's cups, if the last bid of the line is its own."""
        cups = chances_of_cups(self.round.mine)
        for nth in range(len(line) - 1, -1, -2):
            # The floor is for a player who is not the stand-in, and bids what it never would.
            cups *= self._reply(line[:nth])[:, line[nth] + 1] + 1e-6
            cups /= cups.sum()
        return cups

    def _worths(self, line: Line, cups: Floats, least: float) -> dict[Move, Floats]:
        """Of each move that the responder tries after that line."""
        worths: dict[Move, Floats] = {Call(): cups @ self.calling[line[-1]]} if line else {}
        if line and not self.exact and cups.sum() < least:
            return worths
        standing = self.bids[line[-1]] if line else None
        raises = range(line[-1] + 1 if line else 0, len(self.bids))
        for place in raises if self.exact or not line else raises[:_RAISES_TRIED]:
            if not self.round.rules.check_face(self.bids[place].face, standing):
                worths[self.bids[place]] = self._after_own_bid((*line, place), cups, least)
        return worths

    def _after_own_bid(self, line: Line, cups: Floats, least: float) -> Floats:
        replies = self._reply(line) * cups[:, None]
        worth: Floats = -replies[:, 0] @ self.calling[line[-1] if line else 0]
        for place in np.flatnonzero(replies[:, 1:].any(axis=0)).tolist():
            worth += np.max(list(self._worths((*line, place), replies[:, place + 1], least).values()), axis=0)
        return worth

    def _reply(self, line: Line) -> Floats:
        """By the stand-in's cup, the chance that it calls and then that of each bid."""
        line = line[-self.round.memory :]
        if line not in self._replies:
            bids, cups = tuple(self.bids[place] for place in line), cups_of(self.round.mine)
            columns = {move: column for column, move in enumerate((Call(), *self.bids))}
            reply = self._replies[line] = np.zeros((len(cups), len(columns)), np.float32)
            for cup, chances in zip(cups, solved.chances_by_cup(self.round, bids, cups), strict=True):
                for move, chance in (chances or standin.chances(self._view(cup, bids))).items():
                    reply[cups[cup], columns[move]] = chance
        return self._replies[line]

    def _view(self, cup: Dice, bids: tuple[Bid, ...]) -> LiarsView:
        """The stand-in's, in seat 0."""
        rules, mine, theirs = self.round
        game, _ = replace(rules, dice=mine).start(2, 0, lambda size: cup)
        claims = tuple(BidPlaced((len(bids) - nth) % 2, bid) for nth, bid in enumerate(bids))
        return replace(game, lives=(mine, theirs), claims=claims).view(0)


_against = cache(BestResponse)


def play(view: LiarsView, chance: Random) -> Move:
    """Where there is no table to respond to, it plays as the stand-in."""
    round_ = heads_up(view)
    return _against(round_.turned).move(view) if round_ else standin.play(view, chance)
