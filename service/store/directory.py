"""What a host can look up or change from outside a game."""

import logging
import re
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

import msgspec
import redis

from service.app.effects import LogEntry
from service.app.records import Player
from service.app.storage import person_at
from service.logs import log
from service.store import keys, old_feeds
from service.store.channel_state import KEPT
from service.store.codec import FORMAT, NewerFormat, check_format
from service.store.records import Rows, UnitOfWork, key_of
from service.store.scripts import Scripts
from service.store.usage import add_counts
from service.store.withdrawals import new_version
from service.table.model import Table

_PAGE = 100
_PRIVATE_MEMO = re.compile(rf"{keys.MEMO}\w+:(?P<chat>\w+:\w+):(?P<table>\w+)")

_logger = logging.getLogger(__name__)


def _text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


class Directory:
    def __init__(self, client: redis.Redis, scripts: Scripts) -> None:
        self._redis, self._scripts = client, scripts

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
        memos = map(_text, self._redis.scan_iter(f"{keys.MEMO}*", count=1000))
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
                left = self.records().player(_text(key).removeprefix(keys.PLAYER))
                if left and left.is_only_unlinked and not left.opted_out:
                    first = self.records().player(left.address)
                    if first and first.is_only_an_address:
                        self._redis.delete(key, keys.PLAYER + first.id)

    def _keep_named_players(self) -> None:
        """Remove the expiry that format 1 gave to a player who had only chosen a name."""
        with self._redis.pipeline(transaction=False) as pipeline:
            for player in self.players():
                if not player.kept_for:
                    pipeline.persist(key_of(player))
            pipeline.execute()

    def players(self) -> Iterator[Player]:
        """Every player's record that can be read, in no order. This scans the whole store."""
        found = map(_text, self._redis.scan_iter(f"{keys.PLAYER}*", count=1000))
        while page := list(islice(found, 1000)):
            rows = Rows(self._scripts)
            rows.fetch(page)
            for key in page:
                with suppress(NewerFormat, msgspec.DecodeError):
                    if player := UnitOfWork(rows).player(key.removeprefix(keys.PLAYER)):
                        yield player

    def records(self) -> UnitOfWork:
        """The records, for reading only: no change to them is saved."""
        return UnitOfWork(Rows(self._scripts))

    def tables(self, after: str = "") -> Iterator[Table]:
        """The tables in the order of their codes. One that cannot be read is logged and left out."""
        while page := self._redis.zrangebylex(keys.TABLES, f"({after}" if after else "-", "+", 0, _PAGE):
            codes, rows = list(map(_text, page)), Rows(self._scripts)
            rows.fetch(keys.TABLE + code for code in codes)
            for code in codes:
                try:
                    table = UnitOfWork(rows).table(code)
                except (NewerFormat, msgspec.DecodeError) as error:
                    log(_logger, "table cannot be read", logging.WARNING, table=code, error=error)
                    continue
                if table:
                    yield table
            after = codes[-1]

    def log(self, code: str) -> list[LogEntry]:
        return [msgspec.json.decode(raw, type=LogEntry) for raw in self._redis.lrange(keys.LOG + code, 0, -1)]

    def block(self, sender: str) -> bool:
        """Block the player at that address, on all their devices. False if they already were."""
        was_blocked = self.is_blocked(sender)
        with self._redis.pipeline() as pipe:
            pipe.sadd(keys.BLOCKED, sender)
            pipe.hset(*new_version())
            pipe.execute()
        return not was_blocked

    def unblock(self, sender: str) -> bool:
        with self._redis.pipeline() as pipe:
            pipe.srem(keys.BLOCKED, *self._addresses_with(sender))
            pipe.hset(*new_version())
            return bool(pipe.execute()[0])

    def is_blocked(self, sender: str) -> bool:
        return any(self._redis.sismember(keys.BLOCKED, each) for each in self._addresses_with(sender))

    def _addresses_with(self, address: str) -> list[str]:
        player = person_at(self.records(), address)
        return [each.address for each in player.devices] if player else [address]

    def server_facts(self) -> dict[str, str]:
        """Redis's INFO and its settings for saving, as far as the provider discloses them."""
        facts: dict[Any, Any] = {}
        with suppress(redis.ResponseError):
            facts |= self._redis.info()
        for name in ("save", "appendfsync"):
            with suppress(redis.ResponseError):
                facts |= self._redis.config_get(name)
        return {_text(name): _text(value) for name, value in facts.items()}

    def counters(self) -> dict[str, float]:
        return {_text(name): float(value) for name, value in self._redis.hgetall(keys.METRICS).items()}

    def backlog(self, lanes: Iterable[str]) -> dict[str, int]:
        """How many inboxes hold input, and how many chats of each lane hold messages."""
        waiting = {"inboxes": keys.READY, **{lane: keys.LANE + lane for lane in lanes}}
        return {name: self._redis.zcard(key) for name, key in waiting.items()}

    def count(self, amounts: Mapping[str, float], players: Iterable[str], now: float) -> None:
        """Adds to the metrics and to the day's usage, in one round trip."""
        add_counts(self._scripts, now, amounts, players)
