"""The format that the whole store is marked with, and what is done once when that rises.

Single records are brought up to date as they are read: see migration.py.
"""

import re
import secrets
from contextlib import suppress
from itertools import islice

import msgspec
import redis

from service.store import keys, old_feeds
from service.store.channel_state import KEPT
from service.store.codec import FORMAT, NewerFormat, check_format, decoded
from service.store.directory import Directory
from service.store.records import key_of

_PRIVATE_MEMO = re.compile(rf"{keys.MEMO}\w+:(?P<chat>\w+:\w+):(?P<table>\w+)")


class Upgrades:
    def __init__(self, client: redis.Redis, directory: Directory) -> None:
        self._redis, self._directory = client, directory

    def check_format(self) -> None:
        """Raise `NewerFormat` if a later release has marked the store."""
        check_format(int(self._redis.get(keys.FORMAT) or FORMAT))

    def mark_format(self) -> None:
        self.check_format()
        if (found := self._redis.get(keys.FORMAT)) == b"1":
            self._keep_named_players()
        if found in (b"1", b"2"):
            self.prepare_old_data()
        self._redis.set(keys.FORMAT, FORMAT)
        self._redis.set(keys.STORE_ID, secrets.token_hex(8), nx=True)

    def prepare_old_data(self) -> None:
        """Do the searching that erasing needs after an upgrade or an import, and not at each `/forget`."""
        old_feeds.index(self._redis)
        self._index_memos()
        self._drop_unlinked_addresses()

    def _index_memos(self) -> None:
        memos = map(decoded, self._redis.scan_iter(f"{keys.MEMO}*", count=1000))
        while page := list(islice(memos, 1000)):
            with self._redis.pipeline(transaction=False) as pipeline:
                for memo in filter(None, map(_PRIVATE_MEMO.fullmatch, page)):
                    pipeline.sadd(keys.MEMO_TABLES + memo["chat"], memo["table"])
                    pipeline.expire(keys.MEMO_TABLES + memo["chat"], KEPT)
                pipeline.execute()

    def _drop_unlinked_addresses(self) -> None:
        """Format 2 left two records for good if a player unlinked their first address and was forgotten."""
        for key in list(self._redis.scan_iter(f"{keys.PLAYER}*~*", count=1000)):
            with suppress(NewerFormat, msgspec.DecodeError):
                left = self._directory.records().player(decoded(key).removeprefix(keys.PLAYER))
                if left and left.is_only_unlinked and not left.opted_out:
                    first = self._directory.records().player(left.address)
                    if first and first.is_only_an_address:
                        self._redis.delete(key, keys.PLAYER + first.id)

    def _keep_named_players(self) -> None:
        """Remove the expiry that format 1 gave to a player who had only chosen a name."""
        with self._redis.pipeline(transaction=False) as pipeline:
            for player in self._directory.players():
                if not player.kept_for:
                    pipeline.persist(key_of(player))
            pipeline.execute()
