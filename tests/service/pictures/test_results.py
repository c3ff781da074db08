"""A game's result is a picture in a chat, and shows what happened."""

import pytest

from service import pictures
from service.chat.text import plain
from service.table.marks import unmarked
from tests.support.endings import finished, play_out
from tests.support.memory_app import GROUP
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, NAMES, MemoryTable
from tests.support.played_games import play, seeded_lobby


@pytest.fixture
def drawn(monkeypatch):
    drawn, draw = [], pictures.draw
    monkeypatch.setattr(pictures, "draw", lambda picture: drawn.append(picture) or draw(picture))
    return drawn


def pictures_in(game):
    return {message.to: message.picture for _, message in game.sent if message.picture}


@pytest.mark.parametrize("options", ["mia lives=2", "liars cups=each", "perudo"])
def test_with_no_group_each_chat_gets_the_places_and_everyones_lives(options):
    game = play(seeded_lobby(options, (ANNA, BEN, DAVE), group=None).begin(()))
    table, shown = game.table, pictures_in(game)
    assert set(shown) == {ANNA, BEN} and shown[ANNA] == shown[BEN]
    assert [each.place for each in shown[ANNA].finishers] == sorted(table.places)
    for each in shown[ANNA].finishers:
        assert each.name == NAMES[table.seats[each.seat].player]
        assert (each.lives[0], each.lives[-1]) == (table.options.rules.starting_lives, table.lives[each.seat])
        assert shown[ANNA].subtitle == f"{len(each.lives) - 1} rounds"
    assert shown[ANNA].counts_dice == options.startswith("perudo")


def test_a_bluffed_bid_is_shown_with_its_bidders_dice_and_the_tables_count():
    game = MemoryTable("liars lives=1 dice=2", (ANNA, BEN)).begin([2, 3, 5, 6])
    game.say(ANNA, "bid 4 5")
    game.say(BEN, "liar")
    [picture] = pictures_in(game).values()
    bluff = picture.bluff
    assert (bluff.name, bluff.times, bluff.claimed, bluff.held) == ("Anna", 4, (5,), (2, 3))
    assert (bluff.note, picture.subtitle) == ("The table had 1", "1 round")


def test_an_abandoned_game_has_no_picture():
    game = MemoryTable().begin()
    for player in (ANNA, BEN, CLEO):
        game.say(player, "/abandon")
    assert game.table.ending == "abandoned" and not pictures_in(game)


def test_the_buttons_under_a_groups_picture_work(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    play_out(rig, group, anna, ben)
    result, code = group.last, rig.table().code
    assert result.photo and result.text.startswith("🏆 Anna wins") and not result.silent
    for label in ("Replay", "Standings", "Rematch"):
        assert ben.tap(result, label).answer
    assert rig.table(code).rematch


def test_a_player_who_is_forgotten_while_the_result_waits_is_not_drawn(rig, drawn):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.telegram.fail_next("sendPhoto", status=429, retry_after=60)
    play_out(rig, group, anna, ben)
    ben.say("/forget")
    ben.say("/forget yes")
    rig.wait(90)
    assert "Ben" in repr(drawn[0]) and "Ben" not in repr(drawn[-1])
    assert [unmarked(each.name) for each in drawn[-1].finishers] == ["Anna", "?"]
    assert any(each.photo for each in group.bot_messages)


def test_the_standings_are_a_picture_of_the_list_that_their_words_open_with():
    game = finished()
    for where in (GROUP, None):
        [answer] = game.say(BEN, "/stats", group=where)
        rows = [(each.place, each.name, each.rating, each.record) for each in answer.picture.rows]
        assert rows == [(1, "Anna", 1082, "won 1 of 1"), (2, "Ben", 956, "won 0 of 1")]
        assert answer.picture.subtitle == "January"
        assert plain(answer.text).startswith("📅 January's season\n1. Anna 1082\n2. Ben 956\nA rating starts")
        game.tap(BEN, answer, "All figures")
        assert "1. Anna: rating 1082, won 1 of 1" in game.last(BEN)
    assert not any(each.picture for each in MemoryTable().say(ANNA, "/stats", group=GROUP))


def test_a_player_who_is_forgotten_while_the_standings_wait_is_not_drawn(rig, drawn):
    group, anna, ben = rig.friends("Anna", "Ben")
    play_out(rig, group, anna, ben)
    rig.telegram.fail_next("sendPhoto", status=429, retry_after=60)
    anna.say("/stats", group)
    ben.say("/forget")
    ben.say("/forget yes")
    rig.wait(90)
    assert [[unmarked(row.name) for row in each.rows] for each in drawn[1:]] == [
        ["Anna", "Ben"],
        ["Anna", "?"],
    ]
