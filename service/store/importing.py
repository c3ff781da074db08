"""Putting an export into a store, all or nothing: keys are written under other names, and renamed at once."""

import secrets
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice

import redis

from service.app.inputs import GroupChange, PlayerInput, ReachChange, Withdrawal
from service.store import keys
from service.store.backend import StoreError
from service.store.codec import FORMAT
from service.store.export import LEFT_OUT, patient_client
from service.store.export_file import Export, Item
from service.store.scripts import Scripts
from service.store.store import Store
from service.store.withdrawals import member_of

_TALLIES = (keys.SPENT, keys.USAGE, keys.PLAYED)
_SPARED = (*LEFT_OUT, *_TALLIES, keys.MEMO, keys.SEEN, keys.BLOCKED, keys.CUT_OFF)
"""Replacing a store keeps these, as going back in time unsends no message and unblocks nobody."""
_KEPT_INPUTS = {kind.__struct_config__.tag: True for kind in (PlayerInput, ReachChange, GroupChange)}
_STAGE = "dc-import:"
"""Outside our prefix, so that nothing reads, saves or exports a key before its import is complete."""
_LIFETIMES = "lifetimes"
"""A staged hash of how long each key has left, as the staged keys have an expiry of their own."""
_STAGE_KEPT = 3600
_ITEMS_AT_ONCE = 200
_CHARACTERS_AT_ONCE = 1_000_000
_ROWS_AT_ONCE = 500
_HOLD_LAPSES = 10
_WRITERS = {"string": "SET", "hash": "HSET", "list": "RPUSH", "set": "SADD", "zset": "ZADD"}


def restore(
    store: Store,
    export: Export,
    advance: Callable[[int], None] = lambda _: None,
    before_replacing: Callable[[], None] | None = None,
    standing: Iterable[Withdrawal] = (),
) -> None:
    """The store must be empty, unless there is something to do `before_replacing` it. `advance` is told of
    each batch of keys. The workers then recover (workers/recovery.py), and apply the `standing` withdrawals
    with those on the store's list. These are read last, once the workers are held."""
    stage, replace = f"{_STAGE}{secrets.token_hex(4)}:", before_replacing is not None
    with patient_client(store, 2) as client:
        move_in = partial(_move_in, client, stage, replace)
        move_in()
        # What a killed import left behind may be taking up the room that this one needs.
        _clear(client, _STAGE)
        try:
            count, outages = 0, dict[str, list[list[str]]]()
            for batch in _batches(export.items):
                outages |= {item.key: item.rows for item in batch if item.key.startswith(keys.OUTAGES)}
                wanted = [item for item in batch if not item.key.startswith((keys.OUTAGES, *LEFT_OUT))]
                count += _stage(client, stage, wanted)
                advance(len(batch))
            with _workers_held(client, stage, replace):
                if before_replacing:
                    before_replacing()
                now = store.clock()
                count += _stage(client, stage, _outages(outages, export.up_until_ms / 1000, now))
                move_in(count, now, min(export.taken_ms / 1000, now), list(map(member_of, standing)))
                store.upgrades.prepare_old_data()
        except redis.ResponseError as error:
            # Inside a transaction or a script, the refusal comes wrapped in another.
            if not isinstance(error, redis.OutOfMemoryError) and "OOM" not in str(error):
                raise
            raise StoreError("Nothing was imported: Redis is full. Give it more memory.") from None
        finally:
            with suppress(redis.RedisError):
                _clear(client, stage)
    store.backend.save()


@contextmanager
def _workers_held(client: redis.Redis, stage: str, is_needed: bool) -> Iterator[None]:
    """Input waits in its inbox meanwhile, where the swap keeps it. A killed import's hold soon lapses."""
    if not is_needed:
        yield
        return
    done = threading.Event()

    def renew() -> None:
        while not done.wait(_HOLD_LAPSES / 5):
            with suppress(redis.RedisError):
                client.expire(keys.IMPORTING, _HOLD_LAPSES)

    client.set(keys.IMPORTING, stage, ex=_HOLD_LAPSES)
    (renewing := threading.Thread(target=renew, daemon=True)).start()
    try:
        yield
    finally:
        done.set()
        renewing.join()
        with suppress(redis.RedisError):
            client.delete(keys.IMPORTING)


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch, size = list[Item](), 0
    for item in items:
        batch.append(item)
        size += sum(len(word) + 1 for row in item.rows for word in row)
        if len(batch) == _ITEMS_AT_ONCE or size > _CHARACTERS_AT_ONCE:
            yield batch
            batch, size = [], 0
    yield batch


def _outages(rows: dict[str, list[list[str]]], up_until: float, now: float) -> list[Item]:
    """The lists of outages to import: the file's, plus one for the time since the export. A channel's
    outage that was not over ends at the export, as the new service will notice for itself if it goes on."""
    stopped = min(up_until, now)
    starts = {prefix: float(value.split()[0]) for prefix, value in rows.get(keys.CUT_OFF, [])}
    added = {
        keys.OUTAGES: [[f"{stopped:.6f} {now:.6f}"]],
        keys.CHANNEL_OUTAGES: [
            [f"{start:.6f} {stopped:.6f} {prefix}"] for prefix, start in starts.items() if start < stopped
        ],
    }
    lists = {key: rows.get(key, []) + more for key, more in added.items()}
    return [Item(key, "list", None, entries) for key, entries in lists.items() if entries]


def _stage(client: redis.Redis, stage: str, items: list[Item]) -> int:
    """Write the items under other names, and return how many they are."""
    # A transaction, so that a kill cannot leave a key that never expires.
    with client.pipeline() as pipe:
        for item in items:
            for start in range(0, len(item.rows), _ROWS_AT_ONCE):
                rows = item.rows[start : start + _ROWS_AT_ONCE]
                words = [word.encode(errors="surrogateescape") for row in rows for word in row]
                pipe.execute_command(_WRITERS[item.kind], stage + item.key, *words)  # type: ignore[no-untyped-call]
            pipe.expire(stage + item.key, _STAGE_KEPT)
        pipe.hset(stage + _LIFETIMES, "", "", {item.key: item.ttl_ms for item in items if item.ttl_ms})
        pipe.expire(stage + _LIFETIMES, _STAGE_KEPT)
        pipe.execute()
    return len(items)


def _move_in(
    client: redis.Redis,
    stage: str,
    replace: bool,
    count: int = 0,
    now: float = 0,
    taken: float = 0,
    standing: Sequence[str] = (),
) -> None:
    """With no `count` of staged keys, this only checks that the store may be imported into."""
    obstacle = Scripts(client).run(
        "import",
        stage=stage,
        count=count,
        lifetimes=stage + _LIFETIMES,
        now=now,
        taken=taken,
        format=str(FORMAT),
        store_id=secrets.token_hex(8),
        replace=replace,
        spared=_SPARED,
        tallies=_TALLIES,
        standing=standing,
        kept_inputs=_KEPT_INPUTS,
    )
    if obstacle == b"unstaged":
        raise StoreError("Nothing was imported: Redis evicted keys meanwhile, or another import has begun.")
    if obstacle:
        raise StoreError(
            f"Nothing was imported: the store is not empty, it holds {obstacle.decode()}. "
            "Use --replace to save that beside the file and restore over it, "
            "or point REDIS_URL or DICECUP_DATA_DIR at a new store."
        )


def _clear(client: redis.Redis, prefix: str) -> None:
    staged = client.scan_iter(f"{prefix}*", 1000)
    while some := list(islice(staged, 1000)):
        client.delete(*some)
