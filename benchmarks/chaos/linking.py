"""A player on Telegram links and unlinks a second device. Each function yields for as long as it waits."""

import re
from collections.abc import Generator, Iterator

from benchmarks.chaos import wording
from benchmarks.chaos.devices import Device, TelegramApp


def link(first: TelegramApp, second: Device) -> Iterator[bool]:
    first.messages.clear()
    first.say("/link")
    code = (yield from _read(first, wording.LINK_CODE))[1]
    second.say(f"link {code}")
    yield from _read(first, f"link yes {code}")
    for device in (first, second):  # The second is asked only if it has something to lose.
        device.say(f"/link yes {code}")
    yield from _read(first, wording.LINKED)


def unlink(first: TelegramApp, second: Device) -> Iterator[bool]:
    """It need not wait for the answer: whatever the first device sends next comes after it."""
    while second.unsent:
        yield True
    first.messages.clear()
    first.say("/devices")
    last_button = yield from _read(first, r"(?s).*\b(unlink \d+)")
    first.say(f"/{last_button[1]}")


def _read(app: TelegramApp, pattern: re.Pattern[str] | str) -> Generator[bool, None, re.Match[str]]:
    while not (found := next(filter(None, (re.search(pattern, each) for each in app.messages)), None)):
        yield True
    return found
