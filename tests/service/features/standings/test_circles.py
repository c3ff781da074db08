"""The circle in which a table counts, and a player's list of circles."""

import pytest

from service.features.standings.records import Standing
from service.features.standings.results import _merged_streak
from service.table.score import Score
from tests.support.endings import anna_wins, answer, finished
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, DORA, GROUP, labels


def again(game, players, group=None):
    game.players, game.group = players, group
    return anna_wins(game, "mia lives=1").app.read_state(game.code).results.circle


def test_friends_who_open_a_new_table_keep_their_standings():
    game = finished(players=(ANNA, BEN, CLEO), group=None)
    first = game.table.circle
    assert again(game, (ANNA, BEN, CLEO)) == again(game, (ANNA, BEN, DORA)) == first
    assert "Anna: rating" in (stats := answer(game, ANNA, "/stats #all")) and stats.count("of 3") == 3
    assert again(game, (ANNA, BEN, "tg:7", "tg:8")) != first


def test_of_several_circles_it_is_the_one_where_they_last_played_together():
    game = finished(players=(ANNA, BEN, CLEO), group=None)
    first = game.table.circle
    again(game, (ANNA, BEN), GROUP)
    assert again(game, (ANNA, BEN)) == GROUP
    assert again(game, (ANNA, BEN, CLEO)) == again(game, (ANNA, BEN)) == first


def test_a_guest_in_a_groups_standings_has_no_rights_there_and_can_be_forgotten():
    game = finished()
    assert again(game, (ANNA, BEN, DAVE)) == GROUP
    assert game.app.player(DAVE).ranked_in == game.app.player(DAVE).groups == []
    game.say(DAVE, "/forget")
    assert {each.player for each in game.app.stored.values() if isinstance(each, Standing)} == {ANNA, BEN}


def test_my_other_circles_are_listed_by_their_members_names():
    game = finished(players=(ANNA, BEN, DAVE), group=None)
    again(game, (ANNA, BEN, DAVE), GROUP)
    game.say(BEN, "/name Benny")
    again(game, (ANNA, BEN, CLEO), "tg:-200")
    game.say(ANNA, "/stats")
    listing = game.to(ANNA)[-1]
    assert labels(listing) == ["All figures", *["Dave and Benny"] * 2]
    game.say(ANNA, listing.buttons[1][0].data.removeprefix(":::"), tap="tap")
    assert "1. Dave" in game.last(ANNA) and "Cleo and Benny" in labels(game.to(ANNA)[-1])
    assert "STATS 2: with Anna and Benny" in answer(game, DAVE, "stats")
    assert "STATS 1: with Anna and Benny" in answer(game, DAVE, "stats 2")
    assert "no such circle" in answer(game, CLEO, listing.buttons[1][0].data.removeprefix(":::"))


@pytest.mark.parametrize(
    ("one", "other", "streak"),
    [
        ("WWW..", "...LW", 1),
        ("L.W.W", ".W.W.", 4),
        ("WW..", "..WW", 4),
        ("..WW", "WL..", 2),
        ("WW.", "..L", 0),
    ],
)
def test_a_merged_streak_follows_the_order_of_the_games(one, other, streak):
    def standing(games):
        results, dates = games.replace(".", ""), [n for n, each in enumerate(games) if each != "."]
        wins = len(results.rpartition("L")[2])
        return Standing("c", "p", Score(games=len(results)), streak=wins, played_at=dates)

    assert _merged_streak(standing(one), standing(other)) == streak


def test_a_results_button_shows_the_circle_that_its_game_counted_in():
    game = finished(players=(ANNA, BEN, CLEO), group=None)
    again(game, (ANNA, BEN))
    result = game.prompt(ANNA)
    again(game, (ANNA, BEN, DORA), GROUP)
    game.tap(ANNA, result, "Standings")
    assert "Cleo" in game.last(ANNA) and "Dora" not in game.last(ANNA)
