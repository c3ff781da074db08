"""What the host's commands share: opening a store that a running service may be using, and printing."""

import sys
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from service.channels.registry import Settings
from service.store.connection import StoreError, open_backend
from service.store.store import Store

_BIDI_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


@contextmanager
def open_store(settings: Settings, to_change: bool = False) -> Iterator[Store]:
    with open_backend(settings, may_share=True) as backend:
        if to_change and backend.read_only:
            raise StoreError(
                "Nothing was changed: the in-process store can only be read while dicecup is running. "
                "Stop dicecup, run this again, and start it."
            )
        store = Store(backend, time.time)
        with store.redis:
            store.directory.check_format()
            yield store


def printable(text: str) -> str:
    """With whatever would steer a terminal, or is beyond its encoding, written as an escape."""
    shown = "".join(ascii(char)[1:-1] if _steers(char) else char for char in text)
    encoding = sys.stdout.encoding or "utf-8"
    return shown.encode(encoding, "backslashreplace").decode(encoding)


def _steers(char: str) -> bool:
    return (
        unicodedata.category(char) in ("Cc", "Zl", "Zp") or unicodedata.bidirectional(char) in _BIDI_CONTROLS
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
