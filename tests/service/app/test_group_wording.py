"""What a group and its players are told of mistakes, options and house rules."""

import pytest

from tests.support.memory_app import GROUP
from tests.support.memory_table import ANNA, BEN, CLEO, MemoryTable


def test_a_mistake_is_explained_in_private_and_changes_nothing():
    game = MemoryTable("mia", (ANNA, BEN)).begin()
    game.say(CLEO, "/start")
    before = game.table.game
    for who, typed, answer in [
        (BEN, "/roll", "not your turn: Anna"),
        (ANNA, "/liar", "nothing to call"),
        (ANNA, "/say 57", "no such roll"),
        (ANNA, "/blind", "opener cannot go blind"),
        (ANNA, "/bid 3 5", "In Mia, claim a roll"),
        (ANNA, "/addbot", "already begun"),
        (ANNA, "/resume", "not paused"),
        (ANNA, "/roll twice now", "Nothing has happened"),
        (CLEO, "/liar", "no seat"),
    ]:
        game.forget_messages()
        game.say(who, typed, group=GROUP)
        assert answer in game.last(who), typed
        assert game.table.game == before and game.to(GROUP) == [], typed


def test_a_bad_option_opens_no_table():
    game = MemoryTable(None, (ANNA,))
    for options, answer in [
        ("livs=3", "Did you mean lives"),
        ("lives=99", "1..12"),
        ("wild", "Liar's Dice only"),
        ("live slow", "be combined with live"),
        ("turn=1s", "2s"),
    ]:
        game.say(ANNA, f"/mia {options}", group=GROUP)
        assert answer in game.last(ANNA), options
        assert game.app.tables() == [], options


def test_a_mia_rolled_in_the_open_is_in_the_rounds_post():
    game = MemoryTable("mia").begin([3, 1, 2, 1, 5, 3])
    game.say(ANNA, "/say mia", group=GROUP)
    game.say(BEN, "/roll", group=GROUP)
    [post] = game.posts()
    assert "Ben rolls for Mia and gets it" in post and "Cleo needs 21 to match Anna's Mia, rolls" in post


@pytest.mark.parametrize(
    ("options", "in_lobby", "in_rules"),
    [
        ("mia danish", "Little Mia (31)", "66 31 21"),
        ("mia german", "Always claim higher · No blind roll", "you must claim more"),
        ("mia survivor", "Last one standing", "The last player with a life wins"),
        ("liars classic dice=3", "3 dice each", "gives up a die"),
        ("liars wild", "Wild ones", "ones count as any face"),
    ],
)
def test_house_rules_show_in_the_lobby_and_in_the_rules(options, in_lobby, in_rules):
    game = MemoryTable(None, (ANNA,))
    game.say(ANNA, f"/{options}", "/rules", group=GROUP)
    assert in_lobby in game.card_text and in_rules in game.posts()[-1]
