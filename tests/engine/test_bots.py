import subprocess
import sys
from pathlib import Path
from random import Random

import msgspec
import pytest

from engine.bots import Notes, baselines, choose, observe
from engine.dice import roller_from
from engine.liars import LiarsRules
from engine.mia import MIA, MiaRules, rank_of
from engine.moves import Bid, Call, Calza, Claim, Roll
from engine.perudo import PerudoRules
from engine.seats import live_seats
from tests.support.engine import ALL_RULES, Example, rules_id
from workers.cli.arena import PLAYERS

LEVELS = ("easy", "standin", "hard")


@pytest.mark.parametrize("rules", ALL_RULES, ids=rules_id)
def test_every_player_has_a_legal_move_wherever_the_game_goes(rules):
    chance, notes = Random(rules_id(rules)), Notes()
    roll = roller_from(chance)
    game, _ = rules.start(chance.choice((2, 3, 4, rules.max_seats)), 0, roll)
    # The best response takes seconds to read a large table.
    players = [player for name, player in PLAYERS.items() if name != "best" or rules.name == "mia"]
    for _ in range(12):
        view = game.view(game.turn)
        moves = [player(view, notes, chance) for player in players]
        assert set(moves) <= set(view.legal_moves())
        if chance.random() < 0.05:
            after, events = game.leave(chance.choice(live_seats(game.lives)), roll)
        else:
            after, events = game.play(game.turn, chance.choice(moves), roll)
        game, notes = after, observe(notes, game.view(None), events)
        if game.winners is not None:
            break


def choices(level, table, notes=None, times=30):
    chance = Random(1)
    return [choose(level, table.game.view(table.game.turn), notes or Notes(), chance) for _ in range(times)]


@pytest.mark.parametrize("level", LEVELS)
class TestNoLevelIsAbsurd:
    def test_it_rolls_for_a_mia_that_was_shown(self, level):
        assert set(choices(level, Example(MiaRules(), 31, 21).play(Claim(MIA), Roll()))) == {Roll()}

    def test_it_does_not_call_a_claim_that_must_be_true(self, level):
        assert Call() not in choices(level, Example(MiaRules(atleast=True)).play(Claim(31)))

    def test_it_does_not_call_a_bid_that_its_own_cup_proves(self, level):
        assert Call() not in choices(level, Example(LiarsRules(), 12345, 66666, seats=2).play(Bid(5, 6)))

    def test_it_calls_a_bid_that_its_own_cup_rules_out(self, level):
        assert set(choices(level, Example(LiarsRules(), 12345, 66666, seats=2).play(Bid(6, 2)))) == {Call()}

    def test_it_opens_perudo_with_a_bid_worth_hearing(self, level):
        bids = choices(level, Example(PerudoRules(), 12345, seats=6))
        assert all(7 <= bid.quantity <= 11 for bid in bids) and len(set(bids)) > 2

    def test_it_turns_to_aces_when_it_holds_them(self, level):
        table = Example(PerudoRules(), 23456, 11112, seats=2).play(Bid(6, 6))
        assert {Bid(3, 1), Bid(4, 1)} & set(choices(level, table))

    def test_it_says_calza_when_that_is_its_best_hope_and_never_against_its_own_cup(self, level):
        def facing(bid):
            table = Example(PerudoRules()).dealt_with(5, 4466, 3, lives=(1, 4, 1), had_palifico=(0, 2))
            return choices(level, table.play(bid))

        assert Calza() in facing(Bid(3, 6))
        assert Calza() not in facing(Bid(1, 6))


@pytest.mark.parametrize("rules", ALL_RULES, ids=rules_id)
def test_easy_makes_no_pointless_lie_or_hopeless_move(rules):
    chance = Random(rules_id(rules))
    roll = roller_from(chance)
    game, _ = rules.start(4, 0, roll)
    while game.winners is None:
        view = game.view(game.turn)
        move, legal = choose("easy", view, Notes(), chance), view.legal_moves()
        if isinstance(move, Claim) and move.rank != rank_of(view.dice):
            assert Claim(rank_of(view.dice)) not in legal
            assert move in legal[:3]
        if isinstance(move, Bid):
            assert view.chance_true(move) > 0
        if move == Call() and rules.name == "liars" and len(legal) > 6:
            assert view.chance_true(view.standing) < 1
        game, _ = game.play(game.turn, move, roll)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    ("rules", "move", "deals"),
    [
        (MiaRules(), Claim(11), [(11,), (31,)]),
        (LiarsRules(), Bid(2, 4), [(44444, 12356), (11111, 12356)]),
        (PerudoRules(), Bid(4, 4), [(44444, 12356), (22335, 12356)]),
    ],
    ids=["mia", "liars", "perudo"],
)
def test_a_rivals_hidden_dice_do_not_change_the_move(level, rules, move, deals):
    true, false = (
        choices(level, Example(rules, *rolls, seats=2).play(move), watch(rules, [(rolls, [move])]), times=10)
        for rolls in deals
    )
    assert true == false


def watch(rules, rounds):
    """The notes after some rounds, each given as its rolls and its moves."""
    notes = Notes()
    for rolls, moves in rounds:
        table = Example(rules, *rolls, seats=2)
        for move in moves:
            before = table.game.view(None)
            notes = observe(notes, before, table.play(move).events)
    return notes


def test_hard_calls_a_mia_player_caught_lying_and_believes_one_found_truthful():
    rules, claims = MiaRules(), (62, 63, 64, 65)
    lied = watch(rules, [((41,), (Claim(rank), Call())) for rank in claims])
    truthful = watch(rules, [((rank,), (Claim(rank), Call())) for rank in claims])
    table = Example(rules, seats=2).play(Claim(22))
    assert choices("hard", table, lied).count(Call()) > 27
    assert choices("hard", table, truthful).count(Call()) < 3
    assert choices("standin", table, lied) == choices("standin", table, truthful)


def test_hard_bluffs_a_mia_player_who_never_calls_and_not_one_who_always_does():
    rules, claims = MiaRules(), (32, 43, 54, 64, 22, 55)
    trusting = watch(rules, [((rank,), (Claim(rank), Roll())) for rank in claims])
    suspicious = watch(rules, [((rank,), (Claim(rank), Call())) for rank in claims])
    table = Example(rules, 42, seats=2)
    assert all(rules.height(claim.rank) > rules.height(61) for claim in choices("hard", table, trusting))
    assert set(choices("hard", table, suspicious)) == {Claim(42)}


def test_hard_reads_a_bid_by_what_that_rivals_cups_have_shown():
    rules, moves = LiarsRules(), (Bid(2, 4), Call())
    candid = watch(rules, [((44412, 12356), moves)] * 4)
    deceitful = watch(rules, [((12356, 12356), moves)] * 4)
    table = Example(rules, 12345, 12356, seats=2).play(Bid(2, 4))
    assert choices("hard", table, candid).count(Call()) < 5
    assert choices("hard", table, deceitful).count(Call()) > 25
    assert choices("standin", table, candid) == choices("standin", table, deceitful)


def test_hard_sometimes_bids_a_face_that_it_does_not_hold():
    faces = [bid.face for bid in choices("hard", Example(LiarsRules(), 22335, seats=3), times=100)]
    assert 2 <= sum(face not in (2, 3, 5) for face in faces) <= 50


@pytest.mark.parametrize("rules", [MiaRules(lives=12), LiarsRules(lives=6), PerudoRules()], ids=rules_id)
def test_notes_stay_small_and_survive_json_at_the_largest_table(rules):
    chance, notes = Random(1), Notes()
    roll = roller_from(chance)
    game, _ = rules.start(rules.max_seats, 0, roll)
    while game.winners is None:
        before = game.view(None)
        game, events = game.play(game.turn, baselines.bluffer(game.view(game.turn), chance), roll)
        notes = observe(notes, before, events)
    saved = msgspec.json.encode(notes)
    assert len(notes.claiming) == rules.max_seats and len(saved) < 800
    assert msgspec.json.decode(saved, type=Notes) == notes


def test_notes_of_another_shape_count_as_none():
    table = Example(MiaRules()).play(Claim(63))
    assert choices("hard", table, Notes((b"\x00\xff",), (b"\xff",))) == choices("hard", table)


def test_playing_does_not_load_numpy():
    check = (
        "import sys; from workers.cli.arena import arena;"
        "arena(['--games=1', '--against=standin', '--rules=lives=1'], standalone_mode=False);"
        "sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", check], cwd=Path(__file__).parents[2]).returncode == 0
