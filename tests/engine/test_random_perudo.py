"""Seeded random Perudo, held at every step to a second statement of its rules that shares no code."""

from collections import Counter
from math import ceil
from random import Random

from engine.dice import roller_from
from engine.events import Palifico
from engine.moves import Bid, Call, Calza
from engine.perudo import PerudoRules


class Umpire:
    def __init__(self, seats):
        self.dice, self.turn, self.bid, self.bidder = [5] * seats, 0, None, None
        self.palifico_for, self.had_one_die = None, set()

    @property
    def players(self):
        return [seat for seat, dice in enumerate(self.dice) if dice]

    def allows(self, quantity, face):
        if self.palifico_for is not None:
            return not self.bid or (face == self.bid.face and quantity > self.bid.quantity)
        if not self.bid:
            return face != 1
        if self.bid.face == 1:
            return quantity > self.bid.quantity if face == 1 else quantity >= 2 * self.bid.quantity + 1
        if face == 1:
            return quantity >= ceil(self.bid.quantity / 2)
        return quantity > self.bid.quantity or (quantity == self.bid.quantity and face > self.bid.face)

    def moves(self):
        bids = [
            Bid(n + 1, f + 1) for n in range(sum(self.dice)) for f in range(6) if self.allows(n + 1, f + 1)
        ]
        calza = [Calza()] if self.palifico_for is None and len(self.players) > 2 else []
        return [*bids, Call(), *calza] if self.bid else bids

    def count(self, cups):
        faces = {self.bid.face, 1} if self.palifico_for is None else {self.bid.face}
        return sum(die in faces for cup in cups for die in cup)

    def play(self, move, cups):
        if isinstance(move, Bid):
            self.bid, self.bidder = move, self.turn
            self.pass_to(self.turn + 1)
        elif move == Call():
            self.lose_a_die(self.bidder if self.count(cups) < self.bid.quantity else self.turn)
        elif self.count(cups) == self.bid.quantity:
            self.dice[self.turn], self.bid = min(5, self.dice[self.turn] + 1), None
        else:
            self.lose_a_die(self.turn)

    def lose_a_die(self, seat):
        self.dice[seat] -= 1
        self.bid = self.palifico_for = None
        if self.dice[seat] == 1 and seat not in self.had_one_die and len(self.players) > 2:
            self.had_one_die.add(seat)
            self.palifico_for = seat
        self.pass_to(seat)

    def leave(self, seat):
        self.dice[seat], self.bid = 0, None
        if seat == self.palifico_for or len(self.players) < 3:
            self.palifico_for = None
        self.pass_to(self.turn)

    def pass_to(self, seat):
        self.turn = next((each for each in self.players if each >= seat), self.players[0])


def random_step(game, umpire, chance):
    roll, luck, moves = roller_from(chance), chance.random(), umpire.moves()
    if luck < 0.01:
        umpire.leave(seat := chance.choice(umpire.players))
        return game.leave(seat, roll)
    if luck < 0.03:
        umpire.lose_a_die(umpire.turn)
        return game.penalise(roll)
    if Calza() in moves and umpire.count(game.cups) == umpire.bid.quantity:
        move = Calza()  # Chance alone would seldom win a die back.
    else:
        move = chance.choice(chance.choice([moves, moves[:8], moves[:8], moves[-2:]]))
    umpire.play(move, game.cups)
    return game.play(game.turn, move, roll)


def test_the_engine_agrees_with_a_second_statement_of_the_rules():
    chance, seen = Random(1), Counter()
    for seats in (2, 3, 4, 5, 6) * 8:
        game, umpire = PerudoRules().start(seats, 0, roller_from(chance))[0], Umpire(seats)
        while len(umpire.players) > 1:
            view = game.view(game.turn)
            assert (game.turn, view.palifico) == (umpire.turn, umpire.palifico_for is not None)
            assert list(game.lives) == list(map(len, game.cups)) == umpire.dice
            moves = umpire.moves()
            assert Counter(view.legal_moves()) == Counter(moves)
            lowest = {bid.face: bid for bid in reversed(moves) if isinstance(bid, Bid)}
            assert set(view.lowest_raises()) == set(lowest.values())
            before, had_one_die = game, set(umpire.had_one_die)
            game, events = random_step(game, umpire, chance)
            announced = [event.seat for event in events if isinstance(event, Palifico)]
            assert announced == ([] if umpire.bid or umpire.palifico_for is None else [umpire.palifico_for])
            seen["palifico"] += bool(announced)
            seen["a die regained"] += sum(game.lives) > sum(before.lives)
            seen["one die again"] += any(before.lives[n] > game.lives[n] == 1 for n in had_one_die)
        assert game.winners == tuple(umpire.players)
    assert min(seen.values()) >= 3, seen
