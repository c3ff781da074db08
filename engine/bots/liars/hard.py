"""`hard` at Liar's Dice: infer each rival's cup from their bids, then weigh the risk of each move.

Against one rival it starts from the solved strategy, and leans towards those weights as its notes on them
grow.
"""

from collections.abc import Iterable
from functools import reduce
from itertools import accumulate, islice
from random import Random

from engine.bots.liars import solved, styles
from engine.bots.liars.choices import nearest_bids, worth_of_calza
from engine.bots.liars.styles import BIDDING_STYLES, CALLING_PRIORS
from engine.bots.notes import Notes, belief, learnt, updated
from engine.bots.weights import dot, normalised, pick
from engine.dice import FACES, chance_of_at_least
from engine.events import CalzaCalled, CupsLifted, GameEvent
from engine.liars import LiarsView
from engine.moves import Bid, Call, Calza, Move
from engine.seats import live_seats, next_live

Spread = list[float]
"""The chance of each count of one face, from 0 up."""

_TEMPERATURE = 0.04
"""Moves this close in value are mixed, so a bid that is nearly as safe as the best one serves as a bluff."""
_NATS_TO_BE_SURE = 0.5
"""How much must be `learnt` about a rival before the solved strategy no longer guides the choice."""
_LEAST_TRUST = 0.01
_BIDS_READ = 6
"""Only a rival's latest bids are read, which bounds the time for a move in a long round."""
_BIDS_AHEAD = 18
_LEAST_ODDS_OF_A_JUMP = 0.3
# What it is worth when a bid of mine is raised instead of called. Both figures were tuned by play.
_RAISED_BY_LAST_RIVAL = 0.6
_COST_OF_COMING_BACK = 0.4
_BLUFFING_TURNS = 0.5
_WORTH_OF_MISLEADING = 0.4
"""On that share of turns, a bid on a face that I lack gains this if raised, divided among the rivals."""
_CHANGE_OF_STYLE = 0.25
"""The chance that a rival does not bid in this round as in the earlier ones."""


def learn(notes: Notes, before: LiarsView, event: GameEvent) -> Notes:
    """Once the cups are lifted, each bid and each answer to one can be judged by the dice behind it."""
    if not isinstance(event, CupsLifted | CalzaCalled):
        return notes
    bidding, calling = notes.claiming, notes.calling
    answerers = [*(placed.seat for placed in before.claims[1:]), event.caller]
    for index, (placed, answerer) in enumerate(zip(before.claims, answerers, strict=True)):
        situation = styles.situation(before, index)
        if len(situation.order) > 1:  # A face that was forced shows no style.
            counts = styles.counts_of(event.cups[placed.seat], before.rules.ones_are_wild)
            chances = styles.chances_of_bid(situation, counts)
            bidding = updated(bidding, placed.seat, [dot(style, chances) for style in BIDDING_STYLES])
        held = before.rules.count(event.cups[answerer], placed.bid.face)
        rates = styles.call_rates(_plain_odds(before, placed.bid, held, len(event.cups[answerer])))
        called = placed == event.claim and isinstance(event, CupsLifted)
        calling = updated(calling, answerer, rates if called else [1 - rate for rate in rates])
    return Notes(bidding, calling)


def play(view: LiarsView, notes: Notes, chance: Random) -> Move:
    sound = solved.chances(view)
    trust = _trust(notes, next_live(view.lives, view.turn)) if sound else 1
    if trust < _LEAST_TRUST:
        return chance.choices(list(sound), list(sound.values()))[0]
    values = _values(view, notes, bluffing=chance.random() < _BLUFFING_TURNS, also=sound)
    leanings = [(1 - trust) * sound.get(move, 0) + trust**3 / len(values) for move in values]
    return list(values)[pick(list(values.values()), _TEMPERATURE / trust, chance, leanings)]


def _trust(notes: Notes, rival: int) -> float:
    """In its own reading of the rival: 0 with no notes, and 1 once their habits are plain."""
    known = learnt(notes.claiming, rival, BIDDING_STYLES.values())
    return min(1, (known + learnt(notes.calling, rival, CALLING_PRIORS)) / _NATS_TO_BE_SURE)


def _values(view: LiarsView, notes: Notes, bluffing: bool, also: Iterable[Move]) -> dict[Move, float]:
    """Of the moves that are worth a thought, and of the bids among `also`."""
    reading = _Reading(view, notes)
    nearest = nearest_bids(view)
    least = {bid.face: bid.quantity for bid in nearest}
    ahead = islice((bid for bid in view.raises() if bid.quantity >= least[bid.face]), _BIDS_AHEAD)
    values: dict[Move, float] = {
        bid: reading.value_of_bid(bid, bluffing)
        for bid in ahead
        if reading.truth(bid) > (0 if bid in nearest else _LEAST_ODDS_OF_A_JUMP)
    }
    values |= {bid: reading.value_of_bid(bid, bluffing) for bid in also if isinstance(bid, Bid)}
    if standing := view.standing:
        truth = reading.truth(standing)
        if not values or view.chance_true(standing) < 1:
            values[Call()] = 1 - 2 * truth
        if (worth := worth_of_calza(view)) and view.chance_exact(standing) > 0:
            exact = truth - reading.truth(Bid(standing.quantity + 1, standing.face))
            values[Calza()] = 2 * exact * worth - 1
    return values


class _Reading:
    """The table as the seat on turn infers it. A round is worth -1 if that seat loses it, else +1."""

    def __init__(self, view: LiarsView, notes: Notes) -> None:
        self.view = view
        follower = next_live(view.lives, view.turn)
        self.calling = belief(notes.calling, follower, CALLING_PRIORS)
        # The follower's cup is kept apart, as it decides both whether a bid is true and whether it is called.
        self.follower = _spreads(view, notes, follower)
        others = [seat for seat in live_seats(view.lives) if seat not in (view.turn, follower)]
        self.rivals = 1 + len(others)
        spreads = [_spreads(view, notes, seat) for seat in others]
        pooled = (reduce(_added, (cup[face - 1] for cup in spreads), [1.0]) for face in FACES)
        self.others_at_least = [list(accumulate(reversed(spread)))[::-1] for spread in pooled]

    def truth(self, bid: Bid) -> float:
        return dot(self.follower[bid.face - 1], self._truth_by_followers_count(bid))

    def value_of_bid(self, bid: Bid, bluffing: bool) -> float:
        misleads = bluffing and not self.view.rules.count(self.view.dice, bid.face)
        bonus = _WORTH_OF_MISLEADING / self.rivals if misleads else 0
        value, spread = 0.0, self.follower[bid.face - 1]
        for held, truth in enumerate(self._truth_by_followers_count(bid)):
            odds = _plain_odds(self.view, bid, held, len(spread) - 1)
            called = dot(self.calling, styles.call_rates(odds))
            # The safer a bid looks, the likelier the bidding is to come round again.
            raised = _RAISED_BY_LAST_RIVAL if self.rivals == 1 else 1 - _COST_OF_COMING_BACK * odds
            value += spread[held] * (called * (2 * truth - 1) + (1 - called) * (raised + bonus))
        return value

    def _truth_by_followers_count(self, bid: Bid) -> list[float]:
        missing = bid.quantity - self.view.rules.count(self.view.dice, bid.face)
        at_least = self.others_at_least[bid.face - 1]
        needs = (max(0, missing - held) for held in range(len(self.follower[bid.face - 1])))
        return [at_least[need] if need < len(at_least) else 0.0 for need in needs]


def _plain_odds(view: LiarsView, bid: Bid, held: int, cup_size: int) -> float:
    """Of a bid, to someone whose cup holds `held` of its face."""
    unseen = view.dice_in_play - cup_size
    return chance_of_at_least(bid.quantity - held, unseen, view.rules.chance_per_die(bid.face))


def _spreads(view: LiarsView, notes: Notes, seat: int) -> list[Spread]:
    """For each face, what the seat's cup holds, given its bids in this round."""
    size = view.rules.cup_sizes(view.lives)[seat]
    cups = styles.all_cups(size, view.rules.ones_are_wild)
    priors = BIDDING_STYLES.values()
    beliefs = zip(belief(notes.claiming, seat, priors), priors, strict=True)
    style = [(1 - _CHANGE_OF_STYLE) * so_far + _CHANGE_OF_STYLE * prior for so_far, prior in beliefs]
    safest, strongest, whim, decoy, following = (
        dot(style, each) for each in zip(*BIDDING_STYLES, strict=True)
    )
    weights = cups.chances
    for index in [index for index, placed in enumerate(view.claims) if placed.seat == seat][-_BIDS_READ:]:
        chances = styles.chances_by_cup(styles.situation(view, index), size)
        # Written out, not `dot`: this loop is most of the time for a move at a full table.
        weights = [
            weight * (safest * a + strongest * b + whim * c + decoy * d + following * e)
            for weight, (a, b, c, d, e) in zip(weights, chances, strict=True)
        ]
    return [normalised([sum(map(weights.__getitem__, rows)) for rows in face]) for face in cups.holding]


def _added(left: Spread, right: Spread) -> Spread:
    total = [0.0] * (len(left) + len(right) - 1)
    for count, chance in enumerate(right):
        for both, other in enumerate(left, count):
            total[both] += chance * other
    return total
