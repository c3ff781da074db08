"""The in-process store's file: all our keys as one JSON document, replaced whole."""

import os
import threading
import zlib
from pathlib import Path

import msgspec
import redis

from service.store.backend import StoreError
from service.store.embedded.memory import Entry, WatchedMemory

_FORMAT = 1


class _Header(msgspec.Struct):
    format: int


class _Document(_Header):
    crc32: int
    keys: msgspec.Raw


class Snapshot:
    def __init__(self, file: Path, read_only: bool) -> None:
        self._file = file
        self._read_only = read_only
        self._lock = threading.Lock()
        self._lines: dict[bytes, bytes] = {}
        """Each key as JSON, so that a save encodes only those that were touched."""
        exists = file.exists()
        try:
            self._memory = WatchedMemory(self._read() if exists else [])
        except (ValueError, IndexError, RecursionError, msgspec.MsgspecError, redis.ResponseError):
            raise StoreError(f"{file} is damaged. Restore it from a backup, or move it away.") from None
        self.options = self._memory.options
        self._take_changes()
        self._unsaved = not exists

    def save(self) -> None:
        # Threads that wait here usually find that the save before theirs took their changes along.
        with self._lock:
            self._unsaved |= self._take_changes()
            if not self._unsaved:
                return
            if self._read_only:
                raise StoreError(
                    f"Nothing was changed: {self._file} can only be read while dicecup is running."
                )
            try:
                self._write()
            except OSError as error:
                raise StoreError(f"{self._file} could not be saved: {error.strerror}.") from None
            self._unsaved = False

    def close(self) -> None:
        """A straggling thread must not write once the folder may have a new owner."""
        try:
            self.save()
        finally:
            with self._lock:
                self._read_only = True

    def _take_changes(self) -> bool:
        changed = False
        for key, entry in self._memory.take_touched().items():
            if entry is None:
                changed |= self._lines.pop(key, None) is not None
            elif (line := msgspec.json.encode(entry)) != self._lines.get(key):
                self._lines[key], changed = line, True
        return changed

    def _read(self) -> list[Entry]:
        text = self._file.read_bytes()
        if msgspec.json.decode(text, type=_Header).format > _FORMAT:
            raise StoreError(f"{self._file} was written by a newer dicecup. Upgrade to open it.")
        document = msgspec.json.decode(text, type=_Document)
        if document.format != _FORMAT or document.crc32 != zlib.crc32(document.keys):
            raise ValueError("wrong format or checksum")
        return msgspec.json.decode(document.keys, type=list[Entry])

    def _write(self) -> None:
        for key in self._memory.expired(self._lines):
            del self._lines[key]
        keys = b"[%b]" % b",".join(self._lines.values())
        draft = self._file.with_suffix(".tmp")
        with open(draft, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.writelines((b'{"format":%d,"crc32":%d,"keys":' % (_FORMAT, zlib.crc32(keys)), keys, b"}\n"))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._file)
        folder = os.open(self._file.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
