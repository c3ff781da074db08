"""Taking a forgotten player's name out of a message that is already worded."""

import re
from collections.abc import Collection
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from service.chat.buttons import Button
from service.chat.gsm import short_names
from service.chat.messages import Message
from service.chat.text import Span

_IN_ITS_PLACE = "?"
_NAMELESS_FIELDS = ("claims", "picks", "rules", "quiet")
"""A player may be called Mia."""


class NameEraser:
    def __init__(self, address: str, names: Collection[str], others: Collection[str] = ()) -> None:
        """`others` are names that stay, as `Anna 2` does when `Anna` goes."""
        self._address, self._others = address, _spellings(others)
        # A name of digits alone says nothing of its owner, and cannot be told from a claim.
        erased = {name for name in _spellings(names) if not name.replace(" ", "").isdecimal()}
        longest_first = sorted(erased | self._others, key=len, reverse=True)
        self._pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?!\w)")

    def __call__(self, message: Message) -> Message:
        erased: Message = self._within(message)
        return erased

    def _words(self, text: str) -> str:
        return self._pattern.sub(lambda found: found[0] if found[0] in self._others else _IN_ITS_PLACE, text)

    def _within(self, part: Any) -> Any:
        match part:
            case Span(style="mention", ref=self._address):
                return _IN_ITS_PLACE
            case Span(style="bold" | "mention"):
                return replace(part, text=self._words(part.text))
            case Button():
                return replace(part, label=self._words(part.label))
            case Struct():
                fields = {
                    field: self._within(value)
                    for field, value in asdict(part).items()
                    if field not in _NAMELESS_FIELDS and (field == "name" or not isinstance(value, str))
                }
                return replace(part, **fields)
            case list() | tuple():
                return type(part)(map(self._within, part))
            case str():
                return self._words(part)
        return part


def _spellings(names: Collection[str]) -> set[str]:
    """In full, and as a text shortens them."""
    return {spelling for name in names if name for spelling in (name, *short_names([name]))}
