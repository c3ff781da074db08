"""`/daily`: a lobby that opens in a group at the same time each day."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from service.chat.messages import Card
from service.chat.parser import parse
from service.chat.text import plain
from service.features.daily import SetDaily
from service.table.options import DAY, HOUR, MINUTE
from tests.support.memory_app import GROUP, MemoryApp
from tests.support.memory_table import ANNA, BEN, NAMES, MemoryTable, help_on
from tests.support.played_games import next_move
from tests.support.rig import at, card_in, code_on, posts_in


class Club:
    def __init__(self, daily="09:00", now="2027-01-12 07:00", zone="Berlin"):
        self.app, self.opened, self.texts = MemoryApp(1), {}, []
        self.app.now = at(now)
        for player in (ANNA, BEN):
            self.app.say(player, "/start", name=NAMES[player])
        if zone:
            self.say(ANNA, f"/timezone {zone}")
        self.answer = self.say(ANNA, f"/daily {daily}")

    def say(self, player, text):
        sent = self.app.say(player, text, name=NAMES[player], group=GROUP)
        return "\n".join(plain(message.text) for message in sent)

    def wait(self, seconds):
        for moment, message in self.app.wait(seconds):
            if message.to == GROUP:
                self.texts.append(plain(message.text))
                if isinstance(message, Card):
                    self.opened.setdefault(message.table, moment)

    def wait_until(self, moment):
        self.wait(at(moment) - self.app.now)

    def lobbies(self, zone="Europe/Berlin"):
        return [f"{datetime.fromtimestamp(each, ZoneInfo(zone)):%d %H:%M}" for each in self.opened.values()]

    @property
    def table(self):
        return self.app.table(self.app.group(GROUP).tables[0])

    def gather(self):
        self.say(ANNA, "/join")
        self.say(BEN, "/join")
        self.wait(HOUR)

    def play(self):
        while not self.table.ending:
            self.wait(10)
            player, text = next_move(self.table, self.app.chance)
            self.say(player, f"/{text}")


def test_the_lobby_begins_an_hour_later_if_two_have_joined():
    club = Club("09:00 liars")
    assert "09:00 (Berlin)" in club.answer and "Liar's Dice" in club.answer
    club.wait_until("2027-01-12 09:30")
    club.say(ANNA, "/join")
    club.say(BEN, "/join")
    club.wait(29 * MINUTE)
    assert club.lobbies() == ["12 09:00"] and club.table.status == "lobby"
    club.wait(2 * MINUTE)
    assert club.table.status == "playing" and club.table.options.rules.name == "liars"


def test_it_opens_every_day_with_the_groups_last_options_for_as_long_as_it_is_played():
    club = Club()
    club.say(ANNA, "/new mia lives=1")
    club.say(ANNA, "/leave")
    for day in range(12, 32):
        club.wait_until(f"2027-01-{day} 09:01")
        club.gather()
        assert club.table.lives == (1, 1)
        club.play()
    assert club.lobbies()[-20:] == [f"{day} 09:00" for day in range(12, 32)]


def test_one_person_and_a_computer_are_too_few():
    club = Club()
    club.wait_until("2027-01-12 09:30")
    club.say(ANNA, "/join")
    club.say(ANNA, "/addbot")
    club.wait_until("2027-01-12 12:00")
    assert club.app.tables() == [] and club.app.player(ANNA).tables == []


def test_three_empty_days_in_a_row_end_it():
    club = Club()
    club.wait_until("2027-01-14 09:01")
    club.gather()
    club.play()
    club.wait(10 * DAY)
    assert club.lobbies() == [f"{day} 09:00" for day in range(12, 18)]
    assert sum("has stopped" in text for text in club.texts) == 1 and club.app.group(GROUP).daily is None


def test_days_with_a_game_running_are_skipped_and_do_not_count_as_empty():
    club = Club()
    club.wait_until("2027-01-12 09:01")
    club.say(ANNA, "/join")
    club.say(ANNA, "/set timeout=wait")
    club.gather()
    for _ in range(4):
        club.wait(DAY)
        player, text = next_move(club.table, club.app.chance)
        club.say(player, f"/{text}")
    club.play()
    club.wait(DAY)
    assert club.lobbies() == ["12 09:00", "17 09:00"]


@pytest.mark.parametrize(
    ("zone", "time", "now", "lobbies"),
    [
        ("Europe/Berlin", "09:00", "2027-03-27 00:00", ["27 09:00", "28 09:00", "29 09:00"]),
        ("Europe/Berlin", "02:30", "2027-03-27 00:00", ["27 02:30", "28 03:30", "29 02:30"]),
        ("Europe/Berlin", "02:30", "2027-10-30 00:00", ["30 02:30", "31 02:30", "01 02:30"]),
        ("America/New_York", "23:45", "2027-03-13 12:00", ["13 23:45", "14 23:45", "15 23:45"]),
        ("Asia/Kolkata", "00:00", "2027-01-12 12:00", ["13 00:00", "14 00:00", "15 00:00"]),
    ],
)
def test_it_goes_by_the_groups_clock_when_that_changes(zone, time, now, lobbies):
    club = Club(time, now, zone)
    club.wait(5 * DAY)
    assert club.lobbies(zone) == lobbies


@pytest.mark.parametrize("time", ["25:00", "09:60", "-1", "noonish", "09:00 10:00", "٩٩"])
def test_a_bad_time_is_explained_and_changes_nothing(time):
    club = Club()
    assert "/daily 09:00" in club.say(ANNA, f"/daily {time}")
    club.wait(DAY)
    assert club.lobbies() == ["12 09:00"]


def test_a_new_time_replaces_the_old_and_off_ends_it():
    club = Club()
    club.say(BEN, "/daily 18:30")
    club.wait(DAY)
    club.say(BEN, "/daily off")
    club.wait(2 * DAY)
    assert club.lobbies() == ["12 18:30"]


def test_it_needs_a_group_and_a_zone():
    club = Club(zone=None)
    assert "need a clock" in club.answer and "needs a group" in plain(
        club.app.say(ANNA, "/daily 09:00")[0].text
    )
    club.wait(DAY)
    assert club.lobbies() == []


def test_no_lobby_comes_hours_late_after_an_outage():
    club = Club()
    club.app.now = at("2027-01-14 15:00")
    club.wait(DAY)
    assert club.lobbies() == ["15 09:00"]


def test_a_daily_lobby_vanishes_unless_two_have_joined(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    anna.say("/timezone Europe/Berlin")
    anna.say("/daily 13:00", group)
    since = len(group.history)
    rig.wait(HOUR + MINUTE)
    lobby = card_in(group)
    anna.tap(lobby, "Join")
    rig.telegram.fail_next("deleteMessage")
    rig.wait(HOUR)
    assert lobby.deleted and posts_in(group, since) == [lobby]

    rig.wait(23 * HOUR)
    for user in (anna, ben):
        user.tap(card_in(group), "Join")
    rig.wait(HOUR)
    assert rig.table(code_on(card_in(group))).game


def test_help_lists_the_daily_table():
    assert "/daily: " in help_on("friends")


def test_the_time_and_the_game_come_in_either_order():
    for text in ("/daily 18:00 liars", "/daily liar's dice at 18:00"):
        assert parse(text).command == SetDaily(18 * 60, "liars")


def test_the_command_alone_offers_hours_and_then_the_way_to_stop():
    game = MemoryTable(None)
    game.say(ANNA, "/timezone Berlin", "/daily", group=GROUP)
    game.tap(ANNA, game.prompt(GROUP), "12:00")
    [offer] = game.say(BEN, "/daily", group=GROUP)
    assert "Every day at 12:00 (Berlin)" in plain(offer.text)
    game.tap(BEN, offer, "No daily table")
    assert game.app.group(GROUP).daily is None
