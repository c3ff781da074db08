import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from service.table.names import MAX_NAME, clean_name, distinct_name, find_seat, names_starting

FAMILY = "👩🏽\u200d👩\u200d👧"
SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


@pytest.mark.parametrize(
    "name",
    ["<3", "a_b*", "שרה", "علی\u200cرضا", "श्रीनिवास", "Nguyễn", FAMILY, SCOTLAND, "❤\ufe0f", "\U0001fae8"],
)
def test_real_names_are_left_alone(name):
    assert clean_name(name) == name


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        ("  Anna \r\n\tLena\u00a0", "Anna Lena"),
        ("\u202eAn\u200dna\x1b\ud800\U000e0041", "Anna"),
        ("Rene\u200b\u0301", "René"),
        ("x" + "\u0336" * 99 + "y", "x" + "\u0336" * 4 + "y"),
        ("\u3164\u2800 \u200d\ufe0f\u0301", ""),
        ("a" * 64, "a" * MAX_NAME),
        ("a" * 28 + " " + FAMILY, "a" * 28),
        ("a" * 31 + "🇩🇰", "a" * 31),
    ],
)
def test_what_hides_or_overflows_is_removed(raw, clean):
    assert clean_name(raw) == clean


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.characters() | st.sampled_from(f"{FAMILY} e\u0301\u200c\ufe0fع🇩\n"), max_size=50))
def test_a_clean_name_is_one_short_line_and_stays_as_it_is(raw):
    name = clean_name(raw)
    assert len(name) <= MAX_NAME
    assert name == " ".join(name.split()) == unicodedata.normalize("NFC", name) == clean_name(name)


def test_namesakes_are_numbered():
    assert distinct_name("Alex", ["Bo"]) == "Alex"
    assert distinct_name("Alex", iter(["ALEX", "alex 2"])) == "Alex 3"
    assert distinct_name("a" * MAX_NAME, ["a" * MAX_NAME]) == "a" * 30 + " 2"


@pytest.mark.parametrize(
    ("text", "seat", "guesses"),
    [
        ("#2", 1, []),
        ("#5", None, []),
        ("#0", None, []),
        ("ann", 0, [0, 1]),
        (" ANNA!", 1, [1]),
        ("@anna", None, [1]),
        ("an", None, [0, 1]),
        ("jø", None, [2]),
        ("@", None, []),
        ("x", None, []),
    ],
)
def test_a_seat_is_found_by_number_or_whole_name_and_the_start_of_one_is_a_guess(text, seat, guesses):
    names = ["Ann", "Anna", "Jørgen", "🎲"]
    assert (find_seat(text, names), names_starting(text, names)) == (seat, guesses)
