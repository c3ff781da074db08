"""The in-process store: fakeredis, loaded from its files and saved to them."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
import redis

from service.store.backend import StoreError
from service.store.embedded.database import Database, Entry
from service.store.embedded.store_json import MARKER, read_old_entries

_JSON, _DATABASE, _DRAFT = "store.json", "store.sqlite3", "store.draft"
_LOG = "-wal"
_DAMAGE = (ValueError, KeyError, RecursionError, msgspec.MsgspecError, redis.ResponseError, redis.DataError)
_SQLITE_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def has_data(folder: Path) -> bool:
    return (folder / _JSON).exists() or (folder / _DATABASE).exists()


def has_log(folder: Path) -> bool:
    """Whether SQLite's log file is there, as it is while the store is open and after a crash."""
    return (folder / (_DATABASE + _LOG)).exists()


class InProcessStore:
    def __init__(self, folder: Path, read_only: bool, is_shared: bool = False) -> None:
        """If it `is_shared`, another process may be writing meanwhile."""
        from service.store.embedded.memory import WatchedMemory  # fakeredis is slow to load.

        self.file = folder / _DATABASE
        self._lock = threading.Lock()
        self._database: Database | None = None
        """None while nothing may be written."""
        marker, draft = folder / _JSON, folder / _DRAFT
        with _reading(marker):
            old = read_old_entries(marker) if marker.exists() else None
            if old is not None:
                if self.file.exists():
                    raise StoreError(
                        f"{folder} holds two stores, an older {_JSON} and {_DATABASE}. "
                        "Move away the one you don't want."
                    )
                self._memory = WatchedMemory(old)
        if not read_only and (old is not None or not has_data(folder)):
            _write_draft(draft, old or [])
        # The marker is the point of no return. Before it the old file counts, and after it the draft.
        if not read_only and (old is not None or not marker.exists()):
            _write_marker(marker)
        if not read_only and not self.file.exists() and draft.exists():
            _rename(draft, self.file)
        if old is None or not read_only:
            source = self.file if self.file.exists() else draft
            if not source.exists():
                raise StoreError(f"{self.file} is missing. Restore it from a backup, or move {_JSON} away.")
            with _reading(source), closing(_opened(source, read_only, is_shared)) as database:
                self._memory = WatchedMemory(database.read())
            if not read_only:
                with _reading(source):
                    self._database = Database(source)
        self.options = self._memory.options

    def save(self) -> None:
        # Threads that wait here usually find that the save before theirs took their changes along.
        with self._lock:
            if not (changes := self._memory.take_changes()):
                return
            try:
                if self._database is None:
                    raise StoreError(f"Nothing was changed: {self.file} can only be read now.")
                with _writing(self.file):
                    self._database.write(changes)
            except BaseException:
                self._memory.put_back(changes)
                raise

    def close(self) -> None:
        """Close the store for good, so that no late thread writes to a folder that has a new owner."""
        try:
            self.save()
        finally:
            with self._lock:
                if self._database:
                    self._database.close()
                self._database = None


def _opened(file: Path, read_only: bool, is_shared: bool) -> Database:
    # An immutable file is read without making others beside it, so the disk may be full or read-only.
    reader = "mode=ro" if is_shared or has_log(file.parent) else "immutable=1"
    return Database(file, reader if read_only else "mode=rw")


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, sqlite3.Error) as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code not in _SQLITE_DAMAGE:
            raise StoreError(f"{file} cannot be opened: {error}. Is the disk full or read-only?") from None
        raise StoreError(f"{file} is damaged. Restore it from a backup, or move its folder away.") from None
    except MemoryError:
        raise StoreError(f"{file} does not fit in this machine's memory.") from None


@contextmanager
def _writing(file: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise StoreError(f"{file} could not be saved: {error}.") from None


def _write_draft(draft: Path, entries: list[Entry]) -> None:
    for left_over in (draft, *draft.parent.glob(f"{draft.name}-*")):
        left_over.unlink(missing_ok=True)
    if has_log(draft.parent):  # SQLite would apply it to the new file.
        raise StoreError(f"{draft.parent} holds the log of a {_DATABASE} that is gone. Move it away too.")
    draft.touch(0o600)
    with _writing(draft), closing(Database(draft)) as database:
        database.make_tables()
        database.write(entries)
        database.merge_log()


def _write_marker(marker: Path) -> None:
    draft = marker.with_suffix(".tmp")
    with open(draft, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        file.write(MARKER)
        file.flush()
        os.fsync(file.fileno())
    _rename(draft, marker)


def _rename(old: Path, new: Path) -> None:
    old.replace(new)
    folder = os.open(new.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
