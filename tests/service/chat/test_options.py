import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.liars import LiarsRules
from engine.mia import MiaRules
from service.chat.parser.options import apply_options, format_duration, option_words
from service.table.options import BadOption, Options

MIA, LIARS = Options(MiaRules()), Options(LiarsRules())
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)


def after(base, *commands):
    for command in commands:
        base = apply_options(base, command.split())
    return base


@pytest.mark.parametrize(
    "typed", ["lives=3", "LIVES = 3", "lives:3", "Lives 3", "lives= 3,", "3 lives", "lives=３.", "lives3"]
)
def test_an_option_may_be_typed_in_many_ways(typed):
    assert after(MIA, typed) == Options(MiaRules(lives=3))


@pytest.mark.parametrize("typed", ["3 dice 2 cups", "3 Würfel, 2 Becher", "terninger=3 2 baegre"])
def test_a_count_may_come_before_its_name_in_any_language(typed):
    assert after(LIARS, typed) == Options(LiarsRules(dice=3), cups=2)


@pytest.mark.parametrize(
    "typed", ["turn=1h30m", "turn=90 min", "turn=1.5h", "1.5h", "turn=1,5 Std", "turn 1 hour 30 minutes"]
)
def test_durations(typed):
    assert after(MIA, f"{typed},lille") == Options(MiaRules(lille=True), turn=5400)


@pytest.mark.parametrize(
    ("base", "commands", "words"),
    [
        (MIA, ["lives=4,turn=2h, timeout=stand-in quiet off"], "lives=4 turn=2h quiet=off"),
        (MIA, ["quick lives=5 ends=2d"], "lives=5 ends=2d"),
        (MIA, ["lives=5 ends=2d quick"], "lives=5 ends=2d"),
        (MIA, ["lives=5", "quick"], "quick"),
        (MIA, ["quick", "quick=off"], ""),
        (MIA, ["quick lives=4", "quick=off"], "lives=4"),
        (MIA, ["quick", "ends=off"], "lives=3"),
        (MIA, ["lille atleast higher no-blind"], "danish german"),
        (MIA, ["danish", "german danish=off"], "german"),
        (MIA, ["german", "higher=off"], "atleast noblind"),
        (MIA, ["quiet=off survivor live", "quiet=on survivor=off day"], "day"),
        (MIA, ["quick norepeat timeout=wait", "slow default"], "slow"),
        (MIA, ["live turn=30s live"], "live"),
        (LIARS, ["quick dice=3 wild"], "quick dice=3 wild"),
        (LIARS, ["lives=3 wild", "classic"], "classic"),
        (LIARS, ["classic", "classic=off lives=3"], "lives=3"),
    ],
)
def test_options_build_on_the_remembered_ones(base, commands, words):
    assert option_words(after(base, *commands)) == words.split()


def test_presets_mean_what_the_rules_say():
    assert after(MIA, "quick danish slow") == Options(
        MiaRules(3, atleast=True, lille=True), 86400, ends=86400
    )
    assert after(MIA, "german").rules == MiaRules(atleast=True, higher=True, noblind=True)
    assert after(LIARS, "quick live") == Options(LiarsRules(), turn=30, ends=86400)


@pytest.mark.parametrize(
    ("base", "commands", "refusal"),
    [
        (MIA, ["Survivr"], ("unknown", "Survivr", "survivor")),
        (MIA, ["z" * 99], ("unknown", "z" * 24, "")),
        (LIARS, ["quick no wild"], ("unknown", "no", "")),
        (MIA, ["wild"], ("other_game", "wild", "liars")),
        (LIARS, ["danish"], ("other_game", "danish", "mia")),
        (MIA, ["lives=13"], ("bad_value", "lives=13", "lives=1..12")),
        (MIA, ["lives=2,5"], ("bad_value", "lives=2,5", "lives=1..12")),
        (MIA, ["lives=" + "9" * 5000], ("bad_value", "lives=" + "9" * 18, "lives=1..12")),
        (LIARS, ["lives"], ("bad_value", "lives", "lives=1..6")),
        (LIARS, ["dice=0"], ("bad_value", "dice=0", "dice=1..6")),
        (MIA, ["turn=90"], ("bad_value", "turn=90", "turn=2s..7d")),
        (MIA, ["turn=1h30"], ("bad_value", "turn=1h30", "turn=2s..7d")),
        (MIA, ["turn=-5m"], ("bad_value", "turn=-5m", "turn=2s..7d")),
        (MIA, ["turn=8d"], ("bad_value", "turn=8d", "turn=2s..7d")),
        (MIA, ["timeout=5m"], ("bad_value", "timeout=5m", "timeout=standin|penalty|wait")),
        (MIA, ["lille=maybe"], ("bad_value", "lille=maybe", "lille=on|off")),
        (MIA, ["live slow"], ("conflict", "slow", "live")),
        (MIA, ["lives=3 lives=4"], ("conflict", "lives=4", "lives=3")),
        (MIA, ["quick quick=off"], ("conflict", "quick=off", "quick")),
        (LIARS, ["classic lives=3"], ("conflict", "lives=3", "classic")),
        (LIARS, ["classic", "wild=off"], ("conflict", "wild=off", "classic")),
    ],
)
def test_a_refusal_names_the_word_and_the_cause(base, commands, refusal):
    assert after(base, *commands) == BadOption(*refusal)


def test_short_turns_are_live_and_ignore_quiet_hours():
    assert [after(MIA, f"turn={turn}").is_live for turn in ("59s", "1m")] == [True, False]
    kept = [after(MIA, typed).keeps_quiet_hours for typed in ("turn=599s", "turn=10m", "quiet=off")]
    assert kept == [False, True, False]


def test_durations_are_written_briefly():
    written = [format_duration(seconds) for seconds in (0, 45, 5400, 86400, 216000)]
    assert written == ["0s", "45s", "1h30m", "24h", "2d12h"]


@seeded
@given(
    st.builds(
        Options,
        st.builds(MiaRules, st.integers(1, 12), *[st.booleans()] * 6)
        | st.builds(LiarsRules, st.integers(1, 6), st.integers(1, 6), st.booleans())
        | st.builds(LiarsRules, dice=st.integers(1, 6), classic=st.just(True)),
        st.integers(2, 86400) | st.sampled_from([30, 14400, 86400]),
        st.sampled_from(["standin", "penalty", "wait"]),
        st.sampled_from([None, 86400, 200_001]),
        st.booleans(),
    )
)
def test_the_words_for_options_give_them_back(options):
    assert apply_options(Options(type(options.rules)()), option_words(options)) == options


@seeded
@given(
    st.lists(
        st.text(st.characters()) | st.sampled_from(["turn", "lives", "=", "ends=", "3", "5ſ", "1 mİn", "off"])
    )
)
def test_any_words_get_an_answer(words):
    assert isinstance(apply_options(MIA, words), Options | BadOption)
