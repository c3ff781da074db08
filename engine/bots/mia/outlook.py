"""What the rest of a round of Mia is worth to the seat on turn, if each rival plays as believed.

Payoffs are in lives: one of mine costs 1, and one of a rival's earns 1 divided by the number of rivals.
"""

from itertools import accumulate
from typing import NamedTuple

from engine.bots.mia.ladder import MIA_RUNG, ladder_for
from engine.bots.mia.styles import CALLING_PRIORS, CLAIMING_PRIORS, forecasts
from engine.bots.notes import Notes, belief
from engine.bots.weights import dot
from engine.mia import MIA, MiaView, chance_of
from engine.moves import Blind
from engine.seats import live_seats, next_live

_MOST_SEATS_FOLLOWED = 3
"""At a larger table a round seldom comes back, so once passed on it counts as ending among the others."""
_PASSES = 3
"""An equal claim stays on its rung, so a rung's value depends on itself and is found by repetition."""


class _Turn(NamedTuple):
    """A seat's offers on one rung, with everything that does not depend on the rungs' values."""

    seat: int
    leads_to: list[int]
    called: list[float]
    """The chance of each being called. Empty when I am the one to answer."""
    made: list[float]
    """The chance of each being made. Empty when I am the one to offer."""
    if_true: list[float]
    """My payoff when each is called and found true."""
    if_false: list[float]
    if_called: list[float]
    """The two together, given how often a rival lies. Empty when I am the one to offer."""


class Outlook:
    def __init__(self, view: MiaView, notes: Notes) -> None:
        self.view, self.me, self.ladder = view, view.turn, ladder_for(view.rules)
        live = live_seats(view.lives)
        share = 1 / (len(live) - 1)
        self.after = {seat: next_live(view.lives, seat) for seat in live}
        self.claiming = {seat: belief(notes.claiming, seat, CLAIMING_PRIORS) for seat in live}
        self.calling = {seat: belief(notes.calling, seat, CALLING_PRIORS) for seat in live}
        self.losing = {
            seat: {cost: min(cost, view.lives[seat]) * (-1 if seat == self.me else share) for cost in (1, 2)}
            for seat in live
        }
        """My payoff when a seat loses one life, or two."""
        self.accepting = {seat: [share] * (MIA_RUNG + 1) for seat in live}
        """My payoff once a seat has accepted the claim of each rung."""
        self._value_rungs(live if len(live) <= _MOST_SEATS_FOLLOWED else [self.me])

    def offer_values(self, rung: int, held: int) -> list[float]:
        if_true, if_false = self._own_offers(self._turn(self.me, rung))
        truths = [offer.truth[held] for offer in self.ladder.offers[rung]]
        return [p * true + (1 - p) * false for p, true, false in zip(truths, if_true, if_false, strict=True)]

    def answer_values(self, rung: int, place: int) -> tuple[float, float]:
        """For calling the standing offer, and for accepting it."""
        turn = self._turn(self.view.claims[-1].seat, rung)
        return turn.if_called[place], self.accepting[self.me][turn.leads_to[place]]

    def _value_rungs(self, seats: list[int]) -> None:
        """From Mia down to the standing claim."""
        lucky = chance_of(MIA)
        for seat in seats * _PASSES:
            passed_on = self.accepting[self.after[seat]][MIA_RUNG]
            self.accepting[seat][MIA_RUNG] = (1 - lucky) * self.losing[seat][1] + lucky * passed_on
        # Three equal claims in a row are too rare to be worth repeating for.
        passes = _PASSES if len(seats) == 2 and not self.view.rules.higher else 1
        for rung in reversed(range(max(self.ladder.rung(self.view.claims), 1), MIA_RUNG)):
            for seat in seats:
                self.accepting[seat][rung] = self.accepting[seat][rung + 1]
            for turn in [self._turn(seat, rung) for seat in seats] * passes:
                value = self._own_roll(turn, rung) if turn.seat == self.me else self._rival_roll(turn)
                self.accepting[turn.seat][rung] = value

    def _turn(self, seat: int, rung: int) -> _Turn:
        offers, expected, answerer = self.ladder.offers[rung], forecasts(self.ladder, rung), self.after[seat]
        if_true = [self.losing[answerer][offer.cost] for offer in offers]
        if_false = [self.losing[seat][offer.cost] for offer in offers]
        called = (
            [] if answerer == self.me else [dot(self.calling[answerer], each.called) for each in expected]
        )
        made, if_called = [], []
        if seat != self.me:
            style = self.claiming[seat]
            for each, when_true, when_false in zip(expected, if_true, if_false, strict=True):
                true, false = dot(style, each.made_true), dot(style, each.made_false)
                made.append(true + false)
                if_called.append((true * when_true + false * when_false) / (true + false))
        return _Turn(seat, [offer.leads_to for offer in offers], called, made, if_true, if_false, if_called)

    def _answered(self, turn: _Turn, if_called: list[float]) -> list[float]:
        """My payoff for each offer, after the next seat has called or accepted it."""
        accepted = map(self.accepting[self.after[turn.seat]].__getitem__, turn.leads_to)
        if not turn.called:
            return list(map(max, if_called, accepted))
        answers = zip(turn.called, if_called, accepted, strict=True)
        return [p * calling + (1 - p) * accepting for p, calling, accepting in answers]

    def _rival_roll(self, turn: _Turn) -> float:
        return dot(turn.made, self._answered(turn, turn.if_called))

    def _own_offers(self, turn: _Turn) -> tuple[list[float], list[float]]:
        return self._answered(turn, turn.if_true), self._answered(turn, turn.if_false)

    def _own_roll(self, turn: _Turn, rung: int) -> float:
        """Any roll can lie or go blind; a high enough one may do better with the truth."""
        if_true, if_false = self._own_offers(turn)
        any_roll, last = max(if_false), self.ladder.offers[rung][-1]
        if isinstance(last.move, Blind):
            any_roll = max(any_roll, last.truth[0] * if_true.pop() + (1 - last.truth[0]) * if_false[-1])
        if self.view.rules.atleast:
            if_true = list(accumulate(if_true, max))
        gains = [value - any_roll if value > any_roll else 0.0 for value in if_true]
        return any_roll + dot(self.ladder.chances[-len(gains) :], gains)
