"""What the host's commands share: opening a store that a running service may be using, and printing."""

import os
import sys
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from service.channels.registry import Settings
from service.store.backend import Backend, StoreError
from service.store.connection import open_backend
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
        with _checked(backend) as store:
            yield store


@contextmanager
def read_store(settings: Settings) -> Iterator[Store]:
    """For a command that changes nothing. A missing data folder reads as empty, and is not created."""
    if settings.redis_url or os.name != "posix":
        opening = open_backend(settings)
    else:
        from service.store.embedded import read_folder  # Late, as in `open_backend`.

        opening = read_folder(settings.data_dir)
    with opening as backend, _checked(backend) as store:
        yield store


@contextmanager
def _checked(backend: Backend) -> Iterator[Store]:
    store = Store(backend, time.time)
    with store.redis:
        store.directory.check_format()
        try:
            yield store
        except msgspec.DecodeError as error:
            raise StoreError(f"A record in the store is damaged: {printable(str(error))}.") from None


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
