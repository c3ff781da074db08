"""Messages a second to a slow Telegram, against one stock RQ job for each message; then within its limits."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

from msgspec.structs import replace
from rq import SimpleWorker

from benchmarks.figures import Figure, none_of, ratio_at_least
from benchmarks.speed import tables
from benchmarks.speed.live import known_places
from benchmarks.speed.stock import service_at, stock_jobs
from service.channels.registry import Settings
from service.channels.telegram.sender import TelegramSender
from service.chat.messages import Card, Message
from service.store.codec import read_message, write_message
from service.store.outboxes import queueing
from tests.support.cluster import Cluster
from tests.support.fakes.telegram import FakeTelegram
from tests.support.redis_server import RedisServer, append_only
from tests.support.waiting import until

DELAY = 0.075
MESSAGES, STOCK_MESSAGES, PACED_MESSAGES = 5000, 100, 400
BUSY_GROUPS, POSTS_A_BUSY_GROUP = 3, 22
"""More than a group may get in a minute."""

_stock_sender: tuple[asyncio.Runner, TelegramSender]


def one_message(entry: str) -> None:
    """The stock job. It is spared a new event loop and a new connection each time."""
    loop, sender = _stock_sender
    loop.run(sender.send(read_message(entry.encode())))


def measure(folder: Path, scale: float) -> list[Figure]:
    # Syncing every write would cost the stock worker, with its many writes, far more than it costs us.
    with RedisServer(folder, *append_only("everysec")) as redis:
        with FakeTelegram(delay=DELAY) as telegram:
            stock = _stock_rate(redis, telegram, _messages(telegram, round(STOCK_MESSAGES * scale)))
        with (
            FakeTelegram(delay=DELAY) as telegram,
            _workers(folder, redis, telegram, 1, DICECUP_RATE_LIMITS="off"),
        ):
            ours = _our_rate(redis, telegram, _messages(telegram, round(MESSAGES * scale)))
        with FakeTelegram(delay=DELAY, flood_limits=True) as telegram, _workers(folder, redis, telegram, 2):
            messages = _messages(telegram, round(PACED_MESSAGES * scale))
            paced = _our_rate(redis, telegram, messages)
            to_groups = [message for message in messages if message.to.startswith("tg:-")]
            _our_rate(redis, telegram, to_groups[:BUSY_GROUPS] * max(1, round(POSTS_A_BUSY_GROUP * scale)))
            too_many = sum(call.status == 429 for call in telegram.calls)
    return [
        Figure("dicecup, limits off", f"{ours:,.0f} a second"),
        Figure("One job a message, SimpleWorker", f"{stock:,.1f} a second"),
        ratio_at_least("Against one job a message", ours / stock, 32),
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


def _our_rate(redis: RedisServer, telegram: FakeTelegram, messages: Sequence[Message]) -> float:
    telegram.entries.clear()
    with redis.client.pipeline() as pipe:
        for message in messages:
            for command in queueing(message, time.time(), is_awaited=True):
                pipe.execute_command(*command)
        pipe.execute()
    began = time.time()
    service_at(redis.url).queues.wake("deliver")
    return _rate(telegram, len(messages), began)


def _stock_rate(redis: RedisServer, telegram: FakeTelegram, messages: Sequence[Message]) -> float:
    global _stock_sender
    settings = Settings(_env_file=None, telegram_bot_token=telegram.token, telegram_api_url=telegram.url)
    work = stock_jobs(SimpleWorker, redis.url, one_message, [(write_message(each, ""),) for each in messages])
    with asyncio.Runner() as loop:
        sender = TelegramSender(settings, service_at(redis.url).store.channel_state, time.time)
        _stock_sender, began = (loop, sender), time.time()
        work()
        loop.run(sender.close())
    return _rate(telegram, len(messages), began)


def _rate(telegram: FakeTelegram, count: int, began: float) -> float:
    """An entry is a message that Telegram has accepted."""
    until(lambda: len(telegram.entries) >= count, patience=300)
    return count / (telegram.entries[-1].time + DELAY - began)
