"""Opening a store for a host's command. A running service may be using it."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from service.channels.registry import Settings
from service.store.backend import Backend, StoreError
from service.store.connection import open_backend
from service.store.store import Store
from workers.cli.printing import printable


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
        store.upgrades.check_format()
        try:
            yield store
        except msgspec.DecodeError as error:
            raise StoreError(f"A record in the store is damaged: {printable(str(error))}.") from None
