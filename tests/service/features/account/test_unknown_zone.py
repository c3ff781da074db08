"""A player whose time zone nobody knows is asked for it, and no night runs out their default clock."""

import pytest

from service.chat.text import plain
from service.table import clocks
from service.table.options import HOUR
from tests.support.memory_app import GROUP
from tests.support.memory_table import ANNA, BEN, DAVE, WEBB, MemoryTable, labels


def questions(game, address):
    return [each for each in game.to(address) if "What time is it" in plain(each.text)]


def hours_given(game):
    return round((clocks.deadline(game.table) - game.app.now) / HOUR)


def test_a_turn_that_begins_at_midnight_is_still_open_in_the_morning():
    game = MemoryTable("mia", (ANNA, BEN), now="2027-01-13 00:58").begin()
    game.wait(12 * HOUR - 60)
    assert not game.table.seats[0].away
    game.wait(120)
    assert game.table.seats[0].away


@pytest.mark.parametrize(
    ("options", "hours"),
    [("", 12), ("quick", 12), ("day", 4), ("turn=4h", 4), ("turn=2h", 2), ("slow", 24), ("quiet=off", 4)],
)
def test_a_length_that_the_table_chose_stands(options, hours):
    game = MemoryTable(f"mia {options}", (ANNA, BEN))
    game.say(ANNA, "/set lives=3")
    assert hours_given(game.begin()) == hours


@pytest.mark.parametrize("friend", [BEN, DAVE, WEBB])
def test_each_player_is_asked_once_and_without_a_sound(friend):
    game = MemoryTable("mia", (ANNA, friend)).begin()
    game.say(ANNA, "31")
    game.say(friend, "liar", "/leave")
    game.open("mia").begin()
    assert [[each.silent for each in questions(game, to)] for to in (ANNA, friend)] == [[True], [True]]


def test_one_tap_answers_and_the_next_turn_has_the_default_length():
    game = MemoryTable("mia", (ANNA, BEN)).begin()
    game.tap(BEN, questions(game, BEN)[0], "12:00")
    game.say(ANNA, "31")
    assert hours_given(game) == 4 and game.table.turn.quiet


def test_a_group_is_asked_only_when_a_player_taps_the_cards_button():
    game = MemoryTable("mia", (ANNA, BEN), on_card=(ANNA, BEN)).begin()
    assert not questions(game, GROUP) and hours_given(game) == 12
    game.tap(ANNA, game.card, "🌙 Time zone")
    game.tap(ANNA, questions(game, GROUP)[0], "12:01")
    game.say(ANNA, "/say 31", group=GROUP)
    assert hours_given(game) == 4 and "🌙 Time zone" not in labels(game.card)


@pytest.mark.parametrize("day", ["01-12", "03-20", "07-12", "10-12", "11-02"])
def test_the_question_offers_seven_likely_times_all_year(day):
    game = MemoryTable("mia", (ANNA, BEN), now=f"2027-{day} 12:00").begin()
    [west, east] = ([button.label for button in row] for row in questions(game, BEN)[0].buttons)
    assert len({*west, *east}) == 8 and east[0] == "12:00" and east[-1] == "Other…"


@pytest.mark.parametrize(("asking", "on_card"), [("/timezone", ()), ("/daily 09:00", (ANNA,))])
def test_any_other_time_is_one_tap_further(asking, on_card):
    game = MemoryTable(None, (ANNA,), on_card=on_card)
    game.say(ANNA, asking, group=GROUP)
    chat = GROUP if on_card else ANNA
    game.tap(ANNA, game.to(chat)[-1], "Other…")
    game.tap(ANNA, game.to(chat)[-1], "20:00")
    assert game.app.player(ANNA).chosen_zone == "Asia/Tokyo"


def test_a_deadline_does_not_speak_of_time_zones():
    game = MemoryTable("mia", (ANNA, BEN)).begin()
    assert "time zone" not in plain(game.prompt(ANNA).text) + game.card_text
    game.say(ANNA, "31")
    game.say(BEN, "roll", "32")
    assert hours_given(game) == 12 and "time zone" not in game.last(ANNA) + game.card_text


def test_a_phones_first_deadline_in_a_groups_game_names_its_zone():
    game = MemoryTable("mia", (ANNA, DAVE))
    game.say(DAVE, "/timezone New York")
    game.begin().say(ANNA, "31")
    game.wait(2 * HOUR)
    assert "Move by 12:00 EST" in game.last(DAVE)


@pytest.mark.parametrize("setting", ["/timezone Berlin", "/quiet off"])
def test_whoever_has_a_zone_or_wants_no_quiet_hours_is_left_alone(setting):
    game = MemoryTable("mia", (ANNA, BEN))
    game.say(ANNA, setting)
    assert hours_given(game.begin()) == 4 and not questions(game, ANNA)
