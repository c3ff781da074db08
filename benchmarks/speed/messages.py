"""Messages a second to a Telegram that takes 75 ms a call, with limits off; then within its flood limits.

They are real prompts, dice reports and reveals. With limits on, two workers send 400, and then 22 to each of
three groups, to a Telegram that enforces its limits.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

from msgspec.structs import replace

from benchmarks.figures import Figure, none_of
from benchmarks.speed import tables
from benchmarks.speed.live import known_places
from service.chat.messages import Card, Message
from service.queues import Queues
from service.store.outboxes import queueing
from tests.support.cluster import Cluster
from tests.support.fakes.telegram import FakeTelegram
from tests.support.redis_server import RedisServer, append_only
from tests.support.waiting import until

DELAY = 0.075
MESSAGES, PACED_MESSAGES = 5000, 400
BUSY_GROUPS, POSTS_A_BUSY_GROUP = 3, 22
"""More than a group may get in a minute."""


def measure(folder: Path, scale: float) -> list[Figure]:
    with RedisServer(folder, *append_only()) as redis:
        with (
            FakeTelegram(delay=DELAY) as telegram,
            _workers(folder, redis, telegram, 1, DICECUP_RATE_LIMITS="off"),
        ):
            ours = _sending_rate(redis, telegram, _messages(telegram, round(MESSAGES * scale)))
        with FakeTelegram(delay=DELAY, flood_limits=True) as telegram, _workers(folder, redis, telegram, 2):
            messages = _messages(telegram, round(PACED_MESSAGES * scale))
            paced = _sending_rate(redis, telegram, messages)
            to_groups = [message for message in messages if message.to.startswith("tg:-")]
            _sending_rate(
                redis, telegram, to_groups[:BUSY_GROUPS] * max(1, round(POSTS_A_BUSY_GROUP * scale))
            )
            too_many = sum(call.status == 429 for call in telegram.calls)
    return [
        Figure("One worker, limits off", f"{ours:,.0f} a second"),
        Figure("Two workers, limits on", f"{paced:,.1f} a second"),
        none_of("429s with limits on", too_many),
    ]


def _messages(telegram: FakeTelegram, count: int) -> list[Message]:
    """Real prompts, dice reports and reveals, about five to a chat. None can be merged or dropped."""
    written = [
        replace(message, table=None, turn=None, perishable=False, is_notice=False)
        for original in tables.originals(time.time())
        for message in original.messages
        if message.table and not isinstance(message, Card)
    ]
    places = list(islice(known_places(telegram, tables.codes()), count // 25 + 1))
    groups = cycle(place.group for place in places)
    players = cycle(player for place in places for player in place.players)
    return [
        replace(message, to=next(groups if message.to.startswith("tg:-") else players))
        for message in islice(cycle(written), count)
    ]


@contextmanager
def _workers(
    folder: Path, redis: RedisServer, telegram: FakeTelegram, count: int, **settings
) -> Iterator[None]:
    redis.client.flushall()
    with Cluster(folder, telegram, REDIS_URL=redis.url, **settings) as cluster:
        before = cluster.logs().count("worker started")
        for _ in range(count):
            cluster.spawn("worker")
        until(lambda: cluster.logs().count("worker started") == before + count)
        yield


def _sending_rate(redis: RedisServer, telegram: FakeTelegram, messages: Sequence[Message]) -> float:
    telegram.entries.clear()
    with redis.client.pipeline() as pipe:
        for message in messages:
            for command in queueing([message], time.time(), is_awaited=True):
                pipe.execute_command(*command)
        pipe.execute()
    began = time.time()
    Queues(redis.client).wake("deliver")
    return _rate(telegram, len(messages), began)


def _rate(telegram: FakeTelegram, count: int, began: float) -> float:
    """An entry is a message that Telegram has accepted."""
    until(lambda: len(telegram.entries) >= count, patience=300)
    return count / (telegram.entries[-1].time + DELAY - began)
