"""Reading tables and players from outside a move."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import msgspec
import redis

from service.app.effects import LogEntry
from service.app.records import Player
from service.logs import log
from service.store import keys
from service.store.codec import NewerFormat, decoded
from service.store.records import Rows, UnitOfWork
from service.store.scripts import Scripts
from service.table.model import Table

_PAGE = 100

_logger = logging.getLogger(__name__)


class Directory:
    def __init__(self, client: redis.Redis, scripts: Scripts) -> None:
        self._redis, self._scripts = client, scripts

    def players(self) -> Iterator[Player]:
        """Every player's record that can be read, in no order. This scans the whole store."""
        found = map(decoded, self._redis.scan_iter(f"{keys.PLAYER}*", count=1000))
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
            codes, rows = list(map(decoded, page)), Rows(self._scripts)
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
