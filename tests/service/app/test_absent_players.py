"""Sleepers, stand-ins and plans, as the others at the table see them."""

import re

import pytest

from service.chat.messages import Card, Popup
from service.chat.text import plain
from service.table import clocks
from service.table.options import HOUR, MINUTE
from tests.support.memory_app import GROUP
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, EMIL, WEBB, MemoryTable, labels
from tests.support.rig import at


def in_berlin(game):
    for player in game.players:
        game.say(player, "/timezone Berlin", group=GROUP if player == ANNA and game.group else None)
    return game


@pytest.mark.parametrize("cups", ["1", "each"])
def test_two_people_who_sit_down_by_sms_at_five_past_ten_are_both_prompted(cups):
    game = in_berlin(MemoryTable(f"mia cups={cups}", (DAVE, EMIL), None, now="2027-01-12 22:05")).begin()
    game.say(DAVE, "43")
    assert re.search("Reply ROLL|You open", game.last(EMIL))
    assert clocks.deadline(game.table, game.table.turn_of(1)) == at("2027-01-13 12:00")


@pytest.mark.parametrize("cups", ["1", "each"])
def test_after_fifteen_minutes_a_player_is_left_to_sleep_and_shown_as_asleep(cups):
    game = in_berlin(MemoryTable(f"mia cups={cups}", (ANNA, BEN), now="2027-01-12 22:05"))
    game.wait(16 * MINUTE)
    game.forget_messages()
    game.begin().say(ANNA, "43", "/status")
    for text in (game.card_text, game.last(ANNA)):
        assert "asleep until 08:00" in text and " by " not in text
    game.wait(at("2027-01-13 07:59") - game.app.now)
    assert game.to(BEN) == []
    game.wait(2 * MINUTE)
    assert [message.silent for message in game.to(BEN)] == [False]


def test_a_time_on_the_card_names_its_zone_and_a_players_own_is_on_their_clock():
    game = in_berlin(MemoryTable("mia quiet=off", (ANNA, BEN), now="2027-01-12 15:00"))
    game.say(BEN, "/timezone New York")
    game.begin().say(ANNA, "43")
    assert "by 19:01 CET" in game.card_text and game.last(BEN).endswith("by 13:01")
    game.say(BEN, "/pause")
    assert re.search(r"Paused until Wed 15:0\d CET", game.card_text)


@pytest.mark.parametrize("options", ["mia", "liars", "mia cups=each", "liars cups=each"])
def test_a_stand_ins_move_is_told_as_the_stand_ins(options):
    game = MemoryTable(options, (ANNA, DAVE, CLEO)).begin()
    game.say(ANNA, "/away")
    game.wait(5)
    if "cups" in options:
        game.say(DAVE, "31" if "mia" in options else "1 2")
    assert "Anna (away)" in game.card_text and "Anna's stand-in" in game.last(DAVE)
    assert "cups" in options or "Anna's stand-in" in game.card_text


@pytest.mark.parametrize("cups", ["1", "each"])
@pytest.mark.parametrize("group", [GROUP, None])
@pytest.mark.parametrize("late", [BEN, DAVE, WEBB])
def test_a_timeout_is_told_once_with_the_way_back(late, group, cups):
    game = MemoryTable(f"mia quiet=off cups={cups}", (ANNA, late), group).begin()
    game.wait(MINUTE)
    game.say(ANNA, "43")
    game.wait(4 * HOUR)
    game.say(ANNA, "/status", "/liar", "43")
    game.wait(HOUR)
    # A screen also points it out for a moment, beside the line that stays in its news.
    lasting = [each for each in game.to(late) if not getattr(each, "is_alert", False)]
    texts = [plain(each.text) for each in lasting if type(each).__name__ != "Board"]
    assert len([text for text in texts if re.search("(You|Webb) ran out of time", text)]) == 1
    assert len([text for text in texts if re.search("(/back|BACK) takes your seat", text)]) == 1


@pytest.mark.parametrize("cups", ["1", "each"])
def test_a_player_on_the_card_is_told_of_a_timeout_in_the_group(cups):
    game = MemoryTable(f"mia cups={cups} day", (ANNA, BEN), on_card=[BEN]).begin()
    game.wait(MINUTE)
    game.say(ANNA, "43")
    game.wait(4 * HOUR + 5)
    [told] = (post for post in game.posts() if "Ben ran out of time" in post)
    assert "I'm back" in told and "I'm back" in labels(game.card)


@pytest.mark.parametrize(("timeout", "told"), [("standin", "so a stand-in"), ("penalty", "and loses a life")])
def test_by_sms_a_timeout_is_not_crowded_out_by_what_follows_in_six_cups(timeout, told):
    game = MemoryTable(f"liars cups=6 lives=6 dice=1 quiet=off timeout={timeout}", (ANNA, DAVE)).begin(
        [1] * 99
    )
    game.say(DAVE, *["1 2"] * 3)
    game.say(ANNA, *["1 5"] * 2, *["2 5"] * 4)
    assert len(game.table.cups_waiting_for(1)) == 6
    game.wait(4 * HOUR)
    assert sum(bool(re.search(f"ran out of time,? {told}", text)) for text in game.texts(DAVE)) == 1


def test_away_and_back_reach_the_same_tables_and_say_so():
    game = MemoryTable("mia", (ANNA, BEN)).begin()
    first, game.group = game.code, "tg:-200"
    game.open("liars").begin(())

    def seats_away():
        return [game.app.table(code).seats[1].away for code in (first, game.code)]

    for command, away, reach in (
        ("/away", [True, True], "all 2 of your tables"),
        ("/back", [False, False], "all 2 of your tables"),
        (f"/away {first}", [True, False], f"table {first} only"),
        (f"/back {first}", [False, False], f"table {first} only"),
    ):
        sent = game.say(BEN, command, group=GROUP)
        assert seats_away() == away and any(reach in plain(each.text) for each in sent), command


def seen_by_others(game, planner):
    return [
        (moment, each.to, each.text, each.buttons, each.silent, isinstance(each, Card) and each.fresh)
        for moment, each in game.sent
        if each.to != planner and not isinstance(each, Popup)
    ]


@pytest.mark.parametrize("cups", ["1", "each"])
@pytest.mark.parametrize("now", ["2027-01-12 12:00", "2027-01-12 23:00"], ids=["day", "night"])
@pytest.mark.parametrize("place", ["no group", "no private chat", "private chat"])
def test_others_cannot_tell_a_plan_from_a_player_who_is_quick(place, now, cups):
    group, on_card = None if place == "no group" else GROUP, [BEN] * (place == "no private chat")

    def until_it_fits(has_plan):
        game = MemoryTable(f"mia cups={cups}", (ANNA, BEN, DAVE, WEBB), group, on_card, now)
        game.say(BEN, "/timezone Berlin", group=group)
        game.begin()
        if cups == "each":
            game.tap(BEN, game.card if on_card else game.prompt(BEN), "31")
        game.wait(20 * MINUTE)
        game.forget_messages()
        game.say(BEN, "plan call 65" if has_plan else "dice", tap="tap", group=group)
        game.say(ANNA, "66")
        game.say(ANNA, "/status", after=1)
        game.say(DAVE, "STATUS", after=1)
        return game

    planned, plain_game = until_it_fits(True), until_it_fits(False)
    assert seen_by_others(planned, BEN) == seen_by_others(plain_game, BEN) != []

    fires_in = planned.table.turn_of(1).auto_at - planned.app.now
    planned.wait(fires_in + 1)
    assert planned.table.lives[0] == 5
    if "12:00" in now:
        button = plain_game.card if on_card else plain_game.prompt(BEN)
        plain_game.tap(BEN, button, "Liar!", after=fires_in)
        plain_game.wait(1)
        ours, theirs = ([seen[1:] for seen in seen_by_others(game, BEN)] for game in (planned, plain_game))
        assert ours == theirs
