from random import Random

import pytest

from engine.bots import Notes, choose
from engine.bots.judging import judge
from engine.bots.mia import solver, worths
from engine.bots.mia.ladder import OPENING, all_ladders
from engine.bots.mia.solved import shipped_tables
from engine.dice import roller_from
from engine.liars import LiarsRules
from engine.mia import MiaRules
from engine.moves import Bid, Call, Calza, Claim, Roll
from engine.perudo import PerudoRules
from tests.support.engine import ALL_RULES, Example, rules_id


def judged(table, move):
    return judge(table.game.view(table.game.turn), move)


@pytest.mark.parametrize(
    ("table", "blunder", "basis"),
    [
        (lambda: Example(MiaRules(atleast=True), 54, seats=2).play(Claim(31)), Call(), "solved"),
        (lambda: Example(MiaRules(), 66, seats=3), Claim(21), "solved_for_two"),
        (
            lambda: Example(MiaRules(norepeat=True), 54, 66, seats=2).play(Claim(54), Roll()),
            Claim(41),
            "solved",
        ),
        (lambda: Example(LiarsRules(), 12345, 33446, seats=2).play(Bid(2, 4)), Call(), "solved"),
        (lambda: Example(LiarsRules(), 12345, 12345, seats=2), Bid(8, 6), "solved"),
        (lambda: Example(PerudoRules(), 12345, 23456, seats=2).play(Bid(7, 6)), Bid(8, 6), "solved"),
        (lambda: Example(PerudoRules(), 12345, 66662, 23456, seats=3).play(Bid(3, 6)), Calza(), "odds"),
    ],
)
def test_a_blunder_is_found(table, blunder, basis):
    found = judged(table(), blunder)
    assert found.better != blunder and found.cost > 0.3 and found.basis == basis


@pytest.mark.parametrize("rules", [*ALL_RULES[::8], LiarsRules(dice=3, wild=True)], ids=rules_id)
def test_the_stand_in_is_never_at_fault_and_any_legal_move_can_be_judged(rules):
    chance = Random(rules_id(rules))
    roll = roller_from(chance)
    game, _ = rules.start(chance.choice((2, 2, 4)), 0, roll)
    for _ in range(4):
        view = game.view(game.turn)
        move = choose("standin", view, Notes(), chance)
        assert judge(view, move).cost == 0
        assert 0 <= judge(view, chance.choice(view.legal_moves())).cost <= 2
        game, _ = game.play(game.turn, move, roll)
        if game.winners is not None:
            break


def test_hidden_dice_do_not_change_a_judgement():
    lucky, unlucky = (
        judged(Example(LiarsRules(), cup, 12456, seats=2).play(Bid(2, 4)), Bid(5, 4))
        for cup in (12356, 44444)
    )
    assert lucky == unlucky and lucky.cost > 0


def test_the_opening_is_worth_what_the_solver_says():
    for ladder in all_ladders()[::5]:
        least, _ = solver.value_bounds(ladder, shipped_tables()[ladder.name])
        assert worths._worths_of_rungs(ladder)[OPENING] == pytest.approx(least, abs=1e-4)
