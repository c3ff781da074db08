"""What a host may know of the inputs that were set aside: nothing that was typed, and no address."""

import traceback
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
import redis

from service.app.inputs import is_table_inbox
from service.chat.addresses import channel_of
from service.store import keys
from service.store.codec import as_text, decoder
from service.store.inboxes import SET_ASIDE_KEPT, SET_ASIDE_LENGTH
from service.store.records import RedisCommand

_KINDS = {"Reach": "reach", "GroupNews": "group", "ForSeat": "seat", "ForTable": "table"}


class Failure(NamedTuple):
    """Whatever is not known is empty."""

    arrived: float | None = None
    id: str = ""
    kind: str = "unreadable"
    channel: str = ""
    table: str = ""
    error: str = ""


class _Note(msgspec.Struct):
    id: str
    table: str
    error: str


class _Outline(msgspec.Struct):
    """A few loosely typed fields of an `Input`, as one that failed may not decode whole."""

    type: str = ""
    player: str = ""
    group: str | None = None
    target: list[object] | dict[str, object] | None = None
    tap: str | None = None
    table: str | None = None


_Moment = Annotated[float, msgspec.Meta(ge=0, le=2**37)]
_OutlinedEntry = tuple[int, _Moment, str, _Outline]
_UNREADABLE = (ValueError, RecursionError)


def noting(inbox: str, entry: bytes, error: Exception) -> list[RedisCommand]:
    """The Redis commands that note an error's class and place, but not its message, which may quote dice."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    file = "/".join(Path(place.filename).parts[-2:])
    note = _Note(
        _failure(entry).id,
        inbox if is_table_inbox(inbox) else "",
        f"{type(error).__name__} at {file}:{place.lineno}",
    )
    return [
        ("RPUSH", keys.SET_ASIDE_NOTES, as_text(note)),
        ("LTRIM", keys.SET_ASIDE_NOTES, str(-SET_ASIDE_LENGTH), "-1"),
        ("EXPIRE", keys.SET_ASIDE_NOTES, str(SET_ASIDE_KEPT)),
    ]


def failures(client: redis.Redis) -> list[Failure]:
    """The inputs that were set aside, the oldest first."""
    with client.pipeline() as pipe:
        pipe.lrange(keys.SET_ASIDE, -SET_ASIDE_LENGTH, -1)
        pipe.lrange(keys.SET_ASIDE_NOTES, -SET_ASIDE_LENGTH, -1)
        entries, stored_notes = pipe.execute()
    notes: dict[str, list[_Note]] = {}
    for raw in stored_notes:
        with suppress(*_UNREADABLE):
            note = msgspec.json.decode(raw, type=_Note)
            notes.setdefault(note.id, []).append(note)
    found = []
    # From the end, as format 1 wrote no notes, and one input may have failed at several tables.
    for failure in map(_failure, reversed(entries)):
        if notes.get(failure.id):
            note = notes[failure.id].pop()
            failure = failure._replace(table=note.table or failure.table, error=note.error)
        found.append(failure)
    return found[::-1]


def _failure(entry: bytes) -> Failure:
    try:
        _, arrived, input_id, what = decoder(_OutlinedEntry).decode(entry)
    except _UNREADABLE:
        return Failure()
    kind = _KINDS.get(what.type, "unknown")
    if what.type == "Said":
        kind = "tap" if what.tap or what.target else "text"
    code = what.target.get("code") if isinstance(what.target, dict) else next(iter(what.target or ()), None)
    sender = what.player or what.group or ""
    channel = channel_of(sender) if ":" in sender else ""
    if sender:  # An id may begin with its sender's address.
        input_id = input_id.replace(f"{sender}:", f"{channel}:")
    return Failure(arrived, input_id, kind, channel, str(code or what.table or ""))
