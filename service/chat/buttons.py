"""Buttons. A button holds a command, read like typed text, and names the table and turn it was made for."""

import re
from typing import Literal, TypeVar

from msgspec import Struct

Style = Literal["", "primary", "success", "danger"]


class Button(Struct, frozen=True, array_like=True):
    label: str
    data: str = ""
    style: Style = ""
    url: str = ""
    opens_app: bool = False
    """The channel shows `url` inside itself, and tells that page who is looking."""


Keyboard = list[list[Button]]
Key = tuple[str, str, Style]
"""A button's label, command and style, before it is tied to a table and a turn."""

_B = TypeVar("_B", Button, Key)

ROW_LENGTH = 8
MAX_DATA = 64
MAX_COMMAND = 60


class Target(Struct, frozen=True, array_like=True):
    code: str
    stamp: str
    turn: int


# Buttons stay in people's chats for good, so this format can be extended but never changed.
_DATA = re.compile(r"(?:([A-Z2-9]{4,6}):([a-z2-9]{1,8}):([0-9]{1,7})|::):([ -~]{1,60})")


def button_data(target: Target | None, command: str) -> str:
    return f"{target.code}:{target.stamp}:{target.turn}:{command}" if target else f":::{command}"


def read_button(data: str) -> tuple[Target | None, str] | None:
    """The target and command of a tap, or None if no button of ours holds such data."""
    found = _DATA.fullmatch(data)
    if found is None:
        return None
    code, stamp, turn, command = found.groups()
    return (Target(code, stamp, int(turn)) if code else None), command


def loose_button(label: str, command: str, style: Style = "") -> Button:
    """A button that belongs to no table."""
    return Button(label, button_data(None, command), style)


def in_rows(buttons: list[_B], longest: int = ROW_LENGTH) -> list[list[_B]]:
    """As few rows as will do, of about equal length."""
    if len(buttons) <= longest:
        return [buttons] if buttons else []
    rows = -(-len(buttons) // longest)
    length = -(-len(buttons) // rows)
    return [buttons[start : start + length] for start in range(0, len(buttons), length)]
