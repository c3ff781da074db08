"""Only what was earned is rated, and level players are treated alike."""

import re

import pytest

from service.features.standings.records import Standing
from service.table.options import DAY
from tests.support.endings import anna_wins, answer, finished
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, GROUP, MemoryTable, labels


def ratings(game):
    found = game.app.ranked(Standing, GROUP, 20)
    return {each.score.name: each.score.rating for each in found}


def anna_leads(players=(ANNA, BEN)):
    """Everyone has moved, and Ben has lost a life."""
    return anna_wins(MemoryTable("mia lives=3", players))


@pytest.mark.parametrize("options", ["live", "live timeout=penalty"])
def test_a_seat_whose_owner_made_no_move_is_not_rated_and_gives_no_rating(options):
    game = MemoryTable(f"mia lives=1 {options}", (ANNA, BEN)).begin()
    game.say(ANNA, "/say 31")
    for _ in range(20):
        game.wait(50)
        game.say(ANNA, "/liar", after=0)
    assert game.table.ending == "played" and ratings(game) == {}
    assert re.search("Ben made no move: .*not rated", game.posts()[-1])
    assert answer(game, BEN, "/stats") == answer(game, ANNA, "/stats") == "You have not finished a game yet."


def test_the_others_are_rated_as_if_the_idle_seat_were_not_there():
    game = MemoryTable("mia lives=1").begin()
    game.say(CLEO, "/leave")
    game.say(ANNA, "/say 66")
    game.say(BEN, "/liar")
    assert ratings(game) == {"Ben": 1082, "Anna": 956}


@pytest.mark.parametrize(
    ("is_admin", "command"),
    [(False, "/abandon"), (False, "/kick Anna"), (True, "/abandon"), (True, "/kick Anna")],
)
def test_whoever_ends_a_game_without_its_leader_is_rated_as_having_left(is_admin, command):
    game = anna_leads()
    if not is_admin:
        game.say(ANNA, "/away")
    game.say(BEN, command, group=GROUP, is_admin=is_admin, after=0)
    assert "you are rated as having left" in game.last(BEN) and not game.table.ending
    game.say(BEN, "yes", after=0)
    assert ratings(game) == {"Anna": 1082, "Ben": 956}
    assert "Rated as having left, for ending it while behind: Ben." in game.posts()[-1]
    assert "Ben wins" not in game.posts()[-1]


def test_the_question_before_ending_a_game_names_its_price():
    game = anna_leads()
    game.say(ANNA, "/away")
    game.say(BEN, "abandon", after=0)
    assert "you are rated as having left" in game.last(BEN) and not game.table.ending


@pytest.mark.parametrize(
    "steps",
    [
        [(BEN, "/abandon"), (BEN, "yes"), (ANNA, "/abandon")],
        [(BEN, "/away"), (ANNA, "/abandon")],
        [(BEN, "/away"), (ANNA, "/kick Ben")],
    ],
)
def test_a_game_that_its_leader_ends_or_agrees_to_end_is_not_rated(steps):
    game = anna_leads()
    for player, command in steps:
        game.say(player, command, after=0)
    assert game.table.ending and ratings(game) == {}


def test_of_a_majority_only_those_behind_are_rated_as_having_left():
    game = anna_leads((ANNA, BEN, CLEO))
    game.say(BEN, "/abandon", "yes")
    game.say(CLEO, "/abandon")
    rated = ratings(game)
    assert rated["Anna"] == rated["Cleo"] > 1000 > rated["Ben"]


def test_removing_the_leader_first_is_no_way_round_that():
    game = anna_leads((ANNA, BEN, CLEO))
    for command in ("/kick Anna", "/abandon"):
        game.say(BEN, command, "yes")
        game.say(CLEO, command)
    rated = ratings(game)
    assert rated["Anna"] > 1000 > rated["Ben"]


def test_a_leader_who_is_voted_out_loses_no_rating():
    game = anna_leads((ANNA, BEN, CLEO))
    game.say(BEN, "/kick Anna")
    game.say(CLEO, "/kick Anna")
    game.say(BEN, "/leave")
    assert ratings(game) == {"Cleo": 1082, "Ben": 956}


def test_level_players_share_a_rank_and_a_title_under_their_present_names():
    game = finished()
    game.players = (CLEO, DAVE)
    game.open("mia lives=1").begin()
    game.say(CLEO, "/say 31")
    game.say(DAVE, "/liar")
    assert "Cleo shares the lead in January" in game.posts()[-1]
    game.say(ANNA, "/name Sasha")
    game.wait(25 * DAY)
    lines = answer(game, BEN, "/stats #all").splitlines()
    assert lines[0] == "👑 Champions of January: Sasha and Cleo"
    assert [line.partition(":")[0] for line in lines[3:7]] == ["1. Sasha", "1. Cleo", "3. Dave", "3. Ben"]
    assert answer(game, BEN, "/stats sasha").startswith("⚔️ Ben 0 : 1 Sasha")


def test_a_vote_that_cannot_pass_is_neither_offered_nor_opened():
    game = anna_leads()
    game.say(BEN, "/kick")
    assert labels(game.to(BEN)[-1]) == ["Leave the game myself"]
    assert "could not pass" in answer(game, BEN, "/kick Anna") and not game.table.votes
    game.say(ANNA, "/away")
    game.say(BEN, "/kick", after=0)
    assert "Vote to remove Anna" in labels(game.to(BEN)[-1])


def test_a_vote_fails_once_it_can_no_longer_pass():
    game = anna_leads((ANNA, BEN, CLEO))
    game.say(BEN, "/kick Anna")
    assert game.table.votes
    game.say(CLEO, "/leave")
    assert not game.table.votes and not game.table.ending
