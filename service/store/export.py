"""Copying a whole store out as it was at one instant, in steps so short that the service goes on.

While an export runs, each script saves a key before it first changes it (`call` in lua/common.lua), and the
export reads what was saved in place of the key.
"""

import json
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import Any, cast

import redis

from service.features import FEATURES
from service.store import keys
from service.store.backend import StoreError
from service.store.export_file import Export, Item, Kind
from service.store.records import prefix_of
from service.store.scripts import Scripts
from service.store.store import Store

LEFT_OUT = (
    *keys.OF_THE_PROCESSES,
    *(keys.OLD_FEEDS, keys.MEMO_TABLES),  # An import makes these indexes anew.
    *(prefix_of(kind) for kind in FEATURES.records if not kind.is_exported),
)
"""Every other key of ours is exported."""
_KEYS_AT_ONCE = 300
_BYTES_AT_ONCE = 500_000
_COST_OF_A_VALUE = 100
"""In bytes, as many short values take Redis longer than a few long ones."""
_LAPSES = 60
"""Seconds after its last step at which an export counts as killed, and what was saved for it goes."""
_LONGEST_SCRIPT = 600


@contextmanager
def patient_client(store: Store, connections: int = 1) -> Iterator[redis.Redis]:
    """A client with a long timeout, for a script that goes through every key."""
    with store.backend.connect(connections) as client:
        client.connection_pool.connection_kwargs["socket_timeout"] = _LONGEST_SCRIPT
        yield client


@contextmanager
def exporting(store: Store) -> Iterator[Export]:
    """The store as it is now. Its items are read as they are asked for, and only once."""
    with patient_client(store) as client:
        # A store that was wiped under a running service needs a new id. A full Redis is exported with none.
        if not store.backend.read_only:
            with suppress(redis.ResponseError):
                client.set(keys.STORE_ID, secrets.token_hex(8), nx=True)
        store_id = cast(bytes | None, client.get(keys.STORE_ID))
        up_until, scripts = client.hget(keys.HEARTBEAT, "up_until"), Scripts(client)
        export_id = None if store.backend.kind == "inprocess" else _begin(scripts)
        now = store.clock()
        found = _in_steps(client, scripts, export_id) if export_id else scripts.run("export")
        try:
            up_until_ms = round(min(now, float(up_until or now)) * 1000)
            yield Export(
                round(now * 1000), up_until_ms, _items(found), store_id.decode() if store_id else None
            )
        finally:
            with suppress(redis.RedisError):
                if export_id and client.hget(keys.EXPORTING, "id") == export_id.encode():
                    client.unlink(keys.EXPORTING)


def _begin(scripts: Scripts) -> str | None:
    """The export's id, or None if Redis takes no writes. Then it serves no game, and is read in one step."""
    export_id = secrets.token_hex(8)
    try:
        scripts.run("begin_export", id=export_id, lapses=str(_LAPSES))
    except redis.ResponseError:
        return None
    return export_id


def _in_steps(client: redis.Redis, scripts: Scripts, export_id: str) -> Iterator[Any]:
    # A key that was deleted before the scan came to it is among the saved ones.
    saved = (key for key, _ in client.hscan_iter(keys.EXPORTING, f"{keys.PREFIX}*", _KEYS_AT_ONCE))
    names, step = _each_once(chain(client.scan_iter(f"{keys.PREFIX}*", _KEYS_AT_ONCE), saved)), list[str]()
    while True:
        step += islice(names, _KEYS_AT_ONCE - len(step))
        found = scripts.run(
            "export",
            id=export_id,
            keys=step,
            room=_BYTES_AT_ONCE,
            cost_of_a_value=_COST_OF_A_VALUE,
            lapses=str(_LAPSES),
        )
        if found is None:
            raise StoreError("The export was broken off: another has begun, or the store was replaced.")
        if not step:  # Only this last look shows that the scans, too, saw the export's own saved keys.
            return
        yield from found
        step = step[len(found) :]


def _each_once(names: Iterable[bytes]) -> Iterator[str]:
    seen = set()
    for name in names:
        if name not in seen:
            seen.add(name)
            yield name.decode()


def _items(found: Iterable[Any]) -> Iterator[Item]:
    for key, contents in found:
        if isinstance(contents, bytes):
            kind, ttl, values = json.loads(_text(contents))
        else:
            kind, ttl, values = contents[0].decode(), contents[1], list(map(_text, contents[2]))
        if values and not _text(key).startswith(LEFT_OUT):
            yield Item(_text(key), kind, None if ttl == -1 else max(1, int(ttl)), _rows(kind, values))


def _rows(kind: Kind, values: list[str]) -> list[list[str]]:
    match kind:
        case "hash":
            return sorted(values[n : n + 2] for n in range(0, len(values), 2))
        case "zset":
            return [[values[n + 1], values[n]] for n in range(0, len(values), 2)]
    return [[value] for value in (sorted(values) if kind == "set" else values)]


def _text(raw: bytes) -> str:
    return raw.decode(errors="surrogateescape")
