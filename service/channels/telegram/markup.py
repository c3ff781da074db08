"""Our text and buttons in Telegram's terms."""

import re
from html import escape
from typing import Any

from service.channels.telegram import TELEGRAM
from service.chat.addresses import channel_of, local_id
from service.chat.buttons import Button, Keyboard
from service.chat.messages import Message
from service.chat.text import Span, Text, plain
from service.table.marks import MARK, unmarked

MAX_TEXT = 4000
"""Telegram's 4,096, less room for the marks that `_escaped` adds."""
MAX_CAPTION = 1000
"""Of 1,024, likewise."""
MAX_POP_UP = 200

_RTL = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RTL_RUN = re.compile(f"[{_RTL}](?:[{_RTL} ]*[{_RTL}])?")
# Whatever Telegram might take for a phone number, or for a mention, command, tag, address or link.
_LIVE_WORDS = re.compile(
    r"(?<!\S)(\S*\d(?:[ ()-]{0,2}\d){6}\S*|\S*(?:[@/#$]\S|[^\s.]\.(?:[^\W\d]{2}|\d+\.\d))\S*)"
)


def as_html(text: Text, longest: int = MAX_TEXT) -> str:
    while _length(plain(text)) > longest and len(text) > 1:
        # Cut from the front, as what matters most comes last.
        text = text[1:]
    return "".join(map(_piece, text))


def as_content(message: Message) -> dict[str, Any]:
    """The parameters that `sendMessage` and `editMessageText` take for its words and buttons."""
    return {
        "text": as_html(message.text),
        "parse_mode": "HTML",
        "reply_markup": as_markup(message.buttons),
        "link_preview_options": {"is_disabled": True},
    }


def as_caption(message: Message) -> dict[str, Any]:
    """The same for a photo or a file."""
    return {
        "caption": as_html(message.text, MAX_CAPTION),
        "parse_mode": "HTML",
        "reply_markup": as_markup(message.buttons),
    }


def fits_caption(text: Text) -> bool:
    """Whether all of it does, with the direction marks that right-to-left names are given."""
    shown = plain(text)
    return _length(shown) + 2 * len(_RTL_RUN.findall(shown)) <= MAX_CAPTION


def _piece(piece: str | Span) -> str:
    if isinstance(piece, str):
        # A player may call themselves @ben or /leave. Every third part is a name.
        parts = MARK.split(piece)
        return "".join(_inert(part) if n % 3 else _escaped(part) for n, part in enumerate(parts) if n % 3 < 2)
    piece = Span(unmarked(piece.text), piece.style, unmarked(piece.ref))
    shown = _escaped(piece.text)
    match piece.style:
        case "mention" if channel_of(piece.ref) == TELEGRAM:
            return f'<a href="tg://user?id={local_id(piece.ref)}">{shown}</a>'
        case "time":
            layout = "t" if piece.text[2:3] == ":" else "wt"  # The weekday, only if the words have one.
            return f'<tg-time unix="{piece.ref}" format="{layout}">{shown}</tg-time>'
        case "link":
            return f'<a href="{escape(piece.ref)}">{shown}</a>'
        case "code":
            return f"<code>{shown}</code>"
        case "talk":
            return _inert(piece.text)
        case "bold" | "mention" if _LIVE_WORDS.search(piece.text):
            return _inert(piece.text)
    return f"<b>{shown}</b>"


def _inert(talk: str) -> str:
    """A player's words with anything like a link or mention set as code, which Telegram leaves alone."""
    parts = map(_escaped, _LIVE_WORDS.split(talk))
    return "".join(f"<code>{part}</code>" if n % 2 else part for n, part in enumerate(parts))


def _escaped(text: str) -> str:
    return _RTL_RUN.sub(_isolated, escape(text, quote=False))


def _isolated(name: re.Match[str]) -> str:
    """The name in direction marks, so that a right-to-left one cannot reorder the numbers around it."""
    return f"\u2068{name[0]}\u2069"


def as_pop_up(text: Text) -> str:
    shown = plain(text)
    if _length(shown) <= MAX_POP_UP:
        return shown
    return shown.encode("utf-16-le")[: 2 * (MAX_POP_UP - 1)].decode("utf-16-le", errors="ignore") + "…"


def _length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def as_markup(buttons: Keyboard) -> dict[str, Any] | None:
    """The keyboard as plain JSON. The library's objects cost a millisecond a keyboard."""
    return {"inline_keyboard": [list(map(_button, row)) for row in buttons]} if buttons else None


def _button(button: Button) -> dict[str, Any]:
    label = unmarked(button.label)
    style = {"style": button.style} if button.style else {}
    if button.opens_app:
        return {"text": label, "web_app": {"url": button.url}, **style}
    if button.url:
        return {"text": label, "url": button.url, **style}
    return {"text": label, "callback_data": button.data, **style}
