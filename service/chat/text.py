"""Rich text as a list of pieces. Users' words are never parsed, so they can never become markup."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from service.table.marks import unmarked


class Span(Struct, frozen=True, array_like=True):
    text: str
    style: Literal["bold", "code", "mention", "time", "link", "talk"]
    ref: str = ""
    """mention: the player. time: Unix seconds. link: the address.
    bold: what a screen draws in its place, if anything: `cup:COLOUR` or `dice:FACES:LABEL`.
    Talk has none, and a channel must keep it from becoming a link, a command or a mention."""


Text = list[str | Span]


def bold(text: str) -> Span:
    return Span(text, "bold")


def joined(separator: str, parts: Iterable[Text | None]) -> Text:
    """Join the parts that are not empty."""
    text: Text = []
    for part in parts:
        if part:
            if text:
                text.append(separator)
            text += part
    return text


def sentences(*parts: Text | None) -> Text:
    return joined(" ", parts)


def lines(*parts: Text | None) -> Text:
    return joined("\n", parts)


def paragraphs(*parts: Text | None) -> Text:
    return joined("\n\n", parts)


def has_mention(text: Text) -> bool:
    return any(isinstance(piece, Span) and piece.style == "mention" for piece in text)


def flat(text: Text) -> str:
    """The text without its styles, for use in another message. Names in it stay marked as their players'."""
    return "".join([piece if isinstance(piece, str) else piece.text for piece in text])


def plain(text: Text) -> str:
    """The text as its reader sees it, for measuring or sending."""
    return unmarked(flat(text))
