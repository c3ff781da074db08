"""A table played straight through the referee, with loaded dice."""

from random import Random

from engine.dice import FACES
from service.chat.parser.options import apply_options
from service.games import GAMES
from service.table import clocks
from service.table.commands import Begin, Join, Play, Signal
from service.table.opening import new_table
from service.table.referee import referee
from service.table.ruling import NoticeState, Order, World
from tests.support.rig import at


class FirstSeatOpens(Random):
    def randrange(self, *_):
        return 0


class Refereed:
    def __init__(self, options="mia", players=("tg:1", "tg:2", "tg:3"), group=None, quiet=None):
        game, *words = options.split()
        self.now, self.dice, self.outages, self.quiet = at("2027-01-12 12:00"), [], [], quiet or {}
        self.notices, self.is_delivering = {}, True
        self.players, self.chance = players, FirstSeatOpens(1)
        self.table = new_table("K7QM", "abcd", apply_options(GAMES[game].defaults, words), self.now, group)
        for player, name in zip(players, ("Anna", "Ben", "Cleo", "Dave", "Emil", "Fay"), strict=False):
            self.order(Order(Join(), player, name))

    def roll(self, count):
        return tuple(self.dice.pop(0) if self.dice else self.chance.choice(FACES) for _ in range(count))

    def order(self, order):
        world = World(self.now, self.roll, self.chance, self.quiet.get, self.outages, self.notices)
        self.table, events = referee(self.table, order, world)
        for turn in self.table.turns if self.is_delivering else ():
            if (
                turn.notice_queued is not None
                and self.notices.get(turn.number, NoticeState()).number < turn.notices
            ):
                self.notices[turn.number] = NoticeState(self.now, turn.notices, self.now)
        return events

    def send(self, seat, command, **details):
        return self.order(Order(command, self.players[seat], arrived=self.now, **details))

    def begin(self, *dice):
        self.dice = list(dice)
        return self.send(0, Begin())

    def play(self, seat, move, **details):
        return self.send(seat, Play(move), **details)

    def wait(self, seconds):
        self.now += seconds
        return self.order(Order(Signal.TICK))

    def run_for(self, seconds):
        """Unlike `wait`, this stops wherever the table's timer would fire."""
        end, events = self.now + seconds, []
        for _ in range(2000):
            if self.table.ending or (due := clocks.next_look(self.table)) > end:
                self.now = end
                return events
            events += self.wait(max(0.0, due + 1e-6 - self.now))
        raise AssertionError(f"a timer keeps firing: {self.table}")


def begun(options="mia", *dice, **more):
    game = Refereed(options, **more)
    game.begin(*dice)
    return game
