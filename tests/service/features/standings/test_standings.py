"""The recap's ratings and streaks, seasons, and `/stats`."""

import re

from service.table.options import DAY
from tests.support.endings import anna_wins, answer, finished, play_out
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, MemoryTable
from tests.support.rig import HOUR


def test_the_recap_says_who_won_and_why_the_best_moment_and_the_season():
    game = finished()
    assert game.posts()[-1].splitlines() == [
        "🏆 Anna wins!",
        "Anna ♥1 · Ben ♥0",
        "The last player left wins.",
        "🎭 Boldest bluff: Ben, with 66 (had 41).",
        "📅 Anna takes the lead in January.",
    ]


def test_standings_count_a_game_only_once_it_is_over(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    play_out(rig, group, anna, ben)
    anna.say("/stats #all", group)
    standings = group.last.text
    assert standings.splitlines()[1:] == [
        "1. Anna: rating 1082, won 1 of 1, bluffs in 100% of claims, right calls 100%",
        "2. Ben: rating 956, won 0 of 1, bluffs in 100% of claims",
        "",
        "A rating starts at 1000, and rises when you place above others.",
    ]
    rig.deal(group, [anna, ben], dice=[5, 4])
    anna.say("/say 54", group)
    anna.say("/stats #all", group)
    assert group.last.text == standings
    ben.say("/stats #all")
    assert (
        ben.chat.last.text == f"{standings}\n\nYour record: rating 956, won 0 of 1, bluffs in 100% of claims."
    )


def test_a_stand_ins_moves_are_not_the_players():
    game = MemoryTable("mia lives=1 day", (ANNA, BEN)).begin([3, 1, 4, 1, 3, 1])
    game.say(ANNA, "/say 31")
    game.say(BEN, "/roll", "/say 41")
    game.say(BEN, "/liar", group=game.group, after=12 * HOUR + 10)
    stats = answer(game, ANNA, "/stats #all")
    assert "of 1" in stats and game.table.seats[0].stand_in_turns == 1
    assert game.app.player(ANNA).score.tally.claims == 1


def test_a_game_won_by_removing_the_last_rival_does_not_count():
    game = MemoryTable("mia", (ANNA,))
    game.say(ANNA, "/addbot", "/begin", "/kick Robo", "/stats", group=game.group, after=0)
    assert "No game has been finished" in game.posts()[-1]


def test_a_streak_and_the_change_of_rating_reach_a_phone_too():
    game = finished(players=(ANNA, BEN, DAVE))
    anna_wins(game, "mia")
    assert "🔥 Dave has won 2 in a row.\n📅 Dave still leads in January." in game.posts()[-1]
    assert re.search(r"Your season: rating \d+ \(\+\d+\), 2 wins in a row", game.last(DAVE))


def test_the_recap_tells_of_a_shared_lead_and_not_of_a_leader_who_was_not_there():
    game = MemoryTable("mia lives=1 timeout=penalty day").begin([3, 1, 3, 2, 4, 1])
    for player, moves in ((ANNA, ["/say 31"]), (BEN, ["/roll", "/say 32"]), (CLEO, ["/roll", "/say 41"])):
        game.say(player, *moves)
    game.wait(DAY)
    assert "Ben and Cleo share the lead in January" in game.posts()[-1]
    game = finished(players=(ANNA, BEN, CLEO))
    anna_wins(game, "mia")
    game.players = (ANNA, BEN)
    assert "January" not in anna_wins(game, "mia").posts()[-1]


def test_stats_before_any_game_and_of_a_stranger():
    game = MemoryTable("mia lives=1", (ANNA, BEN))
    assert answer(game, ANNA, "/stats") == "You have not finished a game yet."
    anna_wins(game)
    assert answer(game, BEN, "/stats anna").startswith("⚔️ Ben 0 : 1 Anna")
    assert "no game with anyone of that name" in answer(game, BEN, "/stats Zoe")


def test_the_season_ends_at_midnight_on_the_groups_clock():
    game = MemoryTable("mia lives=1", (ANNA, BEN), now="2027-02-01 03:00")
    game.say(ANNA, "/timezone New York", group=game.group)
    assert "lead in January" in anna_wins(game).posts()[-1]
    game.wait(DAY)
    stats = answer(game, BEN, "/stats")
    assert "season" not in stats and "Champion of January: Anna" in stats
