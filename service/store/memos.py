"""A chat's channel state while one message is sent: read with the message, and written when it is settled."""

from collections.abc import Mapping
from typing import Any, Protocol, TypeVar

import msgspec

from service.store.codec import encode

_Value = TypeVar("_Value")


def read_memo(raw: bytes | None, kind: type[_Value]) -> _Value | None:
    """None if there is none, or if another version wrote it in another form."""
    try:
        return None if raw is None else msgspec.json.decode(raw, type=kind)
    except msgspec.DecodeError:
        return None


class MemoStore(Protocol):
    """`Memos`, or the `ChannelState` that goes to Redis each time."""

    def get(self, name: str, kind: type[_Value]) -> _Value | None: ...
    def set(self, name: str, value: Any) -> None: ...
    def delete(self, name: str) -> None: ...


class Memos:
    def __init__(self, stored: Mapping[str, bytes | None]) -> None:
        self._stored, self._now = stored, dict(stored)

    def get(self, name: str, kind: type[_Value]) -> _Value | None:
        """The name must be one of the sender's `memo_names`."""
        return read_memo(self._now[name], kind)

    def set(self, name: str, value: Any) -> None:
        self._now[name] = encode(value)

    def delete(self, name: str) -> None:
        self._now[name] = None

    def changes(self) -> dict[str, bytes | None]:
        return {name: raw for name, raw in self._now.items() if raw != self._stored.get(name, b"")}
