from random import Random

import pytest

from engine.bots.mia import solver
from engine.bots.mia.ladder import all_ladders, ladder_for
from engine.bots.mia.solved import CERTAIN, RungPolicy, shipped_tables
from engine.bots.mia.solved import play as play_solved
from engine.dice import roller_from
from engine.mia import MiaRules


def shipped_bounds(ladder):
    return solver.value_bounds(ladder, shipped_tables()[ladder.name])


@pytest.mark.parametrize(
    ("rules", "value"),
    [
        (MiaRules(), 0.120166),
        (MiaRules(atleast=True), 0.120166),
        (MiaRules(atleast=True, lille=True), 0.120583),
    ],
)
def test_the_round_has_the_value_that_a_linear_program_gives(rules, value):
    assert shipped_bounds(ladder_for(rules)) == pytest.approx((value, value), abs=1e-5)


@pytest.mark.parametrize("ladder", all_ladders(), ids=lambda ladder: ladder.name)
def test_no_shipped_table_can_be_exploited(ladder):
    least, most = shipped_bounds(ladder)
    assert 0 <= most - least < 1e-4


def test_the_best_response_punishes_a_player_who_always_calls():
    ladder = ladder_for(MiaRules())
    policy = [RungPolicy(rung.offers, [CERTAIN] * len(rung.calls)) for rung in shipped_tables()["default"]]
    # The opener tells the truth and wins a life, or two with Mia.
    assert solver.value_bounds(ladder, policy)[1] == pytest.approx(38 / 36)


def test_a_short_run_of_the_solver_closes_in_on_the_value():
    ladder = ladder_for(MiaRules())
    least, most = solver.value_bounds(ladder, solver.solve(ladder, iterations=800))
    assert least < 0.120166 < most < least + 0.005


def test_the_engine_pays_the_opener_what_the_solver_expects():
    rules, chance, rounds, gain = MiaRules(atleast=True, higher=True, noblind=True), Random(1), 8000, 0
    roll = roller_from(chance)
    for _ in range(rounds):
        game, _ = rules.start(2, 0, roll)
        while game.round == 1:
            game, _ = game.play(game.turn, play_solved(game.view(game.turn), chance), roll)
        gain += game.lives[0] - game.lives[1]
    assert gain / rounds == pytest.approx(shipped_bounds(ladder_for(rules))[0], abs=0.035)
