"""Tells: which claims count, when there are enough, and who is shown them."""

import pytest

from service.app.context import Context
from service.app.feature import Viewer
from service.chat.text import plain
from service.chat.translator import Translator
from service.features import FEATURES
from service.features.tells.records import Habits
from service.table.options import DAY
from tests.support.devices import link
from tests.support.memory_app import DEPLOYMENT, GROUP
from tests.support.memory_table import ANNA, BEN, DORA, WEBB, MemoryTable, labels


def bluffed(game, times, claim="say 44", dice=(3, 1)):
    """Anna opens with that claim and is called, until she is out."""
    game.begin([*dice] * 200)
    for _ in range(times):
        game.say(ANNA, claim)
        game.say(game.players[1], "liar")
    return game


def answer(game, player, text, **details):
    return plain(game.say(player, text, **details)[0].text)


def test_a_tell_shows_once_five_cases_are_in_finished_games():
    game = bluffed(MemoryTable("mia lives=4", (ANNA, BEN)), 4)
    assert "Tells" not in labels(game.say(BEN, "/stats")[0])
    bluffed(game.open("mia lives=3"), 2)
    assert "🕵" not in answer(game, BEN, "/stats Anna") and "No tells yet" in answer(game, BEN, "/tells")
    game.say(ANNA, "say 31")
    game.say(BEN, "roll", "say 32")
    game.say(ANNA, "roll", "say 55")
    game.say(BEN, "liar")
    assert answer(game, BEN, "/stats Anna").endswith(
        "🕵 Mia: Anna lied in 7 of 7 claims of a pair.\n🕵 Mia: Anna lied in 6 of 7 openings."
    )
    [stats] = game.say(BEN, "/stats", group=GROUP)
    assert game.tap(ANNA, stats, "Tells") == "🕵 Mia: Anna lied in 7 of 7 claims of a pair."
    assert "No tells yet" in answer(game, BEN, "/tells", group="tg:-200")


@pytest.mark.parametrize(
    ("options", "dice", "bluffs"), [("liars lives=5", 3, 5), ("liars lives=5 wild", 1, 0), ("perudo", 3, 5)]
)
def test_a_bid_is_a_bluff_if_no_die_of_its_makers_counts_for_it(options, dice, bluffs):
    game = MemoryTable(options, (ANNA, BEN)).begin([dice, 3, 3, 3, 3, 3, 3, 3, 3, 3] * 30)
    for _ in range(5):
        game.say(ANNA, "bid 3 5")
        game.say(BEN, "liar")
    assert f"Anna had no matching die in {bluffs} of 5 opening bids." in answer(game, BEN, "/stats Anna")


def test_tells_do_not_give_the_page_a_second_list_in_a_circles_first_month():
    game = bluffed(MemoryTable("mia lives=5", (ANNA, WEBB)), 5)

    def screen():
        context = Context(game.app, DEPLOYMENT, FEATURES, game.app.chance, game.app.now)
        return FEATURES.screens["standings"](Viewer(context, WEBB, game.app.player(WEBB), Translator(), None))

    assert screen().is_one_list and "lied in 5 of 5" in plain(screen().all_time[1].record)
    game.wait(31 * DAY)
    assert not screen().is_one_list
    bluffed(game.open("mia lives=1"), 1)
    assert not screen().is_one_list


def test_blind_forced_and_stand_ins_claims_are_nobodys_tell():
    game = MemoryTable("mia lives=1 higher", (ANNA, BEN)).begin()
    game.say(ANNA, "say 43")
    game.say(BEN, "roll", "blind")
    game.say(ANNA, "liar")
    assert game.table.ending and game.app.get(Habits, BEN) is None
    game.open("mia lives=1 german").begin().say(ANNA, "say 31")
    game.say(BEN, "roll", "say 32")
    game.say(ANNA, "roll", "say 66")
    game.say(BEN, "roll")
    game.say(ANNA, "liar")
    assert game.app.get(Habits, BEN).circles == {GROUP: {"mia/least": (1, 1)}}
    game.open("mia lives=2").begin().say(ANNA, "say 43")
    game.say(BEN, "liar")
    game.say(ANNA, "/away")
    while not game.table.ending:
        game.say(BEN, "liar")
    assert game.table.seats[0].stand_in_turns
    assert game.app.get(Habits, ANNA).circles[GROUP]["mia/opening"] == (2, 3)


def test_tells_are_added_up_by_linking_and_erased_by_forgetting():
    game = bluffed(MemoryTable("mia lives=5", (ANNA, WEBB)), 5)
    game.say(DORA, "/start")
    link(game.app, DORA, ANNA)
    assert "Dora lied in 5 of 5" in answer(game, WEBB, "/tells") and game.app.get(Habits, ANNA) is None
    game.say(DORA, "/forget all"), game.say(ANNA, "/forget all")
    assert not any(isinstance(each, Habits) for each in game.app.stored.values())


def test_the_button_in_private_shows_a_circles_tells_to_its_members_alone():
    game = bluffed(MemoryTable("mia lives=5", (ANNA, BEN)), 5)
    [stats] = game.say(BEN, "/stats")
    assert "Anna lied in 5 of 5" in game.tap(BEN, stats, "Tells")
    assert "No tells yet" in game.tap(DORA, stats, "Tells")
