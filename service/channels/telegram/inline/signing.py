"""What we hand to Telegram without storing it, and must know again: a lobby's button, a picture's name."""

import hmac
from base64 import urlsafe_b64encode
from typing import NamedTuple

from service.chat.buttons import MAX_DATA
from service.table.clocks import IDLE_LOBBY
from service.table.options import HOUR

OPENS = "+"
"""How an opening's data begins. No other button's does."""
RESULTS = "/telegram/results"
_SIGNED = 8
_SHORTEST_NAME = 8


class Opening(NamedTuple):
    """A lobby that has no table yet."""

    user_id: int
    language: str
    command: str
    """The game and its options, as they follow `/new`."""
    name: str


def _signature(secret: str, text: str, length: int) -> str:
    digest = hmac.digest(secret.encode(), text.encode(errors="replace"), "sha256")
    return urlsafe_b64encode(digest).decode()[:length]


def _is_signature(given: str, secret: str, text: str, length: int) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), _signature(secret, text, length).encode())


def opening_data(secret: str, opening: Opening, now: float) -> str | None:
    """The button's data, with as much of the name as fits. None if the options leave too little room."""
    head = f"{opening.user_id:x}|{opening.language}|{opening.command}|"
    room, name = MAX_DATA - len(OPENS) - _SIGNED - len(head.encode()), opening.name.encode(errors="replace")
    if room < min(len(name), _SHORTEST_NAME):
        return None
    body = head + (name if len(name) <= room else name.split()[0][:room]).decode(errors="ignore")
    return OPENS + _signature(secret, f"opening {now // HOUR:.0f} {body}", _SIGNED) + body


def read_opening(secret: str, data: str, now: float) -> Opening | None:
    """None if the data is forged, or older than a lobby that nobody joins may get."""
    given, body = data[len(OPENS) :][:_SIGNED], data[len(OPENS) + _SIGNED : MAX_DATA]
    hours = (now // HOUR - age for age in range(IDLE_LOBBY // HOUR + 1))
    if not any(_is_signature(given, secret, f"opening {hour:.0f} {body}", _SIGNED) for hour in hours):
        return None
    user_id, language, command, name = body.split("|", 3)
    return Opening(int(user_id, 16), language, command, name)


def picture_name(secret: str, code: str, stamp: str, language: str) -> str:
    """The picture shows names, so a table's code alone must not lead to it."""
    body = f"{code}.{stamp}.{language}"
    return f"{body}.{_signature(secret, f'picture {body}', 22)}.jpg"


def read_picture_name(secret: str, name: str) -> list[str] | None:
    """The code, the stamp and the language, or None if we did not make that name."""
    body, _, given = name.removesuffix(".jpg").rpartition(".")
    return body.split(".") if _is_signature(given, secret, f"picture {body}", 22) else None
