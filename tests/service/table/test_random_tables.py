"""Seeded random play through the referee, with all that can happen at a table of several cups."""

from collections import Counter
from random import Random

import pytest

from engine.events import AnyClaim, Dealt, Left, OpenRoll, Palifico, Penalised, life_change
from engine.moves import Bid, Call, Calza, Claim
from service.table import clocks
from service.table.commands import (
    Abandon,
    AddBot,
    Away,
    Back,
    CastVote,
    Kick,
    Leave,
    Pause,
    PlanAuto,
    PlanCall,
    Play,
    Resume,
    Signal,
)
from service.table.events import Nudge, TimedOut, TurnNotice, refusal_in
from service.table.options import DAY, HOUR
from service.table.quiet import DEFAULT_HOURS, Quiet
from tests.support.tables import Refereed

QUIET = {"tg:0": Quiet("Europe/Berlin", *DEFAULT_HOURS), "tg:1": Quiet("America/New_York", *DEFAULT_HOURS)}
GAMES = [
    "mia lives=3",
    "mia lives=2 survivor",
    "mia german lives=3",
    "liars",
    "liars wild dice=2 lives=3",
    "perudo",
]


class Checked(Refereed):
    """Holds every step of the referee to what must always be true."""

    def order(self, order):
        before = self.table
        events = super().order(order)
        if before.cups and not before.ending:
            check_step(before, self.table, order, events)
        if self.table.cups and not self.table.ending:
            check_turns(self.table)
            # The end of a pause may leave an automatic move overdue.
            if order.command is Signal.TICK and not before.paused:
                assert clocks.next_look(self.table) > self.now - 1e-3, "the timer would fire again at once"
            for event in events:
                if isinstance(event, TurnNotice | Nudge):
                    turn = self.table.turn_of(event.seat)
                    assert not clocks.asleep_until(self.table, turn, self.now), "a sleeper was woken"
        return events


def check_turns(table):
    cups, firsts = table.cups, {}
    assert sorted(table.waiting) == cups.in_play != []
    for cup in table.waiting:
        assert table.lives[cups.games[cup].turn]
        firsts.setdefault(cups.games[cup].turn, cup)
    assert [(turn.seat, turn.cup) for turn in table.turns] == list(firsts.items())
    assert len({turn.number for turn in table.turns}) == len(table.turns)


def check_step(before, table, order, events):
    moved = {event.cup for event in events if isinstance(event, AnyClaim | OpenRoll | Dealt)}
    if not table.ending:
        stayed = [cup for cup in before.waiting if cup not in moved and cup in table.waiting]
        assert table.waiting[: len(stayed)] == stayed, "a cup overtook one that had waited longer"
    for turn in before.turns:
        if (current := table.turn_of(turn.seat)) and turn.cup not in moved and turn.cup in table.waiting:
            assert current.number == turn.number, "a seat's cup changed under its hands"
    late = Counter(event.seat for event in events if isinstance(event, Penalised | TimedOut))
    for seat, count in late.items():
        assert count == 1 and before.turn_of(seat).noticed and not before.paused
    if refusal_in(events) and before.status == "playing" and not before.votes:
        assert table.cups == before.cups
    assert not (before.last_round and {Dealt, Palifico} & set(map(type, events)))
    lives = list(before.lives)
    for event in events:
        if change := (event.seat, -lives[event.seat]) if isinstance(event, Left) else life_change(event):
            lives[change[0]] = max(0, lives[change[0]] + change[1])
    assert table.lives == tuple(lives) and max(lives) <= table.options.rules.starting_lives
    assert [bool(seat.out_as) for seat in table.seats] == [not left for left in lives]
    if table.ending == "played":
        assert len(table.places) == len(table.seats) and table.winners and not table.turns
        if not all(seat.gave_up for seat in table.seats):
            winners = [table.seats[seat] for seat in table.winners]
            assert not any(each.gave_up and not each.overruled_by for each in winners), (
                "someone left, and won"
            )


def new_game(chance):
    name = chance.choice(GAMES)
    options = [
        name,
        "" if name == "perudo" else chance.choice(["cups=1", "cups=2", "cups=each", "cups=each", "cups=6"]),
        chance.choice(["timeout=standin", "timeout=standin", "timeout=penalty", "timeout=wait"]),
        chance.choice(["", "", "ends=6h", "ends=1h turn=2h"]),
    ]
    game = Checked(" ".join(options), [f"tg:{n}" for n in range(chance.randint(2, 5))], quiet=QUIET)
    game.chance.seed(chance.random())
    if chance.random() < 0.3:
        game.send(0, AddBot("easy"))
    game.begin()
    return game


def move_somewhere(game, chance):
    turn = chance.choice(game.table.turns)
    moves = game.table.cups.games[turn.cup].view(None).legal_moves()
    move = Call() if Call() in moves and chance.random() < 0.4 else chance.choice(moves[:3] + moves[-2:])
    if turn.seat < len(game.players):
        game.play(turn.seat, move, for_turn=chance.choice([turn.number, None]))


def do_something(game, chance):
    luck, seats = chance.random(), len(game.table.seats)
    if luck < 0.55:
        move_somewhere(game, chance)
    elif luck < 0.7:
        game.run_for(chance.choice([20, HOUR, 5 * HOUR, 12 * HOUR]))
    else:
        threshold = Claim(54) if game.table.options.rules.name == "mia" else Bid(2, 3)
        vote = CastVote(chance.choice(["yes", "no", "withdraw"]))
        common = [
            Away(),
            Back(),
            Back(),
            Resume(),
            Resume(),
            PlanAuto(),
            PlanCall(threshold),
            Play(Call()),
            Play(Calza()),
            vote,
        ]
        rare = [Pause(), Leave(), Abandon(), Kick(f"#{chance.randint(1, seats)}"), Signal.UNREACHED]
        game.send(chance.randrange(len(game.players)), chance.choice(common * 2 + rare))


@pytest.mark.parametrize("seed", range(4))
def test_the_turns_stay_true_to_the_cups_and_every_game_ends(seed):
    chance, endings = Random(seed), Counter()
    for _ in range(25):
        game = new_game(chance)
        for _ in range(120):
            if not game.table.ending:
                do_something(game, chance)
                game.run_for(chance.choice([0, 3, 3]))
        game.run_for(20 * DAY)
        endings[game.table.ending] += 1
    assert None not in endings and endings["played"] > 15
