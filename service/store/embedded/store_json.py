"""`store.json`. In format 1 it was the whole in-process store. Now it only names the format, which stops
an older dicecup from taking the folder for an empty one."""

import re
import zlib
from pathlib import Path
from typing import Any, Literal

import msgspec

from service.store.backend import StoreError
from service.store.embedded.database import Entry

_FORMAT = 2
MARKER = b'{"format":%d,"keys":"are in store.sqlite3"}\n' % _FORMAT


class _Header(msgspec.Struct):
    format: int


class _Format1(_Header):
    crc32: int
    keys: msgspec.Raw


class _Key(msgspec.Struct, array_like=True, forbid_unknown_fields=True):
    """Bytes are held as Latin-1 text."""

    key: str
    kind: Literal["string", "hash", "list", "set", "zset"]
    expires_ms: int | None
    rows: tuple[list[str]]
    """The arguments of the command that rebuilds it."""


def read_old_entries(file: Path) -> list[Entry] | None:
    """The keys in the file, or None for the marker. Damage raises `ValueError` or `MsgspecError`."""
    with file.open("rb") as source:
        # Some other file, of any size, is refused unread.
        if not re.match(rb'\s*\{\s*"', start := source.read(100)):
            raise ValueError("not a JSON object")
        text = start + source.read()
    found = msgspec.json.decode(text, type=_Header).format
    if found > _FORMAT:
        raise StoreError(f"{file} was written by a newer dicecup. Upgrade to open it.")
    if found == _FORMAT:
        return None
    document = msgspec.json.decode(text, type=_Format1)
    if found != 1 or document.crc32 != zlib.crc32(document.keys):
        raise ValueError("wrong format or checksum")
    return list(map(_entry, msgspec.json.decode(document.keys, type=list[_Key])))


def _entry(old: _Key) -> Entry:
    words = [word.encode("latin-1") for word in old.rows[0]]
    members: dict[Any, bytes | None]
    match old.kind:
        case "hash":
            members = dict(zip(words[::2], words[1::2], strict=True))
        case "zset":
            members = dict(zip(words[1::2], words[::2], strict=True))
        case "set":
            members = dict.fromkeys(words, b"")
        case _:
            members = dict(enumerate(words))
    return Entry(old.key.encode("latin-1"), old.kind, old.expires_ms, members)
