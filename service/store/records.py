"""Tables and records: read in bulk, changed in memory, and written back only if they differ."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from service.app.records import Group, Player, Record
from service.app.storage import R, Records, next_look
from service.chat.narrator.audience import DeviceState
from service.chat.read_state import ReadState
from service.store import keys, migration
from service.store.codec import FORMAT, check_format, decoder, read_read_state, short_id, write_record
from service.store.scripts import Scripts
from service.table.history import Entry
from service.table.model import Table
from service.table.ruling import NoticeState

RedisCommand = tuple[str, ...]


class Row(NamedTuple):
    format: int = FORMAT
    version: str = ""
    """Random and not a count, so that a record that was deleted and made anew is never taken for the old."""
    data: bytes | None = None
    others: Mapping[bytes, bytes] = {}
    """The hash's other fields."""


def prefix_of(kind: type[Record]) -> str:
    return f"{keys.PREFIX}{kind.kind}:"


def key_of(record: Table | Record) -> str:
    return keys.TABLE + record.code if isinstance(record, Table) else prefix_of(type(record)) + record.id


class Rows:
    """Records as stored, shared by the inboxes of one batch."""

    def __init__(self, scripts: Scripts) -> None:
        self._scripts = scripts
        self._rows: dict[str, Row] = {}
        self._screens: dict[str, DeviceState] = {}

    def fetch(self, wanted: Iterable[str]) -> None:
        if missing := [key for key in dict.fromkeys(wanted) if key not in self._rows]:
            self.add(zip(missing, self._scripts.run("fetch", keys=missing), strict=True))

    def add(self, hashes: Iterable[tuple[str, list[bytes]]]) -> None:
        """Take in keys, each with its fields and values in turn."""
        for key, found in hashes:
            fields = dict(zip(found[::2], found[1::2], strict=True))
            if data := fields.pop(b"d", None):
                self._rows[key] = Row(int(fields.pop(b"f")), fields.pop(b"v").decode(), data, fields)
            else:
                self._rows[key] = Row()

    def missing(self, prefix: str) -> list[str]:
        """The names of those of that kind which were looked for and are not there."""
        absent = (key for key, row in self._rows.items() if row.data is None)
        return [key.removeprefix(prefix) for key in absent if key.startswith(prefix)]

    def ranked(self, kind: type[Record], ranking: str, count: int) -> list[str]:
        """The keys of the best records in a ranking, and of any others in it that this batch has met."""
        prefix = f"{prefix_of(kind)}{ranking}/"
        best = self._scripts.run("ranking", ranking=ranking, count=count)
        self.fetch(prefix + member.decode() for member in best)
        return [key for key in self._rows if key.startswith(prefix)]

    def history(self, code: str) -> list[Entry]:
        return list(map(decoder(Entry).decode, self._scripts.run("history", code=code)))

    def screen_state(self, address: str, now: float) -> DeviceState:
        if address not in self._screens:
            self._screens[address] = self._scripts.run("screen", browser=address, now=now).decode()
        return self._screens[address]

    def __getitem__(self, key: str) -> Row:
        if key not in self._rows:
            self.fetch([key])
        return self._rows[key]

    def __setitem__(self, key: str, row: Row) -> None:
        self._rows[key] = row


class UnitOfWork(Records):
    """The app's `Records`, on the store."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._held: dict[str, Any] = {}
        """By key: a record of the kind that the key names, or None."""
        self._read_states: dict[str, ReadState] = {}
        self._dropped: dict[str, Table | Record] = {}

    def table(self, code: str) -> Table | None:
        table: Table | None = self._get(Table, keys.TABLE + code)
        return table

    def get(self, kind: type[R], record_id: str) -> R | None:
        record: R | None = self._get(kind, prefix_of(kind) + record_id)
        return record

    def player(self, player_id: str) -> Player | None:
        """As `get`, but quicker for one that is in hand: a move asks some thirty times."""
        held: Player | None = self._held.get(keys.PLAYER + player_id)
        return held or self.get(Player, player_id)

    def ranked(self, kind: type[R], ranking: str, count: int) -> list[R]:
        return [record for key in self._rows.ranked(kind, ranking, count) if (record := self._get(kind, key))]

    def history(self, code: str) -> list[Entry]:
        return self._rows.history(code)

    def screen_state(self, address: str, now: float) -> DeviceState:
        return self._rows.screen_state(address, now)

    def put(self, record: Table | Record) -> None:
        key = key_of(record)
        check_format(self._rows[key].format)
        self._held[key] = record

    def drop(self, record: Table | Record) -> None:
        key = key_of(record)
        self._held[key], self._dropped[key] = None, record

    def read_state(self, code: str) -> ReadState:
        if code not in self._read_states:
            self._read_states[code] = read_read_state(self._rows[keys.TABLE + code].data or b"{}")
        return self._read_states[code]

    def notices(self, code: str) -> dict[int, NoticeState]:
        fields, found = self._rows[keys.TABLE + code].others, {}
        if told := fields.get(b"told"):  # As a worker of format 1 noted it.
            turn, at = told.split()
            found[int(turn)] = NoticeState(float(at), 0, float(at))
        for turn in {name.partition(b":")[2] for name in fields if b":" in name}:
            number, at = fields.get(b"told:" + turn, b"-1 0").split()
            sent = float(fields.get(b"sent:" + turn, "inf"))
            found[int(turn)] = NoticeState(sent, int(number), float(at), b"capped:" + turn in fields)
        return found

    def _get(self, kind: type, key: str) -> Any:
        if key not in self._held:
            row = self._rows[key]
            check_format(row.format)
            data = self._upgraded(kind, row.data) if row.data and row.format == 1 else row.data
            self._held[key] = decoder(kind).decode(data) if data else None
        return self._held[key]

    def _upgraded(self, kind: type, data: bytes) -> bytes:
        if kind is Group:
            standings = migration.standings_in_group(data)
            self._rows.fetch(map(key_of, standings))
            for standing in standings:
                self.put(standing)
        return migration.upgraded_table(data) if kind is Table else data

    def finish(self) -> tuple[dict[str, str], list[RedisCommand]]:
        """The versions that the work rests on, and the commands that save it.

        Later work in the batch builds on this work's rows, so if this commit is refused, theirs is too.
        If this raises, the rows are left as they were.
        """
        versions, changed, commands = {}, {}, list[RedisCommand]()
        for key, record in self._held.items():
            row = self._rows[key]
            versions[key] = row.version
            read_state = self.read_state(record.code) if isinstance(record, Table) else None
            data = None if record is None else write_record(record, read_state)
            if data != row.data:
                is_new = row.data is None or row.format != FORMAT or key in self._dropped
                changed[key] = row = Row(FORMAT, short_id() if data else "", data, row.others)
                # What hangs on a dropped record goes with it, even if a new one takes its place.
                commands += _deletion(self._dropped[key]) if key in self._dropped else ()
                commands += saving(record, read_state, row, is_new) if record else ()
        for key, row in changed.items():
            self._rows[key] = row
        return versions, commands


def saving(
    record: Table | Record, read_state: ReadState | None, row: Row, is_new: bool = True
) -> Iterator[RedisCommand]:
    key, data = key_of(record), (row.data or b"").decode()
    write = ("HSET", key, "f", str(row.format), "v", row.version, "d", data)
    if isinstance(record, Table):
        turns = [str(turn.number) for turn in record.turns]
        yield (*write, "turns", f",{','.join(turns)},")
        notices = [name.decode() for name in row.others if b":" in name]
        if stale := [name for name in notices if name.partition(":")[2] not in turns]:
            yield ("HDEL", key, *stale)
        yield ("ZADD", keys.TIMERS, repr(next_look(record, read_state or ReadState())), record.code)
        if is_new:
            yield ("ZADD", keys.TABLES, "0", record.code)
        return
    yield write
    kept_for = record.kept_for
    yield ("EXPIRE", key, str(kept_for)) if kept_for else ("PERSIST", key)
    if rank := record.rank:
        yield ("ZADD", keys.RANKING + rank.ranking, str(rank.points), rank.member)
        if kept_for:
            yield ("EXPIRE", keys.RANKING + rank.ranking, str(kept_for))
    if record.due_at is not None:
        yield ("ZADD", keys.TIMERS, repr(record.due_at), record.timer)


def table_remains_deletion(code: str) -> Iterator[RedisCommand]:
    """The commands that delete what a table has beside its record."""
    yield ("DEL", keys.LOG + code, keys.HISTORY + code)
    yield from (("ZREM", each, code) for each in (keys.TIMERS, keys.TABLES))


def _deletion(record: Table | Record) -> Iterator[RedisCommand]:
    yield ("DEL", key_of(record))
    if isinstance(record, Table):
        yield from table_remains_deletion(record.code)
    elif not isinstance(record, Player):  # A feed is left to `Feeds.clear`, which tells its open streams.
        yield ("ZREM", keys.TIMERS, record.timer)  # Its name may hold a player's address.
        if rank := record.rank:
            yield ("ZREM", keys.RANKING + rank.ranking, rank.member)
