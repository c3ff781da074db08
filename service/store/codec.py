"""The stored form of records, inputs and messages: JSON, each with its format version."""

import random
from functools import cache
from typing import Any

import msgspec

from service.app.inputs import Envelope, Input
from service.app.records import Record
from service.chat.messages import Card, Message, NewButtons
from service.chat.read_state import ReadState
from service.store.backend import StoreError
from service.table.model import Table

FORMAT = 3


class NewerFormat(StoreError):
    def __init__(self, found: int) -> None:
        super().__init__(
            f"The store is in format {found}, and this dicecup reads up to {FORMAT}. Upgrade dicecup."
        )


class _BesideTable(msgspec.Struct):
    read_state: ReadState = msgspec.field(default_factory=ReadState, name="telling")


encode = msgspec.json.Encoder().encode
decoder = cache(msgspec.json.Decoder)
"""For that type. Each takes milliseconds to make, which a start need not wait for."""
_StoredEnvelope = tuple[int, float, str, Input]
_StoredMessage = tuple[int, str, str, str, int, str, Message]


def as_text(value: Any) -> str:
    return encode(value).decode()


def decoded(answer: object) -> str:
    """A name or value that Redis has answered with, as text."""
    return answer.decode(errors="replace") if isinstance(answer, bytes) else str(answer)


def short_id() -> str:
    """Tells apart the versions of a record, or like messages. It is no secret, so it needs no system call."""
    return f"{random.getrandbits(32):08x}"


def check_format(found: int) -> None:
    if found > FORMAT:
        raise NewerFormat(found)


def write_record(record: Table | Record, read_state: ReadState | None = None) -> bytes:
    """A table and its read state are stored as one JSON object, so that they always agree."""
    data = encode(record)
    return data if read_state is None else data[:-1] + b"," + encode(_BesideTable(read_state))[1:]


def read_read_state(table: bytes) -> ReadState:
    return msgspec.json.decode(table, type=_BesideTable).read_state


def write_envelope(envelope: Envelope) -> str:
    """An input as its inbox holds it. Lua reads the arrival time, so that stays in second place."""
    return as_text((FORMAT, envelope.arrived, envelope.id, envelope.input))


def read_envelope(raw: bytes) -> Envelope:
    check_format(format_of(raw))
    _, arrived, input_id, what = decoder(_StoredEnvelope).decode(raw)
    return Envelope(input_id, arrived, what)


def write_message(message: Message, message_id: str) -> str:
    """A message as its outbox holds it. The fields in front are for entries.lua, which parses no JSON."""
    if isinstance(message, Card):
        series = "card!" if message.fresh else "card"
    elif isinstance(message, NewButtons):
        series = f"buttons{message.key}"
    elif message.subject:
        series = f"about-{message.subject}"
    else:
        series = "nudge" if message.is_nudge else ""
    flags = "n" * message.is_notice + "x" * message.perishable + "e" * message.expendable
    return as_text((FORMAT, message_id, series, message.table or "", message.turn or 0, flags, message))


def read_message(raw: bytes) -> Message:
    check_format(format_of(raw))
    message: Message = decoder(_StoredMessage).decode(raw)[-1]
    return message


def format_of(entry: bytes) -> int:
    """The format in which an input or a message was queued."""
    return int(entry[1 : entry.index(b",")])
