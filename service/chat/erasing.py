"""Taking a forgotten player's name and talk out of a message that is already worded."""

import re
from collections.abc import Collection
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from service.chat.buttons import Button
from service.chat.gsm import short_names
from service.chat.messages import Message, Post
from service.chat.text import Span, Text
from service.chat.views.talk import talk_line

_IN_ITS_PLACE = "?"
_NAMELESS_FIELDS = ("claims", "picks", "rules", "quiet")
"""A player may be called Mia."""


class NameEraser:
    def __init__(self, address: str, names: Collection[str], others: Collection[str] = ()) -> None:
        """`others` are names that stay, as `Anna 2` does when `Anna` goes."""
        self._address, self._others = address, _spellings(others)
        self._names = set(names)
        quoting = "|".join(map(re.escape, _spellings(names))) or "(?!)"
        self._talk_in_a_text = re.compile(rf'\n?^(?:{quoting}): ".*"$', re.MULTILINE)
        # A name of digits alone says nothing of its owner, and cannot be told from a claim.
        erased = {name for name in _spellings(names) if not name.replace(" ", "").isdecimal()}
        longest_first = sorted(erased | self._others, key=len, reverse=True)
        self._pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?!\w)")

    def __call__(self, message: Message) -> Message | None:
        """None if nothing is left of it."""
        if isinstance(message, Post) and message.speaker in self._names:
            return None
        erased: Message = self._within(replace(message, text=self._without_talk(message.text)))
        return erased

    def _without_talk(self, text: Text) -> Text:
        """Talk that had to wait rides in a later message, a line each."""
        kept: Text = []
        for piece in text:
            kept.append(self._talk_in_a_text.sub("", piece) if isinstance(piece, str) else piece)
            if isinstance(piece, Span) and piece.style == "talk":
                for line in (talk_line(name, piece.text) for name in self._names):
                    if kept[-len(line) :] == line:
                        del kept[-len(line) - 1 :]  # With the line break before it, if there is one.
        return kept[1:] if kept[:1] in (["\n"], ["\n\n"]) else kept

    def _words(self, text: str) -> str:
        return self._pattern.sub(lambda found: found[0] if found[0] in self._others else _IN_ITS_PLACE, text)

    def _within(self, part: Any) -> Any:
        match part:
            case Span(style="mention", ref=self._address):
                return _IN_ITS_PLACE
            case Span(style="bold" | "mention" | "talk"):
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
