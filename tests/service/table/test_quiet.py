from datetime import UTC, datetime, timedelta
from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from service.chat.parser.hours import parse_hours
from service.table.quiet import DEFAULT_HOURS, Quiet, zone_info

HOUR = 3600
BERLIN = Quiet("Europe/Berlin", *DEFAULT_HOURS)


def at(text):
    return datetime.fromisoformat(text).timestamp()


@pytest.mark.parametrize(
    ("evening", "morning"),
    [
        ("2026-01-10T21:50+01", "2026-01-11T08:00+01"),
        ("2026-03-28T21:50+01", "2026-03-29T08:00+02"),
        ("2026-10-24T21:50+02", "2026-10-25T08:00+01"),
    ],
)
def test_a_late_turn_uses_ten_minutes_that_night(evening, morning):
    evening, morning = at(evening), at(morning)
    assert BERLIN.awake_between(evening, morning) == 600
    assert BERLIN.after_awake(evening, 600) == evening + 600
    assert BERLIN.after_awake(evening, 4 * HOUR) == morning + 4 * HOUR - 600
    assert [BERLIN.wakes_at(evening), BERLIN.wakes_at(evening + 600)] == [evening, morning]
    assert [BERLIN.covers(morning - 0.5), BERLIN.covers(morning)] == [True, False]


def test_an_edge_in_the_skipped_hour_falls_on_the_jump():
    jump = at("2026-03-29T03:00+02")
    assert Quiet("Europe/Berlin", 23 * 60, 150).wakes_at(jump - HOUR) == jump
    assert Quiet("Europe/Berlin", 150, 480).awake_between(jump - HOUR, jump + HOUR) == HOUR
    assert Quiet("Europe/Berlin", 130, 150).awake_between(jump - HOUR, jump + HOUR) == 2 * HOUR


def test_the_repeated_hour_does_not_break_a_night():
    assert Quiet("Europe/Berlin", 23 * 60, 150).wakes_at(at("2026-10-25T01:00+02")) == at(
        "2026-10-25T02:30+01"
    )
    assert Quiet("Europe/Berlin", 150, 480).wakes_at(at("2026-10-25T02:30+02")) == at("2026-10-25T08:00+01")


@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(
    st.sampled_from(["America/New_York", "Pacific/Kiritimati", "UTC-12:00", "UTC+05:30", "Europe/Berlin"]),
    st.integers(0, 47),
    st.integers(1, 24),
    st.integers(0, 48 * 30),
    st.integers(1, 48 * 7),
)
def test_waking_time_agrees_with_the_wall_clock(zone, first, length, begin, steps):
    quiet = Quiet(zone, first * 30, (first + length) % 48 * 30)
    start = at("2026-03-01T00:00Z") + begin * 1800
    end = quiet.after_awake(start, steps * 1800)
    moments = range(int(start), int(end), 1800)
    walls = [datetime.fromtimestamp(moment, zone_info(zone)) for moment in moments]
    asleep = [(wall.hour * 2 + wall.minute // 30 - first) % 48 < length for wall in walls]
    assert [quiet.covers(moment) for moment in moments] == asleep
    assert asleep.count(False) == steps
    assert not asleep[-1]
    assert quiet.awake_between(start, end) == steps * 1800


def test_no_time_passes_in_an_empty_span():
    night = at("2026-01-10T23:00+01")
    assert BERLIN.after_awake(night, 0) == BERLIN.after_awake(night, -5) == night
    assert BERLIN.awake_between(night, night - 9 * HOUR) == 0
    assert not BERLIN.covers(inf)


def test_zones_are_names_or_offsets():
    assert zone_info("UTC-03:30").utcoffset(None) == -timedelta(hours=3.5)
    assert {zone_info(zone) for zone in ("", "Europe", "../x", "Mars/Base", "UTC+99:00", "\0")} == {UTC}


@pytest.mark.parametrize(
    ("meaning", "texts"),
    [
        (
            (1320, 480),
            ["22-8", "10pm to 8am", "von 22 bis 8 Uhr", "fra kl. 22 til 8", "2200-0800", "22 8", "ON"],
        ),
        ((1320, 480), ["10 p.m. - 8 a.m.", "22h–8h", "２２－８", "22:00 until 08:00."]),
        ((1350, 435), ["22:30 – 7.15"]),
        ((0, 720), ["24-12", "12am-12pm", "midnight to noon"]),
        ("off", ["off", "Aus", "fra"]),
        ("too_long", ["8-22", "20-8:01"]),
        ("unreadable", ["", "22", "8-8", "0-24", "25-8", "22:61-8", "13pm-8", "22-8-9", "late", "1-" * 999]),
    ],
)
def test_hours_as_people_type_them(meaning, texts):
    assert {text: parse_hours(text) for text in texts} == dict.fromkeys(texts, meaning)
