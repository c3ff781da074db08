"""Erasing a name from feed entries of formats 1 and 2, which hold it as plain words and not as a reference.

The feeds are indexed by table once, when such a store is opened or imported, so no `/forget` has to search.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import cast

import redis

from service.app.records import CIRCLE_KEPT
from service.store import keys
from service.store.codec import encode
from service.table.marks import START

_TABLE = re.compile(rb'"table":"(\w+)"')
_FEEDS_AT_ONCE = 100


def index(client: redis.Redis) -> None:
    """Note whose feeds have old entries of which tables. Doing so again changes nothing."""
    found = (key.decode(errors="replace") for key in client.scan_iter(f"{keys.FEED}*", 1000, "zset"))
    while feeds := list(islice(found, _FEEDS_AT_ONCE)):
        with client.pipeline(transaction=False) as pipe:
            for feed in feeds:
                pipe.zrange(feed, 0, -1)
            for feed, entries in zip(feeds, pipe.execute(), strict=True):
                reader = feed.removeprefix(keys.FEED)
                for code in set().union(*map(_tables_in, filter(_is_old, entries))):
                    for one, other in ((code, reader), (reader, code)):
                        pipe.sadd(keys.OLD_FEEDS + one, other)
                        pipe.expire(keys.OLD_FEEDS + one, CIRCLE_KEPT)
            pipe.execute()


def drop_reader(client: redis.Redis, address: str) -> None:
    """Take an address out of the index."""
    for code in _members(client, address):
        client.srem(keys.OLD_FEEDS + code, address)
    client.delete(keys.OLD_FEEDS + address)


def drop_lines(client: redis.Redis, names: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """Delete the old entries that show a player, given their names by table. Yields whose feeds have changed.

    An entry goes whole, as nothing tells the name in it from the same word used otherwise.
    """
    for code, shown in names.items():
        spellings = b"|".join(re.escape(encode(name)[1:-1]) for name in shown)
        has_name = re.compile(rb"(?:(?<=\\n)|(?<!\w))(?:%b)(?!\w)" % spellings).search
        for reader in _members(client, code):
            entries = filter(_is_old, cast(list[bytes], client.zrange(keys.FEED + reader, 0, -1)))
            if going := [each for each in entries if _tables_in(each) <= {code} and has_name(each)]:
                client.zrem(keys.FEED + reader, *going)
                yield reader


def _members(client: redis.Redis, name: str) -> list[str]:
    return [each.decode() for each in cast(set[bytes], client.smembers(keys.OLD_FEEDS + name))]


def _tables_in(entry: bytes) -> set[str]:
    return {code.decode() for code in _TABLE.findall(entry)}


def _is_old(entry: bytes) -> bool:
    return b'"reader":"' not in entry and START.encode() not in entry
