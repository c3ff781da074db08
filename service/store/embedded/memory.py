"""fakeredis as a store, and the one place that looks inside it.

Its commands cannot say which keys changed, and reading every key through them takes far too long for a move.
"""

from collections.abc import Collection
from typing import Any, Literal

from fakeredis import FakeRedisConnection, FakeServer
from fakeredis._core import Database
from fakeredis.model import ExpiringMembersSet, Hash, ZSet
from msgspec import Struct

from service.store.backend import StoreError, new_client

_PREFIX = b"dc:"
_VERSION = (7,)


class Entry(Struct, array_like=True, forbid_unknown_fields=True):
    """One key. Bytes are held as Latin-1 text, which JSON can carry whatever they are."""

    key: str
    kind: Literal["string", "hash", "list", "set", "zset"]
    expires_ms: int | None
    rows: list[list[str]]
    """The arguments of each command that rebuilds it."""


_COMMANDS = {"string": "SET", "hash": "HSET", "list": "RPUSH", "set": "SADD", "zset": "ZADD"}


class _WatchedDatabase(Database):
    """Notes reads as well as writes, because a command may change a value without telling anyone."""

    touched: set[bytes]

    def __getitem__(self, key: bytes) -> Any:
        item = super().__getitem__(key)
        self._touch(key)
        return item

    def notify_watch(self, key: bytes) -> None:
        self._touch(key)
        super().notify_watch(key)

    def _touch(self, key: bytes) -> None:
        if key.startswith(_PREFIX):
            self.touched.add(key)


class Memory:
    def __init__(self) -> None:
        self._server = FakeServer(version=_VERSION)
        self.options: dict[str, Any] = {
            "connection_class": FakeRedisConnection,
            "server": self._server,
            "health_check_interval": 0,
        }


class WatchedMemory(Memory):
    def __init__(self, entries: list[Entry]) -> None:
        super().__init__()
        self._database = self._server.dbs[0] = _WatchedDatabase(self._server.lock)
        self._database.touched = set()
        with new_client(self.options) as client:
            for entry in entries:
                for command in _commands(entry):
                    client.execute_command(*command)

    def take_touched(self) -> dict[bytes, Entry | None]:
        """Our keys that may have changed since the last call, at one instant between scripts and
        transactions. None stands for a key that is gone."""
        with self._server.lock:
            items = self._database._dict
            touched = {
                key: _entry(key, items[key]) if key in items else None for key in self._database.touched
            }
            self._database.touched.clear()
            return touched

    def expired(self, keys: Collection[bytes]) -> list[bytes]:
        """Those of `keys` that have run out. One that a command deleted is `take_touched`'s to report,
        together with the rest of what that command did."""
        with self._server.lock:
            # Listing the keys also makes fakeredis drop expired ones, which it keeps until asked.
            present = set(self._database) | self._database.touched
        return [key for key in keys if key not in present]


def _entry(key: bytes, item: Any) -> Entry:
    value, name = item.value, key.decode("latin-1")
    expires_ms = None if item.expireat is None else round(item.expireat * 1000)

    def entry(kind: Any, *rows: list[bytes]) -> Entry:
        return Entry(name, kind, expires_ms, [[word.decode("latin-1") for word in row] for row in rows])

    match value:
        case bytes():
            return entry("string", [value])
        case list():
            return entry("list", value)
        case Hash():
            return entry("hash", [word for pair in value.items() for word in pair])
        case ExpiringMembersSet():
            return entry("set", sorted(value))
        case ZSet():
            return entry(
                "zset", [word for member, score in value.items() for word in (b"%r" % score, member)]
            )
    raise StoreError(f"The in-process store cannot save this kind of value: {type(value).__name__}.")


def _commands(entry: Entry) -> list[list[bytes | str | int]]:
    key = entry.key.encode("latin-1")
    rows = [[word.encode("latin-1") for word in row] for row in entry.rows]
    commands: list[list[bytes | str | int]] = [[_COMMANDS[entry.kind], key, *row] for row in rows]
    if entry.expires_ms is not None:
        commands.append(["PEXPIREAT", key, entry.expires_ms])
    return commands
