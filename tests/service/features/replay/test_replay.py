"""`/replay`: every claim of a game, and the dice behind it once the game is over."""

import re
from itertools import pairwise
from random import Random

import pytest

from service.table.options import DAY
from tests.support.endings import anna_wins, answer, finished
from tests.support.memory_table import ANNA, BEN, DAVE, MemoryTable, help_on, labels, palifico
from tests.support.played_games import play, seeded_lobby
from tests.support.twins import SEATED, answers, with_other_secrets


def test_a_sealed_recap_names_the_bluff_without_its_dice_and_promises_no_more():
    game = finished("sealed", (ANNA, BEN, DAVE))
    assert "Boldest bluff: Ben, with 66." in game.posts()[-1]
    assert "REMATCH" in game.last(DAVE) and "REPLAY" not in game.last(DAVE)


def test_the_replay_shows_the_dice_behind_each_claim_once_the_game_is_over():
    game = anna_wins(MemoryTable("mia lives=2", (ANNA, BEN)))
    game.say(game.table.seats[game.table.turn.seat].player, "/say 65")
    during = answer(game, BEN, "/replay")
    assert "Anna: 43\nBen: 66\n" in during and "65" not in during and "🎭" not in during
    play(game).wait(13 * DAY)
    after = answer(game, BEN, f"/replay 1 {game.code}")
    assert "Anna: 43 (had 31) 🎭\nBen: 66 (had 41) 🎭\n" in after and "65 (had 31)" in after


@pytest.mark.parametrize("options", ["mia", "mia cups=each", "liars lives=4", "perudo"])
def test_a_replay_opens_with_three_moments_and_leads_on_to_every_round(options):
    game = play(seeded_lobby(options, (ANNA, BEN, DAVE)).begin(()))
    _, *moments = answer(game, BEN, "/replay").splitlines()
    assert len(moments) == 3 and len({line[0] for line in moments}) > 1
    assert any(f"Round {game.table.boldest.round}: " in line for line in moments)
    game.tap(BEN, game.prompt(BEN), "Every round")
    assert game.last(BEN).count("Round ") > 3
    assert answer(game, DAVE, "replay").endswith("REPLAY 1 has every round.")


def test_a_believed_mia_is_a_best_moment_and_a_blind_roll_is_no_bluff():
    game = MemoryTable("mia lives=1", (ANNA, BEN)).begin([6, 4, 3, 1, 4, 2, 3, 2, 6, 1])
    game.say(ANNA, "64")
    game.say(BEN, "roll", "blind")
    game.say(ANNA, "roll", "21")
    game.say(BEN, "roll")
    assert answer(game, BEN, "/replay").splitlines()[1:] == ["🎭 Round 1: Anna got away with Mia (had 32)."]


@pytest.mark.parametrize(("claim", "is_named"), [("31", False), ("61", False), ("63", False), ("65", True)])
def test_a_tiny_bluff_or_a_claim_below_the_dice_gets_no_award(claim, is_named):
    game = MemoryTable("mia lives=1", (ANNA, BEN)).begin([6, 2])
    game.say(ANNA, claim)
    game.say(BEN, "liar")
    assert ("Boldest bluff" in game.posts()[-1]) == bool(game.table.best_catch) == is_named


def test_a_sealed_games_moments_are_only_those_that_were_called():
    assert answer(finished("sealed"), BEN, "/replay").splitlines()[1:] == [
        "🔍 Round 1: Anna caught Ben bluffing 66."
    ]


def test_a_sealed_replay_has_only_what_was_called():
    replay = answer(finished("sealed"), BEN, "/replay 1")
    assert "Anna: 43\nBen: 66\n" in replay and "41" in replay and "31" not in replay


@pytest.mark.parametrize(
    "options", ["mia lives=12 survivor", "mia cups=each lives=9", "liars cups=2 lives=5"]
)
def test_a_long_replay_has_every_claim_once_and_agrees_with_every_call(options):
    game, pages = play(seeded_lobby(options).begin(())), []
    pages.append(answer(game, ANNA, "/replay 1"))
    while "Earlier rounds" in labels(game.to(ANNA)[-1]):
        pages.append(answer(game, ANNA, f"/replay {len(pages) + 1}"))
    told, tallies = "\n".join(pages).splitlines(), [seat.tally for seat in game.table.seats]
    assert len(pages) > 1 and max(map(len, pages)) < 4096
    news = [type(event).__name__ for _, entry in game.app.log for event in entry.news]
    claims = [line for line in told if re.search(r" \((had|held) ", line)]
    assert len(claims) == news.count("Claimed") + news.count("BidPlaced")
    called = [before for before, line in pairwise(told) if " doubts " in line]
    assert len(called) == sum(tally.calls for tally in tallies)
    assert sum(line.endswith("🎭") for line in called) == sum(tally.catches for tally in tallies)


def test_the_replay_of_an_open_game_tells_it_from_its_twin():
    """Or the tests of secrecy, which compare such twins, could not fail."""
    game = play(seeded_lobby("mia lives=1", SEATED).begin(()))
    twin = with_other_secrets(game.app, game.code, None, Random(1))
    assert answers(game.app, game.code, ["/replay"]) != answers(twin, game.code, ["/replay"])


def test_help_lists_the_replay():
    assert "/replay: " in help_on("friends")


def test_a_palifico_round_is_replayed_without_aces():
    game = palifico(BEN)
    game.say(ANNA, "5 4")
    game.say(BEN, "liar")
    play(game).say(ANNA, "/replay 1", "/replay 2")
    assert "5 fours (palifico, held 1, and the table had 5)" in "".join(game.texts(ANNA)[-2:])
