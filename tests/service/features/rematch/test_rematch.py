"""Rematches, and the seats that latecomers get in the next game."""

import re

import pytest

from service.table.options import DAY
from tests.support.endings import anna_wins, answer, finished
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, MemoryTable
from tests.support.played_games import play
from tests.support.rig import card_in, code_on


def rematch(game, player, options=""):
    old = game.code
    game.say(player, f"/rematch {options}")
    game.code = game.app.table(old).rematch
    return old


def test_a_rematch_takes_changed_options_and_latecomers():
    game = MemoryTable("mia lives=1 turn=2h", (ANNA, BEN)).begin()
    game.say(DAVE, f"join {game.code} Dave")
    play(game)
    assert "lives" in answer(game, BEN, "/rematch lives=0") and not game.table.rematch
    rematch(game, BEN, "lives=2")
    assert game.table.players() == [ANNA, BEN, DAVE] and game.table.status == "playing"
    assert (game.table.lives, game.table.options.turn) == ((2, 2, 2), 7200)


def test_only_a_player_can_call_a_rematch_and_only_once():
    game = finished()
    game.say(CLEO, "/rematch", group=game.group)
    assert not game.table.rematch
    old = rematch(game, ANNA)
    assert game.code in answer(game, BEN, f"{old} rematch") and len(game.app.tables()) == 2


@pytest.mark.parametrize("wait", [10, DAY])
def test_a_lobby_that_closed_without_a_game_does_not_use_up_the_rematch(wait):
    game = finished()
    old = game.code
    game.players = (ANNA,)
    game.open("mia").say(ANNA, "/leave")
    game.say(BEN, f"{old} rematch", after=wait)
    assert game.app.table(game.app.table(old).rematch).status == "playing"


def test_rematches_with_no_group_are_one_circle_and_the_first_invitation_still_works():
    game = finished(group=None)
    first = rematch(game, ANNA)
    rematch(play(game), BEN, "options")
    game.say(DAVE, f"join {first} Dave")
    assert game.table.players() == [ANNA, BEN, DAVE]
    play(game.begin(()))
    assert re.findall(r"Anna: rating \d+, won \d of (\d)", answer(game, ANNA, "/stats")) == ["3", "3"]

    game.players = (ANNA, BEN)
    stats = answer(anna_wins(game, "mia lives=1"), ANNA, "/stats")
    assert re.findall(r"Anna: rating \d+, won \d of (\d)", stats) == ["1", "1"] and "Dave" not in stats


@pytest.mark.parametrize(
    ("opener", "options", "is_seated"), [(ANNA, "", True), (ANNA, "solo", False), (BEN, "", False)]
)
def test_with_no_group_a_latecomer_follows_the_opener_to_a_new_table(opener, options, is_seated):
    game = MemoryTable("mia lives=1 quiet=off", (ANNA, BEN), group=None).begin()
    game.say(CLEO, f"/join {game.code}")
    game.say(ANNA, "43")
    game.say(BEN, "/liar")
    game.say(opener, f"/liars {options}")
    [new] = (table for table in game.app.tables() if not table.ending)
    assert (CLEO in new.players()) == is_seated


def test_one_tap_deals_a_rematch_with_the_latecomer(rig):
    group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
    code = rig.deal(group, [anna, ben], "/mia lives=1 lille")
    cleo.say("/join", group)
    assert "seat in the rematch" in cleo.chat.last.text and "In the rematch: Cleo" in card_in(group).text
    anna.say("/say 43", group)
    ben.say("/liar", group)
    recap = group.last
    ben.tap(recap, "Rematch")
    table = rig.table(code_on(card_in(group)))
    assert [seat.name for seat in table.seats] == ["Anna", "Ben", "Cleo"]
    assert (table.status, table.options) == ("playing", rig.table(code).options)
    assert table.code in anna.tap(recap, "Rematch").answer.text


def test_a_rematch_leaves_out_those_who_have_gone_since(rig):
    group, *users = rig.friends("Anna", "Ben", "Cleo", "Dora")
    rig.deal(group, users, "/mia lives=1")
    users[0].say("/say 43", group)
    users[1].say("/liar", group)
    users[2].leave(group)
    users[3].say("leave")
    users[0].say("/rematch", group)
    assert [seat.name for seat in rig.table().seats] == ["Anna", "Ben"]


def test_a_latecomer_is_seated_even_if_the_next_game_is_no_rematch():
    game = MemoryTable("mia lives=1", (ANNA, BEN)).begin()
    for player, command in ((CLEO, "/join"), (ANNA, "/say 43"), (BEN, "/liar"), (ANNA, "/liars")):
        game.say(player, command, group=game.group)
    assert "Seated: Anna, Cleo." in game.card_text
    assert game.card.table in answer(game, BEN, f"/join {game.code}") and game.card.table != game.code
