"""The stored list of withdrawals (see app/withdrawals.py), and the copy of it that each process keeps."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

import msgspec
import redis

from service.app.inputs import Withdrawal
from service.store import keys
from service.store.codec import as_text, short_id
from service.store.records import RedisCommand
from service.store.scripts import Scripts

_REMEMBERED = 1000


def member_of(withdrawal: Withdrawal) -> str:
    return as_text((withdrawal.who, withdrawal.what, withdrawal.subject))


def noting(changes: Sequence[tuple[Withdrawal, bool]], now: float) -> Iterator[RedisCommand]:
    """The commands that list each withdrawal that stands, and strike out each that was taken back."""
    for withdrawal, stands in changes:
        member = member_of(withdrawal)
        yield ("ZADD", keys.WITHDRAWALS, repr(now), member) if stands else ("ZREM", keys.WITHDRAWALS, member)
    if changes:
        yield ("HSET", *new_version())


def new_version() -> tuple[str, str, str]:
    """The key, field and value that tell every process to read the withdrawals and blocks again."""
    return (keys.HEARTBEAT, "withdrawn", short_id())


def owed(client: redis.Redis) -> list[Withdrawal]:
    """The withdrawals that a loss of data has undone, the oldest first."""
    fields = map(msgspec.json.decode, cast(list[bytes], client.zrange(keys.OWED, 0, -1)))
    return [Withdrawal(who=who, what=what, subject=subject) for who, what, subject in fields]


class Remembered(NamedTuple):
    """The latest withdrawals and all blocks, kept in memory in case the store loses them."""

    version: bytes = b""
    withdrawals: Sequence[tuple[str, str]] = ()
    blocked: Sequence[str] = ()

    @classmethod
    def read(cls, client: redis.Redis, version: bytes) -> "Remembered":
        with client.pipeline() as pipe:
            pipe.zrange(keys.WITHDRAWALS, -_REMEMBERED, -1, withscores=True)
            pipe.smembers(keys.BLOCKED)
            latest, blocked = pipe.execute()
        withdrawals = [(member.decode(), repr(at)) for member, at in latest]
        return cls(version, withdrawals, [sender.decode() for sender in blocked])

    def put_back(self, scripts: Scripts, now: float) -> None:
        if self.withdrawals or self.blocked:
            scripts.run("remember", withdrawals=self.withdrawals, blocked=self.blocked, now=now)
