"""Tables, players and groups: read in bulk, changed in memory, and written back only if they differ."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

import msgspec

from service.app.records import (
    CIRCLE_KEPT,
    LINK_KEPT,
    Career,
    Group,
    PendingLink,
    Player,
    Record,
    Standing,
    next_look,
)
from service.chat.read_state import ReadState
from service.store import keys, migration
from service.store.codec import FORMAT, check_format, read_read_state, short_id, write_record
from service.store.scripts import Scripts
from service.table.history import Entry
from service.table.model import Table
from service.table.ruling import Notice

STRANGER_KEPT = 30 * 24 * 3600

Command = tuple[str, ...]
_Kind = TypeVar("_Kind", Table, Player, Group, Standing, Career, PendingLink)
_PREFIXES: dict[type, str] = {
    Table: keys.TABLE,
    Player: keys.PLAYER,
    Group: keys.GROUP,
    Standing: keys.STANDING,
    Career: keys.CAREER,
    PendingLink: keys.PENDING_LINK,
}
_DECODERS: dict[type, Callable[[bytes], Record]] = {
    kind: msgspec.json.Decoder(kind).decode for kind in _PREFIXES
}
_read_entry = msgspec.json.Decoder(Entry).decode


class Row(NamedTuple):
    format: int = FORMAT
    version: str = ""
    """Random and not a count, so that a record that was deleted and made anew is never taken for the old."""
    data: bytes | None = None
    others: Mapping[bytes, bytes] = {}
    """The hash's other fields."""


def key_of(record: Record) -> str:
    return _PREFIXES[type(record)] + (record.code if isinstance(record, Table) else record.id)


class Rows:
    """Records as stored, shared by the inboxes of one batch."""

    def __init__(self, scripts: Scripts) -> None:
        self._scripts = scripts
        self._rows: dict[str, Row] = {}

    def fetch(self, wanted: Iterable[str]) -> None:
        if missing := [key for key in dict.fromkeys(wanted) if key not in self._rows]:
            self.add(zip(missing, self._scripts.run("fetch", keys=missing), strict=True))

    def add(self, hashes: Iterable[tuple[str, list[bytes]]]) -> None:
        """Keys, each with its fields and values in turn."""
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

    def ranked(self, ranking: str, count: int) -> list[str]:
        """The keys of the best standings, and of any that this batch has met."""
        prefix = f"{keys.STANDING}{ranking}/"
        best = self._scripts.run("ranking", ranking=ranking, count=count)
        self.fetch(prefix + player.decode() for player in best)
        return [key for key in self._rows if key.startswith(prefix)]

    def history(self, code: str) -> list[Entry]:
        return list(map(_read_entry, self._scripts.run("history", code=code)))

    def __getitem__(self, key: str) -> Row:
        if key not in self._rows:
            self.fetch([key])
        return self._rows[key]

    def __setitem__(self, key: str, row: Row) -> None:
        self._rows[key] = row


class UnitOfWork:
    """The app's `Records`."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._held: dict[str, Any] = {}
        """By key: a record of the kind that the key names, or None."""
        self._read_states: dict[str, ReadState] = {}
        self._dropped: set[str] = set()

    def table(self, code: str) -> Table | None:
        return self._get(Table, code)

    def player(self, player_id: str) -> Player | None:
        return self._get(Player, player_id)

    def group(self, group_id: str) -> Group | None:
        return self._get(Group, group_id)

    def career(self, player_id: str) -> Career | None:
        return self._get(Career, player_id)

    def pending_link(self, code: str) -> PendingLink | None:
        return self._get(PendingLink, code)

    def history(self, code: str) -> list[Entry]:
        return self._rows.history(code)

    def standing(self, ranking: str, player_id: str) -> Standing | None:
        self.group(ranking)  # In format 1 a group's standings are still inside it.
        return self._get(Standing, f"{ranking}/{player_id}")

    def top_standings(self, ranking: str, count: int) -> list[Standing]:
        self.group(ranking)
        found = (
            self._get(Standing, key.removeprefix(keys.STANDING)) for key in self._rows.ranked(ranking, count)
        )
        return sorted(
            filter(None, found), key=lambda each: (-each.score.rating, -each.score.wins, each.player)
        )[:count]

    def put(self, record: Record) -> None:
        key = key_of(record)
        check_format(self._rows[key].format)
        self._held[key] = record

    def drop(self, record: Record) -> None:
        self._held[key_of(record)] = None
        self._dropped.add(key_of(record))

    def read_state(self, code: str) -> ReadState:
        if code not in self._read_states:
            self._read_states[code] = read_read_state(self._rows[keys.TABLE + code].data or b"{}")
        return self._read_states[code]

    def notices(self, code: str) -> dict[int, Notice]:
        fields, found = self._rows[keys.TABLE + code].others, {}
        if told := fields.get(b"told"):  # As a worker of format 1 noted it.
            turn, at = told.split()
            found[int(turn)] = Notice(float(at), 0, float(at))
        for turn in {name.partition(b":")[2] for name in fields if b":" in name}:
            number, at = fields.get(b"told:" + turn, b"-1 0").split()
            sent = float(fields.get(b"sent:" + turn, "inf"))
            found[int(turn)] = Notice(sent, int(number), float(at), b"capped:" + turn in fields)
        return found

    def _get(self, kind: type[_Kind], name: str) -> _Kind | None:
        key = _PREFIXES[kind] + name
        record: _Kind | None = self._held[key] if key in self._held else self._read(kind, key)
        return record

    def _read(self, kind: type, key: str) -> Any:
        row = self._rows[key]
        check_format(row.format)
        data = self._upgraded(kind, row.data) if row.data and row.format == 1 else row.data
        self._held[key] = record = _DECODERS[kind](data) if data else None
        return record

    def timer(self, inbox: str) -> float | None:
        """When a table's or a group's timer is next due."""
        if table := self.table(inbox):
            return next_look(table, self.read_state(inbox))
        group = self.group(inbox)
        return group.daily.next_at if group and group.daily else None

    def _upgraded(self, kind: type, data: bytes) -> bytes:
        if kind is Group:
            standings = migration.standings_in_group(data)
            self._rows.fetch(map(key_of, standings))
            for standing in standings:
                self.put(standing)
        return migration.upgraded_table(data) if kind is Table else data

    def finish(self) -> tuple[dict[str, str], list[Command]]:
        """The versions that the work rests on, and the commands that save it.

        Later work in the batch builds on this work's rows, so if this commit is refused, theirs is too.
        If this raises, the rows are left as they were.
        """
        versions, changed, commands = {}, {}, list[Command]()
        for key, record in self._held.items():
            row = self._rows[key]
            versions[key] = row.version
            read_state = self.read_state(record.code) if isinstance(record, Table) else None
            data = None if record is None else write_record(record, read_state)
            if data != row.data:
                changed[key] = row = Row(FORMAT, short_id() if data else "", data, row.others)
                # What hangs on a dropped record goes with it, even if a new one takes its place.
                commands += _deletion(key) if key in self._dropped else ()
                commands += saving(record, read_state, row) if record else ()
        for key, row in changed.items():
            self._rows[key] = row
        return versions, commands


def saving(record: Record, read_state: ReadState | None, row: Row) -> Iterator[Command]:
    key, data = key_of(record), (row.data or b"").decode()
    write = ("HSET", key, "f", str(row.format), "v", row.version, "d", data)
    if isinstance(record, Table):
        turns = [str(turn.number) for turn in record.turns]
        yield (*write, "turns", f",{','.join(turns)},")
        notices = [name.decode() for name in row.others if b":" in name]
        if stale := [name for name in notices if name.partition(":")[2] not in turns]:
            yield ("HDEL", key, *stale)
        yield ("ZADD", keys.TIMERS, repr(next_look(record, read_state or ReadState())), record.code)
        yield ("ZADD", keys.TABLES, "0", record.code)
        return
    yield write
    if isinstance(record, Player):
        yield ("PERSIST", key) if record.is_worth_keeping else ("EXPIRE", key, str(STRANGER_KEPT))
    elif isinstance(record, Standing):
        ranking = keys.RANKING + record.ranking
        yield ("ZADD", ranking, str(record.score.rating), record.player)
        yield from (("EXPIRE", each, str(record.kept_for)) for each in (key, ranking) if record.kept_for)
    elif isinstance(record, Career):
        yield ("EXPIRE", key, str(CIRCLE_KEPT))
    elif isinstance(record, PendingLink):
        yield ("EXPIRE", key, str(LINK_KEPT))
    elif record.daily:
        yield ("ZADD", keys.TIMERS, repr(record.daily.next_at), record.id)


def _deletion(key: str) -> Iterator[Command]:
    yield ("DEL", key)
    if key.startswith(keys.TABLE):
        code = key.removeprefix(keys.TABLE)
        yield from (
            ("DEL", keys.LOG + code, keys.HISTORY + code),
            ("ZREM", keys.TIMERS, code),
            ("ZREM", keys.TABLES, code),
        )
    elif key.startswith(keys.PLAYER):
        yield ("DEL", keys.FEED + key.removeprefix(keys.PLAYER))
    elif key.startswith(keys.STANDING):
        ranking, _, player = key.removeprefix(keys.STANDING).partition("/")
        yield ("ZREM", keys.RANKING + ranking, player)
