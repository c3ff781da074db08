"""Copying a whole store out at one instant, and into another in one step."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import redis

from service.features import FEATURES
from service.store import keys
from service.store.backend import StoreError
from service.store.codec import FORMAT
from service.store.export_file import Export, Item, Kind
from service.store.records import prefix_of
from service.store.scripts import Scripts
from service.store.store import Store

_LEFT_OUT = (
    *(keys.FORMAT, keys.STORE_ID, keys.LEASES, keys.RATE, keys.PACE, keys.WAKE_UP),
    *(keys.JOB_ACTIVE, keys.CLAIM, keys.HEARTBEAT, keys.METRICS, keys.WATCHING),
    *(prefix_of(kind) for kind in FEATURES.records if not kind.is_exported),
)
"""These belong to the processes that run on a store. Every other key of ours is exported."""
_TALLIES = (keys.SPENT, keys.USAGE, keys.PLAYED)
_SPARED = (*_LEFT_OUT, *_TALLIES, keys.MEMO, keys.SEEN, keys.BLOCKED, keys.CUT_OFF)
"""Replacing a store keeps these, as going back in time unsends no message and unblocks nobody."""
_STAGE = "dc-import:"
"""Outside our prefix, so that nothing reads, saves or exports a key before its import is complete."""
_STAGE_KEPT = 3600
_ITEMS_AT_ONCE = 200
_ROWS_AT_ONCE = 500
_LONGEST_SCRIPT = 600
_WRITERS = {"string": "SET", "hash": "HSET", "list": "RPUSH", "set": "SADD", "zset": "ZADD"}


@contextmanager
def _patient_client(store: Store) -> Iterator[redis.Redis]:
    """A client with a long timeout, as one script goes through every key."""
    with store.backend.connect(1) as client:
        client.connection_pool.connection_kwargs["socket_timeout"] = _LONGEST_SCRIPT
        yield client


def take_export(store: Store) -> Export:
    now = store.clock()
    with _patient_client(store) as client:
        # A store that was wiped under a running service needs a new id. A full Redis is exported with none.
        if not store.backend.read_only:
            with suppress(redis.ResponseError):
                client.set(keys.STORE_ID, secrets.token_hex(8), nx=True)
        up_until, store_id, found = Scripts(client).run("export", left_out=_LEFT_OUT)
    items = []
    while found:
        key, kind, ttl, values = found.pop()
        if rows := [list(map(_text, row)) for row in _rows(kind.decode(), values)]:
            items.append(Item(_text(key), kind.decode(), None if ttl == -1 else max(1, ttl), rows))
    items.sort(key=lambda item: item.key)
    up_until_ms = round(min(now, float(up_until or now)) * 1000)
    return Export(round(now * 1000), up_until_ms, items, store_id.decode() or None)


def _rows(kind: Kind, values: list[Any]) -> list[list[bytes]]:
    match kind:
        case "hash":
            return sorted(values[n : n + 2] for n in range(0, len(values), 2))
        case "zset":
            return [[values[n + 1], values[n]] for n in range(0, len(values), 2)]
    return [[value] for value in (sorted(values) if kind == "set" else values)]


def _text(raw: bytes) -> str:
    return raw.decode(errors="surrogateescape")


def restore(
    store: Store,
    export: Export,
    advance: Callable[[int], None] = lambda _: None,
    before_replacing: Callable[[], None] | None = None,
) -> None:
    """All or nothing. Keys are written under other names, and one script renames them. `advance` is told
    of each batch of keys. The store must be empty, unless there is something to do `before_replacing` it.

    No timer fires afterwards until `Intake.continue_announcing` has told every table."""
    stage, replace = f"{_STAGE}{secrets.token_hex(4)}:", before_replacing is not None
    with _patient_client(store) as client:
        _move_in(client, stage, [], replace)
        # What a killed import left behind may be taking up the room that this one needs.
        _clear(client, _STAGE)
        try:
            items = [item for item in export.items if not item.key.startswith((keys.OUTAGES, *_LEFT_OUT))]
            for start in range(0, len(items), _ITEMS_AT_ONCE):
                _stage(client, stage, batch := items[start : start + _ITEMS_AT_ONCE])
                advance(len(batch))
            if before_replacing:
                before_replacing()
            now = store.clock()
            _stage(client, stage, outages := _outages(export, now))
            _move_in(client, stage, items + outages, replace, now, min(export.taken_ms / 1000, now))
        except redis.ResponseError as error:
            # Inside a transaction or a script, the refusal comes wrapped in another.
            if not isinstance(error, redis.OutOfMemoryError) and "OOM" not in str(error):
                raise
            raise StoreError("Nothing was imported: Redis is full. Give it more memory.") from None
        finally:
            with suppress(redis.RedisError):
                _clear(client, stage)
    store.backend.save()


def _outages(export: Export, now: float) -> list[Item]:
    """The lists of outages to import: the file's, plus one for the time since the export. A channel's
    outage that was not over ends at the export, as the new service will notice for itself if it goes on."""
    rows = {item.key: item.rows for item in export.items if item.key.startswith(keys.OUTAGES)}
    stopped = min(export.up_until_ms / 1000, now)
    starts = {prefix: float(value.split()[0]) for prefix, value in rows.get(keys.CUT_OFF, [])}
    added = {
        keys.OUTAGES: [[f"{stopped:.6f} {now:.6f}"]],
        keys.CHANNEL_OUTAGES: [
            [f"{start:.6f} {stopped:.6f} {prefix}"] for prefix, start in starts.items() if start < stopped
        ],
    }
    lists = {key: rows.get(key, []) + more for key, more in added.items()}
    return [Item(key, "list", None, entries) for key, entries in lists.items() if entries]


def _stage(client: redis.Redis, stage: str, items: list[Item]) -> None:
    # A transaction, so that a kill cannot leave a key that never expires.
    with client.pipeline() as pipe:
        for item in items:
            for start in range(0, len(item.rows), _ROWS_AT_ONCE):
                rows = item.rows[start : start + _ROWS_AT_ONCE]
                words = [word.encode(errors="surrogateescape") for row in rows for word in row]
                pipe.execute_command(_WRITERS[item.kind], stage + item.key, *words)  # type: ignore[no-untyped-call]
            pipe.expire(stage + item.key, _STAGE_KEPT)
        pipe.execute()


def _move_in(
    client: redis.Redis, stage: str, items: list[Item], replace: bool, now: float = 0, taken: float = 0
) -> None:
    """With no items, this only checks that the store may be imported into."""
    names = list({item.key: str(item.ttl_ms or "") for item in items}.items())
    obstacle = (
        Scripts(client)
        .run(
            "import",
            stage=stage,
            keys=names,
            now=now,
            taken=taken,
            format=str(FORMAT),
            store_id=secrets.token_hex(8),
            replace=replace,
            spared=_SPARED,
            tallies=_TALLIES,
        )
        .decode()
    )
    if obstacle == "unstaged":
        raise StoreError("Nothing was imported: Redis evicted keys meanwhile, or another import has begun.")
    if obstacle:
        raise StoreError(
            f"Nothing was imported: the store is not empty, it holds {obstacle}. "
            "Use --replace to save that beside the file and restore over it, "
            "or point REDIS_URL or DICECUP_DATA_DIR at a new store."
        )


def _clear(client: redis.Redis, prefix: str) -> None:
    staged = list(client.scan_iter(f"{prefix}*", 1000))
    for start in range(0, len(staged), 1000):
        client.delete(*staged[start : start + 1000])
