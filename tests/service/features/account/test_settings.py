"""A player's own settings, and their limits."""

import pytest

from service.app.people import TABLES_PER_PLAYER
from service.intake import INPUTS_A_MINUTE
from service.store import keys
from tests.support.memory_app import GROUP
from tests.support.memory_table import ANNA, BEN, MemoryTable
from tests.support.rig import MINUTE, card_in


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("/timezone new york", "New York, where it is Tue 06:00"),
        ("/timezone UTC+5:30", "16:30"),
        ("/timezone Berln", "Did you mean Berlin"),
        ("/timezone Atlantis Prime", "Try a large city"),
        ("/quiet 23-7", "23:00-07:00, need a time zone"),
        ("/quiet 18-9", "12 hours at most"),
        ("/quiet sometimes", "/quiet 22-8"),
        ("/quiet off", "no quiet hours"),
        ("/language klingon", "en (English)"),
        ("/name " + "x" * 40, "32 characters at most"),
        ("/name  Annie ", "You play as Annie."),
        ("y" * 600, "too long"),
    ],
)
def test_settings_are_confirmed_or_explained(typed, answer):
    game = MemoryTable(None, (ANNA,))
    game.say(ANNA, typed)
    assert answer in game.last(ANNA)


def test_one_tap_on_the_time_sets_a_zone_for_the_player_and_the_group(rig):
    group, anna = rig.friends("Anna", started=False)
    anna.say("/mia", group)
    anna.tap(card_in(group), "🌙 Time zone")
    assert "Berlin" in anna.tap(group.last, "12:00").answer.text
    assert rig.store.directory.records().group(f"tg:{group.id}").zone == "Europe/Berlin"


def test_the_zone_is_the_players_then_the_phones_then_the_groups_then_the_hosts(new_rig):
    with new_rig(timezone="Asia/Tokyo") as rig:
        group, anna, ben = rig.friends("Anna", "Ben")
        dave = rig.twilio.phone("+12125550123")
        code = rig.deal(group, [anna, ben], "/mia quiet=off", opener=1)
        assert "by 00:00 JST" in ben.chat.last.text
        anna.say("/timezone London", group)
        ben.say("/status")
        assert "by 15:00" in ben.chat.last.text
        ben.say("/timezone Berlin")
        ben.say("/status")
        assert "by 16:00" in ben.chat.last.text
        dave.text(f"{code} status")
        assert "by 10:00" in dave.last.body


def test_a_new_name_reaches_every_table():
    game = MemoryTable("mia", (ANNA, BEN)).begin()
    game.say(BEN, "/name anna")
    assert "anna 2" in game.card_text


def test_a_player_sits_at_ten_tables_at_most():
    game = MemoryTable(None, (ANNA, BEN))
    game.say(ANNA, *["/mia"] * (TABLES_PER_PLAYER + 1))
    game.say(BEN, "/mia", group=GROUP)
    assert "which is the limit" in game.last(ANNA)
    assert "which is the limit" in game.tap(ANNA, game.card, "Join")
    assert len(game.app.tables()) == TABLES_PER_PLAYER + 1


def test_a_flood_is_refused_once_and_holds_up_nobody_else(new_rig):
    with new_rig(flood_limits=True) as rig:
        _, anna, ben = rig.friends("Anna", "Ben", started=False)
        with rig.workers_down():
            for _ in range(INPUTS_A_MINUTE + 30):
                anna.say("/games")
            ben.say("/games")
        assert "not at any table" in ben.chat.last.text
        rig.wait(2 * MINUTE)
        assert len(anna.chat.bot_messages) == INPUTS_A_MINUTE + 1 and "too much" in anna.chat.last.text
        anna.say("/games")
        assert "not at any table" in anna.chat.last.text


def test_guessing_codes_is_cut_short(rig):
    anna, guesser = rig.telegram.user("Anna"), rig.telegram.user("Guesser")
    anna.say("/mia")
    for code in ("A2AA", "A2AC", "A2AD", "A2AE", "A2AF"):
        guesser.say(f"/join {code}")
    guesser.say("/forget")
    guesser.say(f"/join {rig.table().code}")
    assert "too many wrong codes" in guesser.chat.last.text and len(rig.table().seats) == 1
    rig.wait(61 * MINUTE)
    guesser.say(f"/join {rig.table().code}")
    assert len(rig.table().seats) == 2


def test_a_name_alone_is_kept_for_good(rig):
    anna = rig.telegram.user("Anna")
    anna.say("/help")
    assert rig.store.redis.ttl(f"{keys.PLAYER}tg:{anna.id}") > 0
    anna.say("/name Grete")
    assert rig.store.redis.ttl(f"{keys.PLAYER}tg:{anna.id}") == -1


def record_of(rig, group):
    return rig.store.directory.records().group(f"tg:{group.id}")


def test_a_traveller_who_sets_a_zone_in_the_group_moves_alone(rig):
    group, anna, ben, admin = rig.friends("Anna", "Ben", "Admin")
    group.admins.append(admin)
    for user in (anna, ben):
        user.say("/timezone Berlin", group)
    for user in (ben, admin, anna):
        user.say("/timezone Tokyo", group)
        assert "Your time zone is Tokyo" in user.chat.last.text
        assert ("/timezone group Tokyo" in user.chat.last.text) == (user is not ben)
        assert record_of(rig, group).zone == "Europe/Berlin"


def test_a_groups_zone_is_corrected_by_whoever_named_it_or_by_an_admin(rig):
    group, anna, ben, admin = rig.friends("Anna", "Ben", "Admin")
    group.admins.append(admin)
    anna.say("/timezone Tokyo", group)
    zones = []
    for user, city in (
        (ben, "Lima"),
        (anna, "Berlin"),
        (anna, ""),
        (admin, "London"),
        (admin, "Atlantis Prime"),
    ):
        user.say(f"/timezone group {city}", group)
        zones.append(record_of(rig, group).zone)
    assert zones == ["Asia/Tokyo", "Europe/Berlin", "Europe/Berlin", "Europe/London", "Europe/London"]
    assert "Only an admin" in ben.chat.last.text
    anna.say("/timezone group Lima")
    assert "in the group" in anna.chat.last.text
    anna.say("/timezone")
    assert "Tokyo" in anna.chat.last.text


def test_a_players_language_is_not_the_groups_unless_they_say_so(rig):
    group, anna, ben, onlooker = rig.friends("Anna", "Ben", "Cleo")
    rig.deal(group, [anna, ben])
    ben.say("/language de", group)
    onlooker.say("/language group da", group)
    assert "👉 Anna" in card_in(group).text
    ben.say("/language group de", group)
    anna.say("/language group en", group)
    assert record_of(rig, group).language == "de" and "Only an admin" in anna.chat.last.text
