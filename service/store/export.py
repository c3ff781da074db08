"""Copying a whole store out at one instant, and into another in one step."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import redis

from service.store import keys
from service.store.backend import StoreError
from service.store.codec import FORMAT
from service.store.export_file import Export, Item, Kind
from service.store.heartbeat import OUTAGES_KEPT_FOR
from service.store.scripts import Scripts
from service.store.store import Store

_LEFT_OUT = (
    *(keys.FORMAT, keys.LEASES, keys.RATE, keys.PACE, keys.WAKE_UP),
    *(keys.JOB_ACTIVE, keys.CLAIM, keys.HEARTBEAT, keys.METRICS),
)
"""These belong to the processes that run on a store. Every other key of ours is exported."""
_STAGE = "dc-import:"
"""Outside our prefix, so that nothing reads, saves or exports a key before its import is complete."""
_STAGE_KEPT = 3600
_ITEMS_AT_ONCE = 200
_LONGEST_SCRIPT = 600
_WRITERS = {"string": "SET", "hash": "HSET", "list": "RPUSH", "set": "SADD", "zset": "ZADD"}


@contextmanager
def _patient_client(store: Store) -> Iterator[redis.Redis]:
    """One script goes through every key, which may take longer than a move is allowed to."""
    with store.backend.connect(1) as client:
        client.connection_pool.connection_kwargs["socket_timeout"] = _LONGEST_SCRIPT
        yield client


def take_export(store: Store) -> Export:
    now = store.clock()
    with _patient_client(store) as client:
        up_until, found = Scripts(client).run("export", left_out=_LEFT_OUT)
    items = []
    while found:
        key, kind, ttl, values = found.pop()
        if rows := [list(map(_text, row)) for row in _rows(kind.decode(), values)]:
            items.append(Item(_text(key), kind.decode(), None if ttl == -1 else max(1, ttl), rows))
    items.sort(key=lambda item: item.key)
    return Export(round(now * 1000), round(min(now, float(up_until or now)) * 1000), items)


def _rows(kind: Kind, values: list[Any]) -> list[list[bytes]]:
    match kind:
        case "hash":
            return sorted(values[n : n + 2] for n in range(0, len(values), 2))
        case "zset":
            return [[values[n + 1], values[n]] for n in range(0, len(values), 2)]
    return [[value] for value in (sorted(values) if kind == "set" else values)]


def _text(raw: bytes) -> str:
    return raw.decode(errors="surrogateescape")


def restore(store: Store, export: Export, advance: Callable[[int], None] = lambda _: None) -> None:
    """All or nothing. Keys are written under other names, and one script renames them. `advance` is told
    of each batch of keys."""
    stage = f"{_STAGE}{secrets.token_hex(4)}:"
    with _patient_client(store) as client:
        _move_in(client, stage, [], store.clock())
        # What a killed import left behind may be taking up the room that this one needs.
        _clear(client, _STAGE)
        try:
            items = [item for item in export.items if item.key != keys.OUTAGES]
            for start in range(0, len(items), _ITEMS_AT_ONCE):
                _stage(client, stage, batch := items[start : start + _ITEMS_AT_ONCE])
                advance(len(batch))
            now = store.clock()
            last = [_outages(export, now), Item(keys.FORMAT, "string", None, [[str(FORMAT)]])]
            _stage(client, stage, last)
            _move_in(client, stage, items + last, now)
        except redis.ResponseError as error:
            # Inside a transaction or a script, the refusal comes wrapped in another.
            if not isinstance(error, redis.OutOfMemoryError) and "OOM" not in str(error):
                raise
            raise StoreError("Nothing was imported: Redis is full. Give it more memory.") from None
        finally:
            with suppress(redis.RedisError):
                _clear(client, stage)
    store.backend.save()


def _outages(export: Export, now: float) -> Item:
    """Those that tables may yet be owed, and then the time that the games spent in the file."""
    earlier = [row for item in export.items if item.key == keys.OUTAGES for row in item.rows]
    in_the_file = f"{min(export.up_until_ms / 1000, now):.6f} {now:.6f}"
    return Item(keys.OUTAGES, "list", OUTAGES_KEPT_FOR * 1000, [*earlier, [in_the_file]])


def _stage(client: redis.Redis, stage: str, items: list[Item]) -> None:
    # A transaction, so that a kill cannot leave a key that never expires.
    with client.pipeline() as pipe:
        for item in items:
            words = [word.encode(errors="surrogateescape") for row in item.rows for word in row]
            pipe.execute_command(_WRITERS[item.kind], stage + item.key, *words)  # type: ignore[no-untyped-call]
            pipe.expire(stage + item.key, _STAGE_KEPT)
        pipe.execute()


def _move_in(client: redis.Redis, stage: str, items: list[Item], now: float) -> None:
    """With no items, this only checks that the store is empty."""
    names = list({item.key: str(item.ttl_ms or "") for item in items}.items())
    obstacle = Scripts(client).run("import", stage=stage, keys=names, now=now).decode()
    if obstacle == "unstaged":
        raise StoreError("Nothing was imported: Redis evicted keys meanwhile, or another import has begun.")
    if obstacle:
        raise StoreError(
            f"Nothing was imported: the store is not empty, it holds {obstacle}. "
            "Point REDIS_URL or DICECUP_DATA_DIR at a new one."
        )


def _clear(client: redis.Redis, prefix: str) -> None:
    staged = list(client.scan_iter(f"{prefix}*", 1000))
    for start in range(0, len(staged), 1000):
        client.delete(*staged[start : start + 1000])
