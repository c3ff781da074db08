from datetime import UTC, datetime
from zoneinfo import available_timezones

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from service.chat.parser.places import BY_POPULATION, PLACES
from service.chat.parser.zones import find_zone, zone_choices, zone_label
from service.table.quiet import zone_info

WINTER, SUMMER = (datetime(2026, month, 15, 13, 35, tzinfo=UTC).timestamp() for month in (1, 7))


@pytest.mark.parametrize(
    ("zone", "texts"),
    {
        "Europe/Berlin": "Berlin|europe/berlin|München|Muenchen|MUNCHEN|Germany|Tyskland|CET|Berlin time|"
        "Hamburg, Germany|Europe/Hamburg|14:35|2:35pm|2:38 P.M.|14.30 Uhr",
        "Europe/Copenhagen": "København|Koebenhavn|Kopenhagen|Aarhus|Dänemark",
        "Europe/Vienna": "Wien|Österreich",
        "America/New_York": "new york|New_York|NYC|EST|Eastern Standard Time|8:35",
        "America/Los_Angeles": "San Francisco|PT|Seattle, USA",
        "America/Argentina/Buenos_Aires": "Buenos Aires|Argentina",
        "Asia/Kolkata": "Mumbai|India|19:05",
        "Asia/Kathmandu": "19:20",
        "Pacific/Auckland": "2:35",
        "UTC+02:00": "UTC+2|utc + 02:00|+2",
        "UTC+05:30": "+5:30|+0530|GMT+5.5",
        "UTC-05:00": "GMT-5|UTC−5",
        "UTC": "utc|UTC+0",
    }.items(),
)
def test_a_zone_is_found_by_place_offset_or_time(zone, texts):
    texts = texts.split("|")
    assert {text: find_zone(text, WINTER) for text in texts} == dict.fromkeys(texts, zone)


def test_a_near_or_ambiguous_name_gets_candidates():
    assert find_zone("Berln", WINTER)[0] == "Europe/Berlin"
    assert find_zone("Copenh", WINTER)[0] == "Europe/Copenhagen"
    assert find_zone("USA", WINTER) == ["America/New_York", "America/Chicago", "America/Los_Angeles"]
    assert find_zone("Paris, Texas", WINTER) == ["America/Chicago", "Europe/Paris"]
    assert find_zone("Berlin, New Hampshire", WINTER) == ["Europe/Berlin"]
    assert find_zone("Canada", WINTER)[0] == "America/Toronto"
    assert find_zone("IST", WINTER)[0] == "Asia/Kolkata"


@pytest.mark.parametrize("text", ["", "?", "qqqq", "UTC+15", "-13", "25:00", "5", "Berlin" * 99])
def test_nonsense_finds_nothing(text):
    assert find_zone(text, WINTER) == []


def test_the_listed_zones_exist():
    assert {*PLACES, *BY_POPULATION} <= available_timezones()


def test_labels_are_short():
    zones = ["America/New_York", "UTC+02:00", "UTC-03:30", "UTC+10:00", "UTC", "Etc/GMT+5"]
    assert list(map(zone_label, zones)) == ["New York", "UTC+2", "UTC-3:30", "UTC+10", "UTC", "UTC-5"]


@pytest.mark.parametrize("month", range(1, 13))
def test_the_keyboard_offers_every_hour_all_year(month):
    now = datetime(2026, month, 20, 13, 35, tzinfo=UTC)
    choices = dict(zone_choices(now.timestamp()))
    times = [now.astimezone(zone_info(zone)) for zone in choices.values()]
    assert [time.utcoffset().total_seconds() / 3600 for time in times] == sorted([*range(-11, 15), 5.5])
    assert [label[:5] for label in choices] == [f"{time:%H:%M}" for time in times]


def test_a_tapped_time_follows_summer_time():
    assert dict(zone_choices(WINTER))["14:35"] == dict(zone_choices(SUMMER))["15:35"] == "Europe/Berlin"


@settings(derandomize=True, database=None, deadline=None, max_examples=30)
@given(st.text(st.characters()) | st.text("utc+-:.0159 pm,"), st.floats())
def test_any_text_gets_an_answer(text, now):
    found = find_zone(text, now)
    assert zone_label(found) if isinstance(found, str) else len(found) <= 3
