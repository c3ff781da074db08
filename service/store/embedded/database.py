"""The in-process store on the disk: a SQLite row for each key, and one for each of its members."""

import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

_SCHEMA = """
PRAGMA page_size = 1024;  -- A change writes whole pages, and most rows are small.
PRAGMA journal_mode = WAL;  -- So that a host's command reads without holding up a move.
CREATE TABLE keys (key BLOB PRIMARY KEY, kind TEXT NOT NULL, expires_ms INTEGER) WITHOUT ROWID;
CREATE INDEX expiring ON keys (expires_ms) WHERE expires_ms IS NOT NULL;
CREATE TABLE members (
    key BLOB NOT NULL REFERENCES keys ON DELETE CASCADE, member NOT NULL, value BLOB NOT NULL, crc32 INTEGER,
    UNIQUE (key, member)
);
"""
_SETTINGS = "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"


class Entry(NamedTuple):
    """One key, or some of its members."""

    key: bytes
    kind: str
    """As Redis's TYPE says, so `none` if the key is gone."""
    expires_ms: int | None
    members: dict[Any, bytes | None]
    """A hash's fields, a sorted set's scores, or a set's members with empty values. A list's items are
    numbered, and a string is a list of one. None stands for a member that is gone."""
    is_whole: bool = True


class Database:
    """Its methods raise `sqlite3.Error`, and `read` also `ValueError`."""

    def __init__(self, file: Path, access: str = "mode=rw") -> None:
        self._sql = sqlite3.connect(f"{file.as_uri()}?{access}", uri=True, check_same_thread=False)
        try:
            self._sql.executescript(_SETTINGS)
        except sqlite3.Error:
            self._sql.close()
            raise

    def close(self) -> None:
        self._sql.close()

    def make_tables(self) -> None:
        self._sql.executescript(_SCHEMA)

    def merge_log(self) -> None:
        """Move SQLite's log into the main file. Closing does the same, but keeps quiet if it fails."""
        self._sql.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def read(self) -> list[Entry]:
        if self._sql.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise ValueError("broken structure")
        rows = self._sql.execute(
            "SELECT key, kind, expires_ms, member, value, crc32 FROM keys LEFT JOIN members USING (key)"
            " ORDER BY key, member"
        )
        return [
            Entry(key, kind, expires_ms, dict(_checked(key, members)))
            for (key, kind, expires_ms), members in groupby(rows, lambda row: row[:3])
        ]

    def write(self, entries: Iterable[Entry]) -> None:
        """Save the entries in one transaction, writing only the rows that differ."""
        with self._sql:
            for entry in entries:
                if any(value is not None for value in entry.members.values()) or not entry.is_whole:
                    self._write(entry)
                else:
                    self._sql.execute("DELETE FROM keys WHERE key = ?", [entry.key])
            self._sql.execute("DELETE FROM keys WHERE expires_ms < ?", [int(time.time() * 1000)])

    def _write(self, entry: Entry) -> None:
        key, members = entry.key, entry.members
        self._sql.execute(
            "INSERT INTO keys VALUES (?1, ?2, ?3) ON CONFLICT (key) DO UPDATE SET kind = ?2, expires_ms = ?3"
            " WHERE kind != ?2 OR expires_ms IS NOT ?3",
            entry[:3],
        )
        if entry.is_whole:
            query = "SELECT member, value FROM members WHERE key = ? ORDER BY member"
            saved = dict(self._sql.execute(query, [key]))
            if entry.kind == "list":
                members = _renumbered(list(members.values()), saved)
            members = {
                member: value
                for member, value in (dict.fromkeys(saved) | members).items()
                if value != saved.get(member)
            }
        self._sql.executemany(
            "DELETE FROM members WHERE key = ? AND member = ?",
            [(key, member) for member, value in members.items() if value is None],
        )
        self._sql.executemany(
            "INSERT INTO members VALUES (?1, ?2, ?3, ?4)"
            " ON CONFLICT (key, member) DO UPDATE SET value = ?3, crc32 = ?4 WHERE value != ?3",
            [
                (key, name, value, _crc(key, name, value))
                for name, value in members.items()
                if value is not None
            ],
        )


def _renumbered(items: list[bytes | None], saved: dict[Any, bytes]) -> dict[int, bytes | None]:
    """A list's items by number. Those that are saved already keep their numbers, and so need no writing."""
    first = next((n for n, item in saved.items() if item == items[0] and isinstance(n, int)), 0)
    return dict(enumerate(items, first))


def _crc(key: bytes, member: object, value: bytes) -> int:
    """A row's checksum. SQLite notices a broken structure, but not a changed value."""
    return zlib.crc32(b"%b %r %b" % (key, member, value))


def _checked(key: bytes, rows: Iterable[tuple[Any, ...]]) -> Iterator[tuple[Any, bytes]]:
    for *_, member, value, crc32 in rows:
        if not (isinstance(key, bytes) and isinstance(value, bytes) and crc32 == _crc(key, member, value)):
            raise ValueError("wrong checksum")
        yield member, value
