"""The recap, rematches, standings and the replay."""

import re
from itertools import pairwise

import pytest

from service.chat.messages import Erasure
from service.table.options import DAY
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, MemoryTable, labels
from tests.support.played_games import play, seeded_lobby


def anna_wins(game, options=None):
    """Anna's 43 on a 31 gets through, and Ben's 66 on a 41 is called by the next seat."""
    if options:
        game.open(options)
    game.begin([3, 1, 4, 1, 3, 1])
    game.say(ANNA, "/say 43")
    game.say(BEN, "/roll", "/say 66")
    game.say(game.players[2 % len(game.players)], "/liar")
    return game


def finished(options="", players=(ANNA, BEN), **details):
    return anna_wins(MemoryTable(f"mia lives=1 {options}", players, **details))


def answer(game, player, text):
    game.say(player, text)
    return game.last(player)


def rematch(game, player, options=""):
    old = game.code
    game.say(player, f"/rematch {options}")
    game.code = game.app.table(old).rematch
    return old


def test_a_sealed_recap_names_the_bluff_without_its_dice_and_promises_no_more():
    game = finished("sealed", (ANNA, BEN, DAVE))
    assert "Boldest bluff: Ben, with 66 in round 1." in game.posts()[-1]
    assert "REMATCH" in game.last(DAVE) and "REPLAY" not in game.last(DAVE)


def test_a_streak_and_the_change_of_rating_reach_a_phone_too():
    game = finished(players=(ANNA, BEN, DAVE))
    anna_wins(game, "mia")
    assert re.search(r"1\. Dave ♥1 · rating \d+ \(\+\d+\) · 🔥 2 wins in a row", game.posts()[-1])
    assert re.search(r"Dave still leads in January\. Anna is \d+ points behind", game.posts()[-1])
    assert re.search(r"Your season: rating \d+ \(\+\d+\), 2 wins in a row", game.last(DAVE))


def test_the_recap_tells_of_a_shared_lead_and_of_a_leader_who_was_not_there():
    game = MemoryTable("mia lives=1 timeout=penalty").begin()
    game.wait(DAY / 4)
    assert "Ben and Cleo share the lead in January" in game.posts()[-1]
    game = finished(players=(ANNA, BEN, CLEO))
    anna_wins(game, "mia")
    game.players = (ANNA, BEN)
    assert "January's leader sat this one out" in anna_wins(game, "mia").posts()[-1]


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


def test_stats_before_any_game_and_of_a_stranger():
    game = MemoryTable("mia lives=1", (ANNA, BEN))
    assert answer(game, ANNA, "/stats") == "You have not finished a game yet."
    anna_wins(game)
    assert answer(game, BEN, "/stats an").startswith("⚔️ Ben 0 : 1 Anna")
    assert "no game with anyone of that name" in answer(game, BEN, "/stats Zoe")


def test_forgetting_reaches_a_name_that_was_shown_at_a_table_long_gone():
    game = finished()
    game.wait(15 * DAY)
    assert game.table is None and game.app.player(BEN).shown_as == []
    [erasure] = (each for each in game.say(BEN, "/forget all") if isinstance(each, Erasure))
    assert erasure.names == {game.code: ["Ben"]} and game.app.career(BEN) is None


def test_the_season_ends_at_midnight_on_the_groups_clock():
    game = MemoryTable("mia lives=1", (ANNA, BEN), now="2027-02-01 03:00")
    game.say(ANNA, "/timezone New York", group=game.group)
    assert "lead in January" in anna_wins(game).posts()[-1]
    game.wait(DAY)
    stats = answer(game, BEN, "/stats")
    assert "February's season\nNo game yet" in stats and "Champion of January: Anna" in stats


def test_the_replay_shows_the_dice_behind_each_claim_once_the_game_is_over():
    game = anna_wins(MemoryTable("mia lives=2", (ANNA, BEN)))
    game.say(game.table.seats[game.table.turn.seat].player, "/say 65")
    during = answer(game, BEN, "/replay")
    assert "Anna: 43\nBen: 66\n" in during and "65" not in during and "🎭" not in during
    play(game).wait(13 * DAY)
    after = answer(game, BEN, f"/replay {game.code}")
    assert "Anna: 43 (had ⚂⚀ 31) 🎭\nBen: 66 (had ⚃⚀ 41) 🎭\n" in after and "65 (had ⚂⚀ 31)" in after


def test_a_sealed_replay_has_only_what_was_called():
    replay = answer(finished("sealed"), BEN, "/replay")
    assert "Anna: 43\nBen: 66\n" in replay and "41" in replay and "31" not in replay


@pytest.mark.parametrize(
    "options", ["mia lives=12 survivor", "mia cups=each lives=9", "liars cups=2 lives=5"]
)
def test_a_long_replay_has_every_claim_once_and_agrees_with_every_call(options):
    game, pages = play(seeded_lobby(options).begin(())), []
    pages.append(answer(game, ANNA, "/replay"))
    while "Earlier rounds" in labels(game.to(ANNA)[-1]):
        pages.append(answer(game, ANNA, f"/replay {len(pages) + 1}"))
    told, tallies = "\n".join(pages).splitlines(), [seat.tally for seat in game.table.seats]
    assert len(pages) > 1 and max(map(len, pages)) < 4096
    news = [type(event).__name__ for _, entry in game.app.log for event in entry.news]
    claims = [line for line in told if re.search(r" \((had|held) ", line)]
    assert len(claims) == news.count("Claimed") + news.count("BidPlaced")
    called = [before for before, line in pairwise(told) if " called " in line]
    assert len(called) == sum(tally.calls for tally in tallies)
    assert sum(line.endswith("🎭") for line in called) == sum(tally.catches for tally in tallies)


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
