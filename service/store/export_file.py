"""An export as a file: a header, one line for each key, and a last line that vouches for them all."""

import hashlib
import io
import json
import math
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from service.store import keys
from service.store.backend import StoreError
from service.store.codec import FORMAT

_LONGEST_HEADER = 1000
_LONGEST_LINE = 16_000_000
"""The timers make the longest line, and this leaves room for 400,000 of them."""
_MOST_BLANK_LINES = 1000
_NOT_AN_EXPORT = "its first line is not that of a dicecup export"
_RECORDS = (keys.TABLE, keys.GROUP, keys.PLAYER)
_CUT_SHORT = "it is cut short"

Kind = Literal["string", "hash", "list", "set", "zset"]
_Milliseconds = Annotated[int, Meta(ge=1, le=2**47)]
_Line = TypeVar("_Line")


class BadExport(StoreError):
    """Why a file is refused, as a clause."""


class Item(Struct, forbid_unknown_fields=True):
    key: str
    kind: Kind
    ttl_ms: _Milliseconds | None
    """The time that the key had left before expiring. It stands still while the key is in a file."""
    rows: Annotated[list[list[str]], Meta(min_length=1)]
    """A row is a value, a field and its value, or a score and its member."""

    def __post_init__(self) -> None:
        width = 2 if self.kind in ("hash", "zset") else 1
        if any(len(row) != width for row in self.rows) or (self.kind == "string" and len(self.rows) > 1):
            raise ValueError("the rows do not fit the kind")

    @property
    def is_record(self) -> bool:
        """Whether it is a table, a group, or a player who has done more than say hello."""
        return self.key.startswith(_RECORDS) and self.ttl_ms is None


@dataclass(frozen=True, slots=True)
class Export:
    taken_ms: int
    up_until_ms: int
    """The last moment at which the service is known to have run."""
    items: Iterable[Item]
    store_id: str | None = None


class Contents:
    """What an export holds, counted as its items go by."""

    def __init__(self) -> None:
        self.counts = Counter[str]()
        """By prefix, and under "" of all keys."""
        self.is_empty = True

    def counting(self, items: Iterable[Item]) -> Iterator[Item]:
        for item in items:
            self.counts.update(each for each in ("", *_RECORDS) if item.key.startswith(each))
            self.is_empty &= not (item.is_record or item.key.startswith(keys.INBOX))
            yield item


class _Version(Struct):
    dicecup: Literal["export"]
    format: Annotated[int, Meta(ge=1)]


class _Header(_Version, forbid_unknown_fields=True):
    taken_ms: _Milliseconds
    up_until_ms: _Milliseconds
    store_id: str | None = None


class _End(Struct, forbid_unknown_fields=True):
    keys: int
    sha256: str


def _canonical(line: Struct) -> bytes:
    """A line as we write it, in ASCII. The checksum is of this form, not of the file's bytes, so it
    survives another encoding, other line ends and other spacing."""
    fields = msgspec.structs.asdict(line)
    if isinstance(line, _Header) and line.store_id is None:
        del fields["store_id"]  # Format 1 had none.
    return json.dumps(fields, separators=(",", ":")).encode() + b"\n"


def lines_of(export: Export) -> Iterator[bytes]:
    header = _canonical(_Header("export", FORMAT, export.taken_ms, export.up_until_ms, export.store_id))
    digest, count = hashlib.sha256(header), 0
    yield header
    for line in map(_canonical, export.items):
        digest.update(line)
        count += 1
        yield line
    yield _canonical(_End(count, digest.hexdigest()))


@contextmanager
def reading(file: io.BufferedReader) -> Iterator[Export]:
    """The file's export, read as its items are asked for. Only the last one shows that it is whole.

    Raises `BadExport`, which never quotes the file, as that holds dice and phone numbers.
    """
    with _as_text(file) as text:
        lines = _filled_lines(text)
        header = _header(lines)
        yield Export(header.taken_ms, header.up_until_ms, _items(header, lines), header.store_id)


def read_store_id(file: io.BufferedReader) -> str:
    """The store's id from the header. Raises `BadExport` only if the file is no export of any format."""
    with _as_text(file) as text:
        _, fields = _first_line(_filled_lines(text))
    return str(fields.get("store_id") or "")


@contextmanager
def _as_text(file: io.BufferedReader) -> Iterator[io.TextIOWrapper]:
    start = file.peek(4)
    if start.startswith((b"\x1f\x8b", b"PK\x03\x04")):
        raise BadExport("it is compressed; unpack it first")
    text = io.TextIOWrapper(file, json.detect_encoding(start), errors="replace")
    try:
        yield text
    finally:
        text.detach()


def _items(header: _Header, lines: Iterator[tuple[int, str]]) -> Iterator[Item]:
    digest, count = hashlib.sha256(_canonical(header)), 0
    # A nameless database goes to a temporary file once it is large, so no export outgrows the memory.
    with closing(sqlite3.connect("")) as seen:
        seen.execute("CREATE TABLE keys (digest BLOB PRIMARY KEY) WITHOUT ROWID")
        for number, line in lines:
            complaint = f"line {number} is damaged" if line.endswith("\n") else _CUT_SHORT
            fields = _parse(line, complaint)
            if isinstance(fields, dict) and "sha256" in fields:
                end = _convert(fields, _End, complaint)
                break
            item = _convert(fields, Item, complaint)
            if not item.key.startswith(keys.PREFIX) or not _fits_redis(item):
                raise BadExport(complaint)
            try:
                seen.execute("INSERT INTO keys VALUES (?)", [hashlib.sha256(item.key.encode()).digest()[:16]])
            except sqlite3.IntegrityError:
                raise BadExport(f"line {number} repeats an earlier key") from None
            except sqlite3.Error as error:
                raise BadExport(f"checking it needs a temporary file ({error}); see TMPDIR") from None
            digest.update(_canonical(item))
            count += 1
            yield item
        else:
            raise BadExport(_CUT_SHORT)
    if end.keys != count:
        raise BadExport(f"it is damaged: it holds {count} keys, and its last line says {end.keys}")
    if end.sha256 != digest.hexdigest():
        raise BadExport("it is damaged or was edited: its checksum does not match")
    if extra := next(lines, None):
        raise BadExport(f"line {extra[0]} comes after the export's end")


def _fits_redis(item: Item) -> bool:
    try:
        item.key.encode()
        "".join(word for row in item.rows for word in row).encode(errors="surrogateescape")
        return item.kind != "zset" or not any(math.isnan(float(score)) for score, _ in item.rows)
    except ValueError:
        return False


def _filled_lines(text: io.TextIOWrapper) -> Iterator[tuple[int, str]]:
    # Until a header is found, this may be any file at all, and of any size.
    number, last_filled, limit = 0, 0, _LONGEST_HEADER
    while line := text.readline(limit):
        number += 1
        if len(line) == _LONGEST_LINE:
            raise BadExport(f"line {number} is longer than {_LONGEST_LINE:,} characters")
        if number - last_filled > _MOST_BLANK_LINES:
            raise BadExport(f"it has over {_MOST_BLANK_LINES:,} blank lines in a row")
        if line.strip().strip("\ufeff\x1a"):
            yield number, line.lstrip("\ufeff").removesuffix("\x1a")
            last_filled, limit = number, _LONGEST_LINE


def _first_line(lines: Iterator[tuple[int, str]]) -> tuple[int, dict[str, Any]]:
    first = next(lines, None)
    if first is None:
        raise BadExport("it is empty")
    fields = _parse(first[1], _NOT_AN_EXPORT)
    _convert(fields, _Version, _NOT_AN_EXPORT)
    return first[0], fields


def _header(lines: Iterator[tuple[int, str]]) -> _Header:
    number, fields = _first_line(lines)
    if (found := fields["format"]) > FORMAT:
        raise BadExport(f"it is in format {found}, and this dicecup reads up to {FORMAT}; upgrade dicecup")
    return _convert(fields, _Header, f"line {number} is damaged")


def _parse(line: str, complaint: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        raise BadExport(complaint) from None


def _convert(fields: Any, kind: type[_Line], complaint: str) -> _Line:
    try:
        return msgspec.convert(fields, kind)
    except (msgspec.ValidationError, UnicodeError):
        raise BadExport(complaint) from None
