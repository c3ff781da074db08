"""Fitting text into SMS. One character outside GSM-7 would more than halve what a segment holds."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from anyascii import anyascii

from service.table.marks import SIGNS, unmarked

ONE_SEGMENT = 160
_PART = 153
"""What each segment of a split text holds."""
TWO_SEGMENTS = 2 * _PART - 1
"""One less than two parts, as an escape pair at the edge moves whole to the second."""
_NAME_LENGTH = 8

_BASIC = frozenset(
    "@£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ !\"#¤%&'()*+,-./0123456789:;<=>?"
    "¡ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÑÜ§¿abcdefghijklmnopqrstuvwxyzäöñüà"
)
_ESCAPED = frozenset("\f^{}\\[~]|€")
_ALPHABET = _BASIC | _ESCAPED
_KEPT = _ALPHABET | frozenset(SIGNS)
_PLAIN = {"×": "x", "→": "->", "`": "'", "´": "'", "«": '"', "»": '"', "„": '"', "‚": "'", "°": "o"}

_DROPPED = "\0"
_GAP = re.compile(f" ?{_DROPPED}[ {_DROPPED}]*")


def to_gsm(text: str) -> str:
    """The text in the GSM-7 alphabet: other letters transliterated, emoji and die glyphs dropped."""
    if _KEPT.issuperset(text):
        return text
    return _GAP.sub(_close_gap, "".join(map(_transliterate, unicodedata.normalize("NFC", text))))


def septets(text: str) -> int:
    """The length of GSM-7 text, in which some characters count twice."""
    text = unmarked(text)
    return len(text) + sum(map(text.count, _ESCAPED))


def segments(text: str) -> int:
    """How many segments the text is sent and billed as. Text that is not GSM-7 goes as UTF-16."""
    text = unmarked(text)
    if _ALPHABET.issuperset(text):
        if _ESCAPED.isdisjoint(text):
            return 1 if len(text) <= ONE_SEGMENT else -(-len(text) // _PART)
        costs, whole, part = [1 + (char in _ESCAPED) for char in text], ONE_SEGMENT, _PART
    else:
        costs, whole, part = [1 + (char > "\uffff") for char in text], 70, 67
    if sum(costs) <= whole:
        return 1
    count, used = 1, 0
    for cost in costs:
        if used + cost > part:
            count, used = count + 1, 0
        used += cost
    return count


def cut(text: str, room: int) -> str:
    """The longest start of GSM-7 text that fits. If that is not all of it, its names lose their marks."""
    if septets(text) <= room:
        return text
    text = unmarked(text)
    while septets(text := text[: max(0, room)]) > max(0, room):
        text = text[:-1]
    return text


def short_names(names: Sequence[str]) -> list[str]:
    """A distinct name for each seat, of at most eight characters that each cost one septet."""
    split = [_name_words(name) or [f"P{seat}"] for seat, name in enumerate(names, 1)]
    firsts = [words[0][:_NAME_LENGTH].lower() for words in split]
    wanted = [
        words[0][:_NAME_LENGTH] if firsts.count(first) == 1 else _with_initial(words)
        for words, first in zip(split, firsts, strict=True)
    ]
    reserved = {name.lower() for name in wanted}
    given: dict[str, str] = {}
    for name in wanted:
        short, number = name, 1
        while short.lower() in given or (short != name and short.lower() in reserved):
            number += 1
            short = _with_ending(name, str(number))
        given[short.lower()] = short
    return list(given.values())


@lru_cache(maxsize=4096)
def _transliterate(char: str) -> str:
    if char in _KEPT or char in _PLAIN:
        return _PLAIN.get(char, char)
    if char.isspace():
        return " "
    category, plain = unicodedata.category(char), anyascii(char).replace("`", "'")
    is_picture = category in ("So", "Sk", "Me") or re.fullmatch(r":\w+:", plain)
    return _DROPPED if is_picture or category.startswith("C") else plain


def _close_gap(gap: re.Match[str]) -> str:
    """Dropping an emoji leaves one space between words, and none at a line's edge or before a full stop."""
    before, after = gap.string[gap.start() - 1 : gap.start()], gap.string[gap.end() : gap.end() + 1]
    return " " if " " in gap[0] and before not in "\n" and after not in "\n.,:;!?" else ""


def _name_words(name: str) -> list[str]:
    plain = "".join(char for char in to_gsm(unmarked(name)) if char in _BASIC)
    return [word for word in plain.split() if any(map(str.isalnum, word))]


def _with_initial(words: list[str]) -> str:
    """`AlexS` for Alex Smith, `Alex2` for Alex 2."""
    last = words[-1] if len(words) > 1 else ""
    return _with_ending(words[0], last if last.isdecimal() else last[:1])[:_NAME_LENGTH]


def _with_ending(name: str, ending: str) -> str:
    return name[: max(0, _NAME_LENGTH - len(ending))] + ending
