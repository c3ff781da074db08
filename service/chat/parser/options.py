"""A table's options and house rules, from and to the words that players type."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from engine.cups import COLOURS
from engine.games import Rules
from service.chat.parser.spelling import fold
from service.chat.parser.words import OFF, OPTION_NAMES, SECONDS, SWITCHES
from service.games import GAMES
from service.table.options import DAY, DEFAULT_TURN, HOUR, MINUTE, BadOption, Options, OptionValues

_SHOWN_LENGTH = 24


class _Choice(Struct, frozen=True):
    typed: str
    name: str
    value: Any


_TIMEOUTS = ("standin", "penalty", "wait")
_SPANS = {"turn": (2, 7 * DAY), "ends": (2, 90 * DAY)}
_COUNTS = ("lives", "dice")
_TAKES_A_COUNT = (*_COUNTS, "cups")
_TAKES_A_WORD = (*_SPANS, "timeout")
_AMOUNT = rf"(\d{{1,9}}(?:[.,]\d{{1,9}})?)\s*({'|'.join(SECONDS)})(?![^\W\d])"
_DURATION = rf"{_AMOUNT}(?:\s*{_AMOUNT})*"
_VALUE = rf"{_DURATION}(?![^\s,;.!])|\d+,\d+|[^\s,;]*"
_NAME = r"[^\W\d_]+(?:[-_][^\W\d_]+)*"
_WORD_VALUE = re.compile(rf"\s*[=:]?\s*(?P<value>{_VALUE})", re.IGNORECASE)
# A count is never a duration: `lives=1 day` is two options.
_COUNT_VALUE = re.compile(r"\s*[=:]?\s*(?P<value>\d+,\d+|[^\s,;]*)")
# With no `=`, not every switch word will do: `quick no wild` does not switch `quick` off.
_FLAG_VALUE = re.compile(rf"(?:\s*[=:]\s*|\s+(?=(?:on|{'|'.join(OFF)})\b))(?P<value>[^\s,;]*)", re.IGNORECASE)
_COUNT_FIRST = re.compile(rf"(?P<value>\d+)\s*(?P<name>{_NAME})")
_OPTION_START = re.compile(rf"{_NAME}|(?P<duration>{_DURATION})(?![^\s,;.!])|[^\s,;.!]+", re.IGNORECASE)


def apply_options(base: Options, words: Sequence[str]) -> Options | BadOption:
    """`base` with the typed options on top, or the first thing wrong with them."""
    choices = []
    for typed, name, value in _scan(unicodedata.normalize("NFKC", " ".join(words))):
        choice = _read(base.rules, typed[:_SHOWN_LENGTH], name, value)
        if isinstance(choice, BadOption):
            return choice
        choices.append(choice)
    return _combine(base, choices)


def is_option(text: str) -> bool:
    """Whether the text starts with an option of any game, whatever its value."""
    first = next(_scan(text), None)
    return first is not None and any(first[1] in _names(game.defaults.rules) for game in GAMES.values())


def option_words(options: Options) -> list[str]:
    """The fewest words that lead from the defaults to these options."""
    game = GAMES[options.rules.name]
    values, defaults = options.values(), game.defaults.values()
    changed = {name for name in values if values[name] != defaults[name]}
    changed |= {"turn"} if options.insists_on_default_turn else set()
    presets = {
        name: preset
        for name, preset in game.presets.items()
        if preset.items() <= values.items() and preset.keys() <= changed
    }
    changed = changed.difference(*presets.values())
    return [*presets, *(_word(name, value) for name, value in values.items() if name in changed)]


def format_duration(seconds: int) -> str:
    """As in `45s`, `1h30m` and `7d`. Up to two days it counts in hours."""
    left, parts = max(0, int(seconds)), []
    units = ((DAY, "d"), (HOUR, "h"), (MINUTE, "m"), (1, "s"))
    for size, unit in units if left >= 2 * DAY else units[1:]:
        count, left = divmod(left, size)
        if count:
            parts.append(f"{count}{unit}")
    return "".join(parts) or "0s"


def _names(rules: Rules) -> list[str]:
    game = GAMES[rules.name]
    return [*game.defaults.values(), *game.presets, "default"]


def _word(name: str, value: Any) -> str:
    if value is True:
        return name
    if not value:
        return f"{name}=off"
    return f"{name}={format_duration(value) if name in _SPANS else value}"


def _scan(text: str) -> Iterator[tuple[str, str, str | None]]:
    """Each option as typed, its name and its value, if it has one."""
    position = 0
    while found := _OPTION_START.search(text, position):
        name, value, position = _plain(found[0]), None, found.end()
        counted = _COUNT_FIRST.match(text, found.start())  # As in `3 lives`.
        if found["duration"]:
            name, value = "turn", found["duration"]
        elif counted and _plain(counted["name"]) in _TAKES_A_COUNT:
            name, value, position = _plain(counted["name"]), counted["value"], counted.end()
        elif tail := _value_pattern(name).match(text, position):
            value, position = tail["value"], tail.end()
        yield text[found.start() : position].strip(), name, value and value.lower().rstrip(".!")


def _value_pattern(name: str) -> re.Pattern[str]:
    if name in _TAKES_A_COUNT:
        return _COUNT_VALUE
    return _WORD_VALUE if name in _TAKES_A_WORD else _FLAG_VALUE


def _plain(name: str) -> str:
    name = re.sub("[-_]", "", fold(name))
    return OPTION_NAMES.get(name, name)


def _read(rules: Rules, typed: str, name: str, text: str | None) -> _Choice | BadOption:
    if name not in _names(rules):
        for other in GAMES.values():
            if name in _names(other.defaults.rules):
                return BadOption("other_game", typed, other.name)
        nearest = get_close_matches(name[:_SHOWN_LENGTH], _names(rules), n=1, cutoff=0.7)
        return BadOption("unknown", typed, "".join(nearest))
    if text is None:
        return _Choice(typed, name, True)
    if name == "ends" and SWITCHES.get(fold(text)) is False:
        return _Choice(typed, name, None)
    value, allowed = _read_value(rules, name, text)
    if value is None:
        return BadOption("bad_value", typed, f"{name}={allowed}")
    return _Choice(typed, name, value)


def _read_value(rules: Rules, name: str, text: str) -> tuple[int | str | None, str]:
    """The value, or None if it is not allowed, and what is allowed."""
    if name == "timeout":
        return _plain(text) if _plain(text) in _TIMEOUTS else None, "|".join(_TIMEOUTS)
    if name == "cups":
        counts: dict[str, int | str] = {"each": "each", **{str(n): n for n in range(1, len(COLOURS) + 1)}}
        return counts.get(_plain(text) if text.isalpha() else text), f"1..{len(COLOURS)}|each"
    if name in _SPANS:
        low, high = _SPANS[name]
        seconds = _seconds(text)
        return seconds if low <= seconds <= high else None, f"{format_duration(low)}..{format_duration(high)}"
    if name in _COUNTS:
        most = getattr(rules, f"max_{name}")
        count = int(text) if text.isdecimal() and len(text) < 9 else 0
        return count if 1 <= count <= most else None, f"1..{most}"
    return SWITCHES.get(fold(text)), "on|off"


def _seconds(text: str) -> int:
    """0 if the text is no duration."""
    if not re.fullmatch(_DURATION, text):
        return 0
    amounts = re.findall(_AMOUNT, text)
    return round(sum(float(number.replace(",", ".")) * SECONDS[unit] for number, unit in amounts))


def _combine(base: Options, choices: list[_Choice]) -> Options | BadOption:
    game = GAMES[base.rules.name]
    defaults, presets = game.defaults.values(), game.presets
    reset = any(choice.name == "default" and choice.value for choice in choices)
    values = dict(defaults) if reset else base.values()
    # `quick` and presets that are switched off only suggest values; any other choice insists on its own.
    suggested: OptionValues = {}
    insisted: OptionValues = {}
    chosen_by: dict[str, _Choice] = {}
    for choice in choices:
        preset, demands = presets.get(choice.name, {}), {choice.name: choice.value}
        if not choice.value:
            values |= {name: defaults[name] for name in preset if values[name] == preset[name]}
        elif choice.name == "quick":
            suggested |= preset
        else:
            demands |= preset
        for name, value in demands.items():
            if insisted.setdefault(name, value) != value:
                return BadOption("conflict", choice.typed, chosen_by[name].typed)
            chosen_by.setdefault(name, choice)
    values |= suggested | insisted
    for rule, overruled in game.overruling.items():
        for name, implied in overruled.items() if values[rule] else ():
            if name in chosen_by and values[name] != implied:
                return BadOption("conflict", chosen_by[name].typed, rule)
            # A remembered value is dropped, so that each game has one spelling.
            values[name] = defaults[name]
    # A variant may fix some of its rules, which are then no options.
    rules = replace(
        base.rules, **{name: values[name] for name in values.keys() & base.rules.__struct_fields__}
    )
    if values["cups"] != 1 and rules.one_cup_rule:
        return BadOption("one_cup", _word("cups", values["cups"]), rules.one_cup_rule)
    insists = "turn" in insisted or (base.insists_on_default_turn and not reset)
    values["insists_on_default_turn"] = insists and values["turn"] == DEFAULT_TURN
    return Options(rules, **{name: values[name] for name in Options.__struct_fields__[1:]})
