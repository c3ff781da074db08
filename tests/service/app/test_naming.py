"""Whom a typed name means, for every command that takes one."""

import pytest

from tests.support.endings import answer, finished
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, GROUP, MemoryTable, labels


def names(game):
    return [seat.name for seat in game.table.seats]


def duel(game):
    return next(table for table in game.app.tables() if table.duel)


def test_the_start_of_a_name_removes_nobody_unasked():
    game = MemoryTable()
    game.say(BEN, "/name Dan", "/leave")
    game.say(CLEO, "/name Daniela")
    assert answer(game, ANNA, "/kick Dan") == "Do you mean Daniela?" and names(game) == ["Anna", "Daniela"]
    game.tap(ANNA, game.to(ANNA)[-1], "Daniela")
    assert names(game) == ["Anna"]


def test_the_answer_is_about_that_person_whoever_takes_their_name_or_seat():
    game = MemoryTable()
    game.say(ANNA, "/kick Be")
    question = game.to(ANNA)[-1]
    game.say(BEN, "/leave")
    game.say(CLEO, "/name Ben")
    game.tap(ANNA, question, "Ben")
    assert names(game) == ["Anna", "Ben"]


def test_by_text_it_takes_a_yes_and_a_computer_player_can_be_meant():
    game = MemoryTable(players=(DAVE, BEN), group=None)
    game.say(DAVE, "/addbot")
    assert answer(game, DAVE, "KICK Ro") == "Do you mean Robo? Reply YES or NO."
    game.say(DAVE, "yes")
    assert names(game) == ["Dave", "Ben"]


def test_several_names_that_start_alike_are_all_offered():
    game = MemoryTable()
    game.say(CLEO, "/name Bea")
    game.say(ANNA, "/mute be")
    assert labels(game.to(ANNA)[-1]) == ["Ben", "Bea"] and not game.app.player(ANNA).muted
    assert "nothing that Bea says" in game.tap(ANNA, game.to(ANNA)[-1], "Bea")


def test_a_rival_in_the_standings_is_asked_about():
    game = finished()
    assert answer(game, BEN, "/stats an") == "Do you mean Anna?"
    assert answer(game, BEN, "yes").startswith("⚔️ Ben 0 : 1 Anna")


def test_a_duel_is_asked_about_and_keeps_its_options():
    game = finished()
    game.say(ANNA, "/duel Be liars lives=1", group=GROUP)
    assert game.posts()[-1] == "Do you mean Ben?" and len(game.app.tables()) == 1
    game.tap(ANNA, game.to(GROUP)[-1], "Ben")
    assert (duel(game).duel.player, duel(game).options.rules.name) == (BEN, "liars")


@pytest.mark.parametrize(
    ("command", "is_done"),
    [
        ("/kick @Ben", lambda game: names(game) == ["Anna", "Ben"]),
        ("/mute @ben", lambda game: "nothing that Cleo says" in game.last(ANNA)),
        ("/duel @BEN", lambda game: duel(game).duel.player == CLEO),
    ],
)
def test_an_account_is_meant_and_not_whoever_has_that_name(command, is_done):
    game = MemoryTable()
    game.say(CLEO, "/status", username="ben")
    game.say(ANNA, command, group=GROUP)
    assert is_done(game)


@pytest.mark.parametrize(("typed", "impostor"), [("@zed_1", "@zed_1"), ("Zed", "Zedekiah")])
def test_a_duel_with_a_stranger_is_theirs_alone(typed, impostor):
    game = MemoryTable(None)
    game.say(ANNA, f"/duel {typed}", group=GROUP)
    game.say(BEN, f"/name {impostor}", f"/join {duel(game).code}")
    assert duel(game).game is None
    game.say("tg:9", f"/join {duel(game).code}", username="Zed_1")
    assert duel(game).game


def test_a_typed_name_outranks_the_message_that_it_replies_to():
    game = MemoryTable()
    game.say(ANNA, "/duel Ben", group=GROUP, points_at=(CLEO, "Cleo"))
    assert duel(game).duel.player == BEN


def test_a_name_in_a_reply_means_whoever_is_replied_to():
    game = MemoryTable(None)
    game.say(ANNA, "/name Ben")
    game.open("mia").begin()
    game.say(CLEO, "/kick Ben", group=game.group, points_at=(BEN, "Ben"))
    assert [vote.target for vote in game.table.votes] == [1]
