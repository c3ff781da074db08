"""Loaded dice for example games, and every combination of house rules."""

from itertools import product

from msgspec.structs import asdict, replace

from engine.liars import LiarsRules
from engine.mia import MiaRules
from engine.moves import Illegal
from engine.perudo import PerudoRules


def _combinations(rules):
    switches = [name for name in rules.__struct_fields__ if isinstance(getattr(rules(), name), bool)]
    return [dict(zip(switches, on, strict=True)) for on in product((False, True), repeat=len(switches))]


ALL_RULES = [
    *(MiaRules(lives=1 + index % 3, **on) for index, on in enumerate(_combinations(MiaRules))),
    *(
        LiarsRules(lives=lives, dice=dice, **on)
        for on in _combinations(LiarsRules)
        for lives, dice in ((3, 1), (2, 2), (2, 5), (1, 6))
    ),
    PerudoRules(),
]


def rules_id(rules):
    words = (name if value is True else f"{name}={value}" for name, value in asdict(rules).items() if value)
    return "-".join([rules.name, *words])


class Example:
    """A game that seat 0 opens. Each roll is written as digits, in order; when they run out, dice show 3."""

    def __init__(self, rules, *rolls, seats=3):
        self.rolls = list(rolls)
        self.game, self.events = rules.start(seats, 0, self.roll)

    def roll(self, count):
        dice = tuple(map(int, str(self.rolls.pop(0)))) if self.rolls else (3,) * count
        assert len(dice) == count
        return dice

    def dealt_with(self, *rolls, **fields):
        """Begin again from a later state of the game, such as with fewer lives."""
        self.rolls = list(rolls)
        self.game, self.events = replace(self.game, round=0, **fields).deal(0, self.roll)
        return self

    def play(self, *moves):
        for move in moves:
            step = self.game.play(self.game.turn, move, self.roll)
            assert not isinstance(step, Illegal), (move, step)
            self.game, self.events = step
        return self

    def refusal(self, move):
        return self.game.play(self.game.turn, move, self.roll)

    def leave(self, seat):
        self.game, self.events = self.game.leave(seat, self.roll)
        return self

    def penalise(self):
        self.game, self.events = self.game.penalise(self.roll)
        return self

    def legal_moves(self):
        return self.game.view(None).legal_moves()
