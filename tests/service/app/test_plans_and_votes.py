"""What comes of plans, of votes, and of leaving."""

import pytest

from service.chat.text import plain
from service.table.options import DAY, MINUTE
from tests.support.memory_app import GROUP
from tests.support.memory_table import ANNA, BEN, CLEO, DORA, MemoryTable


def test_a_plan_below_its_threshold_waits_and_ends_with_the_round():
    game = MemoryTable("mia", (ANNA, BEN)).begin()
    game.say(BEN, "/plan call 65")
    game.say(ANNA, "/say 64", group=GROUP)
    assert "Anna says 64. Believe it?" in game.last(BEN)
    game.say(BEN, "liar")
    game.say(ANNA, "/say 66", group=GROUP)
    game.wait(MINUTE)
    assert game.table.waits_for(BEN)


@pytest.mark.parametrize(("plan", "example"), [("call 57", "/plan call 65"), ("win", "/plan auto")])
def test_an_impossible_plan_gets_an_example(plan, example):
    game = MemoryTable("mia", (ANNA, BEN)).begin()
    game.say(BEN, f"/plan {plan}")
    assert example in game.last(BEN) and game.table.seats[1].plan is None


def test_a_kick_needs_a_majority_of_those_not_away():
    game = MemoryTable("mia", (ANNA, BEN, CLEO, DORA)).begin()
    game.say(ANNA, "/kick")
    game.tap(ANNA, game.to(ANNA)[-1], "Vote to remove Dora")
    game.say(BEN, "/kick dora", group=GROUP)
    assert "Remove Dora? 2 of 3 votes" in game.card_text
    game.say(CLEO, "/away")
    assert game.table.lives == (6, 6, 6, 0) and "removed" in game.last(DORA)


def test_a_vote_lapses_after_a_day():
    game = MemoryTable("mia turn=7d", (ANNA, BEN)).begin()
    game.say(ANNA, "/abandon", group=GROUP)
    game.say(BEN, "/abandon", group=GROUP, after=DAY + 1)
    assert game.table.status == "playing"


def test_a_player_silent_for_a_day_cannot_block_a_vote_where_nobody_times_out():
    game = MemoryTable("mia timeout=wait", (ANNA, BEN)).begin()
    game.say(BEN, "/abandon", group=GROUP, after=DAY + 1)
    assert game.table.ending == "abandoned"


def test_a_player_who_is_out_may_pause_and_vote_but_is_not_waited_for():
    game = MemoryTable("mia survivor lives=1").begin()
    for player, command in ((ANNA, "/say 65"), (BEN, "/liar"), (ANNA, "/pause"), (BEN, "/abandon")):
        game.say(player, command, group=GROUP)
    assert game.table.status == "paused" and "1 of 2 votes" in game.card_text
    game.say(ANNA, "/abandon", group=GROUP)
    assert game.table.ending == "abandoned"


def test_leaving_a_game_by_button_takes_a_second_tap():
    game = MemoryTable("mia").begin()
    game.tap(CLEO, game.card, "More…")
    game.tap(CLEO, game.to(CLEO)[-1], "Leave, or remove someone…")
    assert game.table.lives == (6, 6, 6)
    game.tap(CLEO, game.to(CLEO)[-1], "Leave the game myself")
    assert game.table.lives == (6, 6, 0)


@pytest.mark.parametrize(
    ("options", "question"), [("mia", "Vote to end the game"), ("mia solo", "End the game")]
)
def test_a_mistyped_abandon_says_whether_a_yes_ends_the_game_or_only_votes(options, question):
    game = MemoryTable(options, (ANNA,) if "solo" in options else (ANNA, BEN, CLEO), group=None).begin()
    assert plain(game.say(ANNA, "/abandn")[0].text).startswith(question)
    game.say(ANNA, "yes")
    assert bool(game.table.ending) == (question == "End the game")
