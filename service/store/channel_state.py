"""Small things that channels must remember, such as a card's message id. Losing one costs no game."""

from collections.abc import Sequence
from typing import Any, TypeVar, cast

import redis

from service.store import keys
from service.store.codec import encode
from service.store.memos import read_memo
from service.store.scripts import Scripts

KEPT = 30 * 24 * 3600

_Value = TypeVar("_Value")


class ChannelState:
    def __init__(self, client: redis.Redis, scripts: Scripts) -> None:
        self._redis, self._scripts = client, scripts

    def get(self, name: str, kind: type[_Value]) -> _Value | None:
        return read_memo(cast(bytes | None, self._redis.get(keys.MEMO + name)), kind)

    def set(self, name: str, value: Any, kept: int | None = KEPT) -> None:
        self._redis.set(keys.MEMO + name, encode(value), ex=kept)

    def delete(self, name: str) -> None:
        self._redis.delete(keys.MEMO + name)

    def spend(self, day: str, amount: int, budgets: Sequence[tuple[str, int]]) -> str | None:
        """Book `amount` against each named budget, or else name the one that it would exceed."""
        exceeded = self._scripts.run("spend", day=day, amount=amount, budgets=budgets)
        return budgets[exceeded - 1][0] if exceeded else None
