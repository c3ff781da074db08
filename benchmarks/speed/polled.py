"""A bot that polls a fake Telegram, with a stopwatch on what is typed in groups."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed import tables
from benchmarks.speed.live import group_at, known_places
from benchmarks.speed.release import OURS
from benchmarks.speed.tables import Place
from benchmarks.speed.usage import Usage
from service.store import keys
from service.store.directory import Directory
from service.store.scripts import Scripts
from tests.support.cluster import Cluster
from tests.support.fakes.telegram import FakeTelegram
from tests.support.fakes.telegram_chats import Group
from tests.support.fakes.telegram_users import User
from tests.support.redis_server import RedisServer, append_only
from tests.support.waiting import until

TELEGRAM_AWAY = 0.075
_SHOWS_TEXT = ("sendMessage", "editMessageText")


class Typed(NamedTuple):
    user: User
    command: str
    group: Group


def seconds_to_answer(telegram: FakeTelegram, typed: Sequence[Typed], is_done: Callable[[], bool]) -> float:
    """From all of it being typed at once, until Telegram has the last post or card for those groups."""
    groups = {each.group.id for each in typed}
    with telegram.lock:
        for user, command, group in typed:
            name, _, rest = command.partition(" ")
            user.say(f"/{name}@{telegram.username} {rest}", group)
        seen, began = len(telegram.calls), time.time()

    def answers() -> list:
        calls = telegram.calls[seen:]
        return [call for call in calls if call.method in _SHOWS_TEXT and call.params["chat_id"] in groups]

    time.sleep(0.05)  # Leave the cores to the bot.
    until(
        lambda: is_done() and {call.params["chat_id"] for call in answers()} == groups,
        explain=telegram.lately,
    )
    return answers()[-1].time - began


@contextmanager
def module_running(name: str, *arguments: object, **options) -> Iterator[subprocess.Popen]:
    command = [sys.executable, "-m", f"benchmarks.speed.{name}", *map(str, arguments)]
    with subprocess.Popen(command, cwd=OURS, **options) as process:
        try:
            yield process
        finally:
            process.kill()


class Polled:
    """`dicecup web` and `dicecup worker` with limits off, and a Redis that syncs every write."""

    def __init__(self, stack: ExitStack, folder: Path, tree: Path = OURS, is_far: bool = False) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.redis = stack.enter_context(RedisServer(folder, *append_only()))
        self.telegram, url = stack.enter_context(FakeTelegram()), self.redis.url
        if is_far:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            self._forwarder = stack.enter_context(module_running("far_redis", self.redis.port, **pipes))
            url = self._forwarder.stdout.readline().strip()
        settings = {"REDIS_URL": url, "DICECUP_RATE_LIMITS": "off", "PYTHONPATH": str(tree)}
        cluster = stack.enter_context(Cluster(folder, self.telegram, polling=True, **settings))
        self.usage = Usage([*cluster.start("web", "worker"), self.redis.process])
        self.directory = Directory(self.redis.client, Scripts(self.redis.client))
        self._places = known_places(self.telegram, tables.codes())

    def move_redis_away(self, round_trip: float) -> None:
        print(round_trip, file=self._forwarder.stdin, flush=True)

    def new_places(self, count: int) -> list[Place]:
        return list(islice(self._places, count))

    def groups(self, places: Sequence[Place]) -> list[Group]:
        return [group_at(self.telegram, place) for place in places]

    def time(self, typed: Sequence[Typed]) -> float:
        waiting = (keys.READY, keys.LANE + "tg")
        return seconds_to_answer(
            self.telegram, typed, lambda: not (self.telegram.pending or self.redis.client.exists(*waiting))
        )
