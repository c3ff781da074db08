"""The rules in each language's `[grammar]`, matched against folded words.

A rule is written with `a | b` for either, `(a)` to group, `[a]` for what may be left out, `<name>` for
another rule of that language, `#` for digits, `...` for a few words of any kind, and `,` for a break that
must be there.
"""

import re
from collections.abc import Sequence
from functools import cache

from service.chat.parser.spelling import spellings
from service.chat.parser.words import FILES

BREAK = ","
"""The token for punctuation or an emoji between words. A rule passes over it unless it asks for it."""

_MOST_REPEATS = 5
_PART = re.compile(r"<\w+>|\.\.\.|[\w']+|\S")
_SIGNS = {
    "(": "(?:",
    ")": ")",
    "[": "(?:",
    "]": ")?",
    "|": "|",
    ",": "(?<=,)",
    "#": r"\d\w*[ ,]",
    "...": r"(?:\w+[ ,]){1,4}",
}


def matches(rule: str, tokens: Sequence[str]) -> bool:
    """Whether the tokens are exactly that, in any language."""
    return _pattern(rule, "").fullmatch(_text(tokens)) is not None


def occurs(rule: str, tokens: Sequence[str]) -> bool:
    """A quick first look: false if no run of the tokens matches."""
    return _pattern(rule, "").search(_text(tokens)) is not None


def is_only(rule: str, tokens: Sequence[str]) -> bool:
    """Whether the tokens are nothing, or that a few times over."""
    return not tokens or _pattern(rule, f"{{0,{_MOST_REPEATS}}}").fullmatch(_text(tokens)) is not None


def _text(tokens: Sequence[str]) -> str:
    """Each word ends in a space, or in a comma if a break follows it."""
    return f"{' '.join(tokens)} ".replace(f" {BREAK} ", BREAK).lstrip(f"{BREAK} ")


@cache
def _pattern(rule: str, repeats: str) -> re.Pattern[str]:
    sources = [_source(rule, language) for language, file in FILES.items() if rule in file["grammar"]]
    if not sources:
        raise KeyError(f"no language has the rule {rule!r}")
    return re.compile(f"(?:{'|'.join(sources)}){repeats}")


def _source(rule: str, language: str) -> str:
    def translate(part: str) -> str:
        if part.startswith("<"):
            return f"(?:{_source(part[1:-1], language)})"
        if part in _SIGNS:
            return _SIGNS[part]
        forms = sorted(spellings(part))
        return f"{forms[0]}[ ,]" if len(forms) == 1 else f"(?:{'|'.join(forms)})[ ,]"

    return "".join(map(translate, _PART.findall(FILES[language]["grammar"][rule])))
