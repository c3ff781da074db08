from functools import cache
from itertools import product
from random import Random

import msgspec
import pytest

from engine.bots import Notes, choose
from engine.bots.liars import packing, solved, solver, standin
from engine.bots.liars.best_response import BestResponse
from engine.bots.liars.heads_up import KINDS, HeadsUp, all_rounds, cups_of
from engine.dice import FACES, roller_from
from engine.liars import LiarsRules
from engine.moves import Bid, Call
from engine.perudo import PerudoRules
from tests.support.engine import Example
from workers.cli.arena import Matchup


class WildRanksHighest(LiarsRules, frozen=True):
    """The rules for which Neller and Lanctot give the value of one die each."""

    def height(self, bid):
        return bid.quantity, bid.face if bid.face > 1 else 7


def read_as_shipped(monkeypatch, round_, strategy):
    blocks = msgspec.msgpack.decode(packing.packed(round_, strategy))
    monkeypatch.setattr(solved, "_blocks", lambda round_: blocks)
    monkeypatch.setattr(solved, "_rows", cache(solved._rows.__wrapped__))


@pytest.fixture(scope="module")
def dudo():
    round_ = HeadsUp(WildRanksHighest(wild=True), 1, 1)
    return round_, solver.solve(round_, iterations=100)[round_]


def test_one_wild_die_each_has_its_known_value(dudo):
    round_, strategy = dudo
    bids = round_.bids

    @cache
    def worth(state, mine, theirs):
        chances = strategy[state][mine - 1].tolist()
        true = state and round_.rules.count((mine, theirs), bids[state[-1]].face) >= bids[state[-1]].quantity
        raises = enumerate(chances[1:], state[-1] + 1 if state else 0)
        raised = sum(chance * worth((*state, bid), theirs, mine) for bid, chance in raises if chance > 1e-3)
        return chances[0] * (-1 if true else 1) - raised

    assert sum(worth((), *deal) for deal in product(FACES, FACES)) / 36 == pytest.approx(-7 / 258, abs=0.005)


@pytest.mark.parametrize("kind", KINDS)
def test_one_die_each_cannot_be_exploited(kind):
    assert 0.5 <= BestResponse(HeadsUp(KINDS[kind], 1, 1)).share_of_rounds() < 0.505


def test_the_best_response_punishes_a_stand_in_that_has_only_the_odds(monkeypatch):
    monkeypatch.setattr(solved, "chances_by_cup", lambda round_, bids, cups: ({} for _ in cups))
    monkeypatch.setattr(HeadsUp, "memory", 2)
    share = BestResponse(HeadsUp(KINDS["wild"], 1, 1)).share_of_rounds()
    assert share > 0.6

    matchup = Matchup(LiarsRules(lives=1, dice=1, wild=True), 2, "best", "standin")
    monkeypatch.setattr("engine.bots.liars.best_response._against", cache(BestResponse))
    for _ in range(600):
        matchup.play_game(seed=1)
    assert matchup.wins / matchup.games == pytest.approx(share, abs=0.05)


def test_open_spiel_finds_the_same_exploitability(dudo, monkeypatch):
    pyspiel = pytest.importorskip("pyspiel")
    round_, strategy = dudo
    read_as_shipped(monkeypatch, round_, strategy)
    # OpenSpiel numbers the bids as we do, and then the call. Its wild face is the six.
    policy = {}
    for line in strategy:
        names = [f"{place // 6 + 1}-{place % 6 + 1}" for place in line]
        by_cup = solved.chances_by_cup(round_, [round_.bids[place] for place in line], cups_of(1))
        for die, chances in zip((6, 1, 2, 3, 4, 5), by_cup, strict=True):
            moves = dict(enumerate([*round_.bids, Call()]))
            legal = range(line[-1] + 1, 13) if line else range(12)
            policy[" ".join([str(die), *names])] = [
                (action, (chances or {Call(): 1}).get(moves[action], 0)) for action in legal
            ]
    theirs = pyspiel.exploitability(pyspiel.load_game("liars_dice"), policy)
    assert theirs > 0
    assert 2 * BestResponse(round_).share_of_rounds() - 1 == pytest.approx(theirs, abs=1e-5)


def test_every_round_has_its_tables_and_they_fit_in_five_megabytes():
    sides = {side for round_ in all_rounds() for side in (round_, round_.turned)}
    assert all(len(solved._blocks(side)) == len(cups_of(side.mine)) for side in sides)
    assert len(sides) == 55 and sum(len(block) for side in sides for block in solved._blocks(side)) < 5e6


def test_a_table_reads_back_as_it_was_solved(monkeypatch):
    round_ = HeadsUp(KINDS["perudo"], 2, 1)
    strategy = solver.solve(round_, iterations=10)[round_]
    read_as_shipped(monkeypatch, round_, strategy)
    cups = cups_of(2)
    for chances, row in zip(solved.chances_by_cup(round_, [], cups), strategy[()], strict=True):
        likeliest = round_.bids[row[1:].argmax()]
        assert chances[likeliest] == pytest.approx(row.max(), abs=0.08)
        assert all(bid.face != 1 for bid in chances)


def test_the_stand_in_goes_on_from_a_bid_that_it_would_never_have_made():
    table = Example(LiarsRules(), 12346, 22346, seats=2).play(Bid(4, 5), Bid(4, 6))
    assert solved.chances(table.game.view(0))[Call()] > 0.8


@pytest.mark.parametrize("rules", [LiarsRules(dice=6), LiarsRules(dice=6, classic=True)])
def test_rules_with_no_table_go_by_the_odds(rules):
    view = rules.start(2, 0, roller_from(Random(1)))[0].view(0)
    assert not solved.chances(view)
    assert sum(standin.chances(view).values()) == pytest.approx(1)


def test_hard_with_no_notes_plays_the_solved_strategy():
    view = Example(LiarsRules(), 22335, seats=2).play(Bid(1, 4)).game.view(1)
    hard, stand_in = (
        [choose(level, view, Notes(), Random(seed)) for seed in range(30)] for level in ("hard", "standin")
    )
    assert hard == stand_in


@pytest.mark.parametrize("level", ["standin", "hard"])
@pytest.mark.parametrize("rules", [LiarsRules(), PerudoRules()], ids=["liars", "perudo"])
def test_at_a_larger_table_a_bid_is_often_not_on_the_cups_best_face(level, rules):
    chance, tells = Random(1), 0
    for _ in range(100):
        view = rules.start(4, 0, roller_from(chance))[0].view(0)
        held = [rules.count(view.dice, face) for face in FACES]
        tells += held[choose(level, view, Notes(), chance).face - 1] == max(held)
    assert tells < 65
