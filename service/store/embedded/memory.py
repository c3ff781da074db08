"""fakeredis as a store, and how to learn what has changed in it without reading it all."""

import threading
from collections.abc import Iterable, Iterator
from importlib.resources import files
from typing import Any

from fakeredis import FakeRedisConnection, FakeServer

from service.store import keys
from service.store.backend import StoreError
from service.store.embedded.database import Entry

_VERSION = (7,)
_KEYSPACE = b"__keyspace@0__:"
_MEMBERS = b"changing-members"
_PRELUDE = (files("service.store.embedded") / "announce_members.lua").read_text()
_WORDS_AT_ONCE = 500
"""fakeredis takes quadratic time to parse a long command."""


class Memory:
    def __init__(self) -> None:
        self._server = FakeServer(version=_VERSION)
        # The server holds this for each command. Made reentrant, it can be held for several.
        self._lock = self._server.lock = threading.RLock()  # type: ignore[assignment]
        # The database is made on first use, so threads that connect at once could each get one of their own.
        _ = self._server.dbs[0]
        self.options: dict[str, Any] = {
            "connection_class": FakeRedisConnection,
            "server": self._server,
            "health_check_interval": 0,
        }


class WatchedMemory(Memory):
    """Keyspace notifications name the keys that change. Some keys have a member for every table, so
    scripts also announce the members that they change. A key that changes unannounced is read whole."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        super().__init__()
        self._changed: dict[bytes, set[bytes] | None] = {}
        """Each key's changed members, or None for all of them."""
        self._reader, self._listener = _BareConnection(self._server), _BareConnection(self._server)
        for entry in entries:
            for command in _commands(entry):
                self._reader.ask(*command)
        self._listener.ask("PSUBSCRIBE", _KEYSPACE + keys.PREFIX.encode() + b"*")
        self._listener.ask("SUBSCRIBE", _MEMBERS)
        self.options = self.options | {"connection_class": _WatchedConnection, "memory": self}

    def note_changes(self) -> None:
        with self._lock:
            announced: list[bytes] = []
            while self._listener.can_read():
                match self._listener.read_response():
                    case [b"message", _, words]:
                        announced = words.split(b"\n")
                    case [b"pmessage", _, channel, _]:
                        key = channel.removeprefix(_KEYSPACE)
                        self._note(key, announced[1:] if announced[:1] == [key] else None)

    def take_changes(self) -> list[Entry]:
        """What has changed since the last call, as of one instant between scripts and transactions."""
        with self._lock:
            self.note_changes()
            entries = [self._read(key, members) for key, members in self._changed.items()]
            self._changed.clear()
            if entries:
                self._reader.ask("DBSIZE")  # fakeredis keeps expired keys until it has to count them.
            return entries

    def put_back(self, entries: Iterable[Entry]) -> None:
        """Mark entries as changed again, because they could not be saved."""
        with self._lock:
            for entry in entries:
                self._note(entry.key, None if entry.is_whole else entry.members)

    def _note(self, key: bytes, members: Iterable[bytes] | None) -> None:
        if members is None:
            self._changed[key] = None
        elif (noted := self._changed.setdefault(key, set())) is not None:
            noted.update(members)

    def _read(self, key: bytes, changed: set[bytes] | None) -> Entry:
        ask = self._reader.ask
        # Expiry first: a key that runs out between these commands is then saved as one that has.
        expires_ms, kind = ask("PEXPIRETIME", key), ask("TYPE", key).decode()
        names = None if changed is None else list(changed)
        members: dict[Any, Any]
        match kind:
            case "none":
                return Entry(key, kind, None, {})
            case "string":
                members = {0: ask("GET", key)}
            case "list":
                members = dict(enumerate(ask("LRANGE", key, 0, -1)))
            case "hash" if names:
                members = dict(zip(names, ask("HMGET", key, *names), strict=True))
            case "hash":
                members = _pairs(ask("HGETALL", key))
            case "set" if names:
                found = zip(names, ask("SMISMEMBER", key, *names), strict=True)
                members = {name: b"" if is_there else None for name, is_there in found}
            case "set":
                members = dict.fromkeys(ask("SMEMBERS", key), b"")
            case "zset" if names:
                members = dict(zip(names, ask("ZMSCORE", key, *names), strict=True))
            case "zset":
                members = _pairs(ask("ZRANGE", key, 0, -1, "WITHSCORES"))
            case _:
                raise StoreError(f"The in-process store cannot save a {kind}.")
        return Entry(key, kind, None if expires_ms == -1 else expires_ms, members, is_whole=not names)


class _BareConnection(FakeRedisConnection):
    """A save asks dozens of questions, and a client's pool and parsing would double its time."""

    def __init__(self, server: FakeServer) -> None:
        super().__init__(server=server, protocol=2)
        self.connect()

    def ask(self, *command: Any) -> Any:
        self.send_command(*command)  # type: ignore[no-untyped-call]
        return self.read_response()


class _WatchedConnection(FakeRedisConnection):
    def __init__(self, memory: WatchedMemory, **options: Any) -> None:
        super().__init__(**options)
        self._memory = memory

    def send_command(self, *args: Any, **options: Any) -> None:
        if args[0] == "SCRIPT LOAD":
            # redis-py calls a script by the digest that this command answers with.
            args = (args[0], _PRELUDE + (args[1] if isinstance(args[1], str) else args[1].decode()))
        super().send_command(*args, **options)  # type: ignore[no-untyped-call]

    def send_packed_command(self, *args: Any, **options: Any) -> None:
        super().send_packed_command(*args, **options)  # type: ignore[no-untyped-call]
        # Now, or notifications would pile up for as long as nothing is saved.
        self._memory.note_changes()


def _pairs(words: list[bytes]) -> dict[Any, Any]:
    return dict(zip(words[::2], words[1::2], strict=True))


def _commands(entry: Entry) -> Iterator[list[Any]]:
    pairs = entry.members.items()
    match entry.kind:
        case "hash":
            command, words = "HSET", [word for pair in pairs for word in pair]
        case "zset":
            command, words = "ZADD", [word for member, score in pairs for word in (score, member)]
        case "set":
            command, words = "SADD", list(entry.members)
        case _:
            command, words = {"string": "SET", "list": "RPUSH"}[entry.kind], list(entry.members.values())
    for start in range(0, len(words), _WORDS_AT_ONCE):
        yield [command, entry.key, *words[start : start + _WORDS_AT_ONCE]]
    if entry.expires_ms is not None:
        yield ["PEXPIREAT", entry.key, entry.expires_ms]
