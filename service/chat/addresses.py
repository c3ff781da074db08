"""An address is `channel:id`. A player's id is the address of their private chat."""

from typing import Literal

Medium = Literal["chat", "text", "screen"]
"""chat: rich messages that notify. text: plain, paid for and short. screen: shown to whoever is looking."""

TELEGRAM, SMS, BROWSER, TERMINAL = "tg", "sms", "web", "term"
_MEDIA: dict[str, Medium] = {TELEGRAM: "chat", SMS: "text", BROWSER: "screen", TERMINAL: "screen"}


def address(channel: str, local_id: int | str) -> str:
    return f"{channel}:{local_id}"


def channel_of(address: str) -> str:
    return address.partition(":")[0]


def local_id(address: str) -> str:
    return address.partition(":")[2]


def medium_of(address: str) -> Medium:
    return _MEDIA[channel_of(address)]
