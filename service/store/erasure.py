"""Erasing what no record holds of a forgotten player or an unlinked address. Keys are found by name."""

from collections.abc import Iterable
from itertools import product
from typing import cast

from service.app.inputs import SeatSignal
from service.app.storage import person_at
from service.chat.addresses import digest
from service.chat.messages import Erasure
from service.store import keys, old_feeds, words
from service.store.codec import encode, read_envelope
from service.store.store import Store
from service.table.commands import Signal

_GOODBYE_KEPT = 60
"""Seconds for which a browser's feed stays, so that its page can say what has happened."""


def erase(store: Store, erasure: Erasure, memo_names: Iterable[str]) -> bool:
    """Returns False if it must be done again, as a table or a sender may yet bring something back."""
    address, redis = erasure.address, store.redis
    # Looked at first, so that whatever these bring back meanwhile is deleted below or the next time.
    is_last_time = not _is_still_seated(store, erasure)
    is_free = person_at(store.directory.records(), address) is None
    is_last_time &= not (is_free and redis.exists(keys.OUTBOX + address))
    for handle in erasure.handles:
        if store.scripts.run("delete", keys=words.hashes_of(handle, store.clock())):
            store.feeds.announce_erasure(handle)
    for reader in set(old_feeds.drop_lines(redis, erasure.names)):
        store.feeds.announce_erasure(digest(reader))
    for entry in _entries(store, keys.SET_ASIDE):
        if encode(address) in entry:
            redis.execute_command("LREM", keys.SET_ASIDE, 0, entry)  # type: ignore[no-untyped-call]
    if is_free:
        unlisted = (code.decode() for code in cast(set[bytes], redis.smembers(keys.MEMO_TABLES + address)))
        places = product(memo_names, ["", *erasure.tables, *erasure.names, *unlisted])
        memos = {keys.MEMO + name.format(chat=address, table=code) for name, code in places}
        redis.delete(keys.PACE + address, keys.MEMO_TABLES + address, *memos)
        redis.expire(keys.FEED + address, _GOODBYE_KEPT)
        old_feeds.drop_reader(redis, address)
    store.backend.save()
    return is_last_time


def _is_still_seated(store: Store, erasure: Erasure) -> bool:
    codes = {*erasure.tables, *erasure.names}
    inputs = (read_envelope(entry).input for code in codes for entry in _entries(store, keys.INBOX + code))
    return any(isinstance(what, SeatSignal) and what.signal is Signal.FORGOTTEN for what in inputs)


def _entries(store: Store, key: str) -> list[bytes]:
    return cast(list[bytes], store.redis.lrange(key, 0, -1))
