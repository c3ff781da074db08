"""Players' names: safe to show, easy to tell apart, and found again when typed."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import count

MAX_NAME = 32

_MOST_MARKS = 4
"""On one letter. Tibetan and Burmese need about this many; more only smears the lines around."""
_READ_AT_MOST = 1000

_JOINERS = "\u200c\u200d"
_JOINING_SCRIPT = re.compile("[\u0600-\u0dff\u1000-\u109f\u1780-\u18af]")
"""Arabic, the Indic scripts and their kin, in which a joiner changes the spelling."""
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\ufffc"
    "\U0001d159\U000e0100-\U000e01ef]"
)
"""Letters, marks and symbols that show nothing."""

# By range and not by category, so that emoji newer than this Python survive.
_PICTURE = (
    "[©®‼⁉™ℹ\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2934\u2935\u2b00-\u2bff\U0001f000-\U0001faff]"
    "[\U0001f3fb-\U0001f3ff]?[\ufe0e\ufe0f]?"
)
_UNIT = re.compile(
    "(?P<emoji>[\U0001f1e6-\U0001f1ff]{2}"
    "|\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f"
    "|[0-9#*]\ufe0f?\u20e3"
    f"|{_PICTURE}(?:\u200d{_PICTURE}){{0,4}})|.",
    re.DOTALL,
)


def clean_name(raw: str, length: int = MAX_NAME) -> str:
    """One short line of visible characters; empty if there are none."""
    if raw.isascii() and raw.isprintable():
        return " ".join(raw[:_READ_AT_MOST].split())[:length].rstrip()
    text = unicodedata.normalize("NFC", raw[:_READ_AT_MOST])
    # Dropping a character may bring a letter and its accent together.
    return _cut(unicodedata.normalize("NFC", "".join(_glyphs(text))), length)


def distinct_name(name: str, taken: Iterable[str]) -> str:
    """`Alex`, or `Alex 2` if there already is one."""
    used = set(map(_key, taken))
    numbered = (f"{_cut(name, MAX_NAME - len(f' {number}'))} {number}".strip() for number in count(2))
    name = name if len(name) <= MAX_NAME else _cut(name, MAX_NAME)
    return name if _key(name) not in used else next(each for each in numbered if _key(each) not in used)


def find_named(text: str, names: Sequence[str]) -> int | None:
    """The place in `names` of the one that was typed in full, with or without a full stop."""
    typed, keys = _key(clean_name(text)), [_key(name) for name in names]
    return next((keys.index(each) for each in (typed, typed.rstrip(".,!?")) if each and each in keys), None)


def numbered_seat(text: str, seats: int) -> int | None:
    """The seat, counted from 0, that a number such as `#2` means."""
    numbered = re.fullmatch(r"# ?(\d{1,2})", _key(clean_name(text)))
    return int(numbered[1]) - 1 if numbered and 0 < int(numbered[1]) <= seats else None


def find_seat(text: str, names: Sequence[str]) -> int | None:
    """The seat that a number or else a whole name means."""
    numbered = numbered_seat(text, len(names))
    return find_named(text, names) if numbered is None else numbered


def names_starting(text: str, names: Sequence[str]) -> list[int]:
    """The places in `names` of those that start with the text, which is only a guess at who is meant."""
    typed = _key(clean_name(text)).removeprefix("@").rstrip(".,!?")
    return [n for n, name in enumerate(names) if typed and _key(name).removeprefix("@").startswith(typed)]


def answers_to(text: str, name: str, username: str = "") -> bool:
    """Whether the text is that person's name or first name or, if it starts with @, their account."""
    typed = _key(clean_name(text, MAX_NAME + 1))
    if typed.startswith("@"):
        return bool(username) and typed.rstrip(".,!?") == f"@{_key(username)}"
    return bool(typed) and typed in (_key(clean_name(name)), _key(name).partition(" ")[0])


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _cut(name: str, length: int) -> str:
    kept = ""
    for glyph in _glyphs(name):
        if len(kept) + len(glyph) > length:
            break
        kept += glyph
    return kept.rstrip()


def _glyphs(text: str) -> list[str]:
    """What is worth keeping, in pieces that must not be split: an emoji, or a letter with its marks."""
    glyphs: list[str] = []
    for unit in _UNIT.finditer(text):
        char, last = unit[0], glyphs[-1] if glyphs else " "
        if unit["emoji"]:
            glyphs.append(char)
        elif char.isspace():
            if last != " ":
                glyphs.append(" ")
        elif char in _JOINERS:
            if _JOINING_SCRIPT.match(last[-1]):
                glyphs[-1] += char
        elif _BLANK.match(char) or unicodedata.category(char).startswith("C"):
            continue
        elif not unicodedata.category(char).startswith("M"):
            glyphs.append(char)
        elif last != " " and len(unicodedata.normalize("NFD", last)) <= _MOST_MARKS:
            glyphs[-1] += char
    return glyphs
