"""With several cups, how a player hears that their claims were called."""

import pytest

from service.chat.narrator.audience import VISIT_WAIT
from service.chat.text import plain
from tests.support.memory_app import GROUP
from tests.support.memory_table import ANNA, BEN, CLEO, MemoryTable, labels


def two_true_claims_of_bens_for_cleo(group):
    """Cleo is left with both, so Ben has no prompt, and gets none from a wrong call."""
    game = MemoryTable("mia cups=each", (ANNA, BEN, CLEO), group=group).begin()
    game.say(BEN, "/say 31")
    game.say(ANNA, "/say 31")
    game.say(BEN, "/roll", "/say 31")
    game.forget_messages()
    return game


def calls_told(game, player):
    return [text.count("Cleo doubts Ben's 31") for text in game.texts(player)]


def test_with_no_group_the_calls_of_one_visit_come_in_one_message():
    game = two_true_claims_of_bens_for_cleo(None)
    game.say(CLEO, "/say 31", "/liar", "/liar", "/say 31", "/say 31")
    assert [count for count in calls_told(game, BEN) if count] == [2]


def test_they_do_not_wait_long_for_a_visit_that_breaks_off():
    game = two_true_claims_of_bens_for_cleo(None)
    game.say(CLEO, "/say 31", "/liar")
    assert sum(calls_told(game, BEN)) == 0
    game.wait(VISIT_WAIT)
    assert sum(calls_told(game, BEN)) == 1


@pytest.mark.parametrize("where", [None, GROUP])
def test_in_a_group_its_post_is_all(where):
    game = two_true_claims_of_bens_for_cleo(GROUP)
    game.say(CLEO, "/say 31", "/liar", "/liar", group=where)
    game.wait(VISIT_WAIT)
    assert game.to(BEN) == [] and game.posts()[0].count("Ben's 31") == 2


def test_whoever_must_open_again_reads_why_in_their_prompt():
    game = MemoryTable("mia cups=each").begin()
    game.say(BEN, "/say 43")
    game.say(CLEO, "/say 31", "/liar")
    assert game.to(BEN)[-1].is_prompt and "Cleo doubts Ben's 43" in game.last(BEN)


def test_a_prompt_that_comes_before_the_groups_post_tells_of_every_call_so_far():
    game = MemoryTable("mia cups=4", (ANNA, BEN)).begin()
    game.say(BEN, "/say 31", "/say 43")
    game.say(ANNA, "/say 31", "/say 31")
    game.say(BEN, "/roll", "/say 31", "/roll", "/say 31")
    game.forget_messages()
    game.say(ANNA, "/liar", "/liar")
    assert game.posts() == [] and game.last(BEN).count("Anna doubts") == 2


def test_a_card_that_has_waited_comes_with_the_reveals_that_explain_it():
    game = two_true_claims_of_bens_for_cleo(GROUP)
    game.say(CLEO, "/say 31")
    game.say(CLEO, "/liar", after=VISIT_WAIT - 10)
    game.wait(11)
    assert "Cleo ♥5" in game.card_text and "Cleo doubts" in game.posts()[0]


def test_a_prompt_under_which_the_game_ends_becomes_the_recap():
    game = MemoryTable("mia cups=each lives=1").begin()
    game.say(BEN, "/say 43")
    game.forget_messages()
    game.say(CLEO, "/say 31", "/liar")
    [last] = game.to(ANNA)
    assert last.replaces_prompt and last.silent and not last.is_prompt and "Rematch" in labels(last)
    assert "Cleo wins" in plain(last.text) and "The first player out ends the game." in plain(last.text)
    assert "right calls decided it, 1 to 0." in game.posts()[-1]
    game.forget_messages()
    game.say(CLEO, "/status")
    assert game.to(ANNA) == []
