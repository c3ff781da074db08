import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from service.chat.gsm import ONE_SEGMENT, TWO_SEGMENTS, cut, segments, septets, short_names, to_gsm

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=50)


@pytest.mark.parametrize(
    ("text", "plain"),
    {
        "äöüß æøå é [€]\nok": "äöüß æøå é [€]\nok",
        "“Bo’s” – 3\u00a0×\u202f5…": '"Bo\'s" - 3 x 5...',
        "Иван, Łukasz, Zoë, Ju\u0308rgen": "Ivan, Lukasz, Zoe, Jürgen",
        "🎲 Bo 👍🏽 has ⚄⚃ 54 🇩🇰.\n❤️ `ok`\x1b": "Bo has 54.\n'ok'",
    }.items(),
)
def test_text_is_brought_into_the_alphabet(text, plain):
    assert to_gsm(text) == plain


@seeded
@given(st.text(st.characters(), max_size=20))
def test_any_text_ends_up_as_gsm(text):
    plain = to_gsm(text)
    assert segments(plain + "a" * (ONE_SEGMENT - septets(plain))) == 1


def test_segments_are_counted_as_carriers_do():
    assert [segments("a" * length) for length in (0, 160, 161, 306, 307)] == [1, 1, 2, 2, 3]
    assert [segments("€" * length) for length in (80, 81)] == [1, 2]
    assert [segments("ж" * 70), segments("ж" * 69 + "🎲")] == [1, 2]


def test_an_escape_pair_never_straddles_an_edge():
    text = "a" * 152 + "[" + "a" * 152
    assert (septets(text), segments(text)) == (306, 3)
    assert segments(cut(text, TWO_SEGMENTS)) == 2


def test_cutting_counts_escapes_twice():
    assert [cut("a[b", room) for room in (-1, 2, 3, 9)] == ["", "a", "a[", "a[b"]


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["Anna Lena", "Maximiliane", "🎲", "[Bo]", "Иван"], ["Anna", "Maximili", "P3", "Bo", "Ivan"]),
        (["Alex", "Alex 2"], ["Alex", "Alex2"]),
        (["Alex Smith", "Alex Jones"], ["AlexS", "AlexJ"]),
        (["Alex", "alex 🎲", "Alex2"], ["Alex", "alex3", "Alex2"]),
        (["Christopher", "Christophe"], ["Christop", "Christo2"]),
    ],
)
def test_names_are_shortened(names, short):
    assert short_names(names) == short


@seeded
@given(
    st.lists(
        st.text(st.characters(exclude_categories=["Cs"]), max_size=12) | st.text("aA2 {", max_size=4),
        max_size=12,
    ),
)
def test_short_names_are_distinct_and_fit(names):
    short = short_names(names)
    assert len({name.lower() for name in short}) == len(names)
    assert all(0 < len(name) == septets(name) <= 8 and to_gsm(name) == name for name in short)
