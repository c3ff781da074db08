"""`/review`: the costliest decisions of a game, judged by what the player knew."""

from random import Random

import pytest

from engine import bots
from engine.bots import baselines
from engine.decisions import decisions
from engine.moves import Bid, Blind, Call, Calza, Claim, Roll
from service.features.review.views import with_dice
from service.table.options import DAY
from tests.support.endings import answer, finished
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, GROUP, MemoryTable
from tests.support.played_games import seeded_lobby


def typed(move):
    if isinstance(move, Bid):
        return f"/bid {move.quantity} {move.face}"
    if isinstance(move, Claim):
        return f"/say {move.rank}"
    return {Roll(): "/roll", Call(): "/liar", Blind(): "/blind", Calza(): "/calza"}[move]


def played(options, players, choose):
    """The game, and each seat's views and moves as they really were."""
    game, made = seeded_lobby(options, players).begin(()), []
    while game.table.ending is None:
        turn = game.table.turns[0]
        view = game.table.cups.games[turn.cup].view(turn.seat)
        made.append((view, move := choose(view)))
        game.say(game.table.seats[turn.seat].player, typed(move))
    return game, made


def stand_in(chance):
    return lambda view: bots.choose("standin", view, bots.Notes(), chance)


@pytest.mark.parametrize("options", ["mia lives=3 cups=each", "liars cups=2", "perudo"])
def test_each_decision_is_rebuilt_with_exactly_what_its_player_saw(options):
    chance = Random(1)
    game, made = played(options, (ANNA, BEN, CLEO), lambda view: baselines.random(view, chance))
    history = game.app.history(game.code)
    for seat in range(3):
        rebuilt = decisions(game.table.options.rules, 3, with_dice(history), seat)
        found = [(each.known, each.move) for each in rebuilt if len(each.known.legal_moves()) > 1]
        real = [(view, move) for view, move in made if view.seat == seat]
        assert real and sorted(found, key=repr) == sorted(real, key=repr)


@pytest.mark.parametrize("options", ["mia lives=3", "liars", "perudo"])
def test_it_finds_no_fault_with_the_solved_strategy(options):
    game, _ = played(options, (ANNA, BEN), stand_in(Random(1)))
    review = answer(game, ANNA, "/review")
    assert review.startswith("👏 Well played") and review.endswith("the best play there is.")
    assert ": a good move." in review and "%" not in review


@pytest.mark.parametrize(
    ("options", "planted", "told", "basis"),
    [
        ("mia lives=2 cups=1 atleast", [Claim(31), Call()], "You chose Liar; Roll was", "Mia for two"),
        ("liars lives=1", [Bid(13, 6)], "You chose 13 sixes; ", "odds"),
        ("perudo", [Bid(14, 6)], "You chose 14 sixes; ", "odds"),
    ],
)
def test_it_finds_a_planted_blunder(options, planted, told, basis):
    sound, moves = stand_in(Random(1)), iter(planted)
    game, made = played(options, (ANNA, BEN, CLEO), lambda view: next(moves, None) or sound(view))
    blunderer = game.table.seats[made[len(planted) - 1][0].seat].player
    heading, fault, footer = answer(game, blunderer, "/review").split("\n\n")
    assert "These cost you most" in heading and basis in footer
    assert fault.startswith("Round 1, ") and told in fault


def test_the_result_leads_to_it_and_it_is_never_posted():
    game = finished()
    posts = len(game.posts())
    game.tap(BEN, game.to(GROUP)[-1], "Review")
    game.say(BEN, "/review", group=GROUP)
    assert "I judge by what you knew" in game.last(BEN) and len(game.posts()) == posts

    game = MemoryTable("mia", on_card=(CLEO,))
    game.say(CLEO, "/review", group=GROUP)
    assert "Open a private chat" in game.posts()[-1]


def test_a_sealed_game_is_judged_by_the_dice_that_were_shown():
    game = finished("sealed")
    assert "31" not in answer(game, ANNA, "/review") and "stay secret" in game.last(ANNA)


def test_a_running_foreign_or_expired_game_says_why_not():
    assert "once the game is over" in answer(MemoryTable("mia").begin(), ANNA, "/review")
    game = finished()
    assert "did not play" in answer(game, DAVE, f"/review {game.code}")
    game.wait(15 * DAY)
    assert "kept for 14 days" in answer(game, ANNA, "/review")
