"""The service as real processes, with tables at which the benchmark taps, and a stopwatch on each tap."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from random import Random

from benchmarks.speed import tables
from benchmarks.speed.release import OURS
from benchmarks.speed.tables import NAMES, Place
from benchmarks.speed.usage import Usage
from service.chat.buttons import Target, button_data
from service.store import keys
from service.store.directory import Directory
from service.store.scripts import Scripts
from service.table.model import Table
from tests.support.cluster import Cluster
from tests.support.fakes.telegram import FakeTelegram
from tests.support.fakes.telegram_chats import Group
from tests.support.fakes.telegram_users import Tap, User
from tests.support.redis_server import RedisServer, append_only
from tests.support.waiting import until

TAPS_A_SECOND = 10
LIVE_TABLES = 50
_SECRET = "webhook-secret-for-benchmarks"
_TAPS_IN_A_ROW = 50
_IDLE_AT_MOST = 4
_SEED = """
import json, sys, redis
from benchmarks.speed import tables
url, now, are_nudged, places = json.load(sys.stdin)
tables.seed(redis.from_url(url), tables.originals(now, are_nudged), [tables.Place(*each) for each in places])
"""


def known_places(telegram: FakeTelegram, codes: Iterator[str]) -> Iterator[Place]:
    """Places whose chats exist at the fake Telegram."""
    for code in codes:
        users = [telegram.user(name) for name in NAMES]
        for user in users:
            user.chat.started = True
        group = telegram.group(code, *users)
        yield Place(code, f"tg:{group.id}", tuple(f"tg:{user.id}" for user in users))


def group_at(telegram: FakeTelegram, place: Place) -> Group:
    return telegram.chats[_id_of(place.group)]


def user_on_turn(telegram: FakeTelegram, table: Table) -> User:
    return telegram.users[_id_of(table.seats[table.turn.seat].player)]


class Webhook:
    """Posts updates on one kept connection, and notes when each tap went out."""

    def __init__(self, port: int) -> None:
        self._connection = HTTPConnection("127.0.0.1", port)
        self.posted_at = 0.0

    def __call__(self, update: dict) -> None:
        body = json.dumps(update).encode()
        headers = {"Content-Type": "application/json", "X-Telegram-Bot-Api-Secret-Token": _SECRET}
        if time.time() - self.posted_at > _IDLE_AT_MOST:
            self._connection.close()  # The server may have done so. The request opens another.
        self.posted_at = time.time()
        self._connection.request("POST", "/telegram", body, headers)
        response = self._connection.getresponse()
        response.read()
        if response.status != 200:
            raise RuntimeError(f"The webhook answered {response.status}")

    def close(self) -> None:
        self._connection.close()


class Live:
    """`dicecup web`, `dicecup worker` and a Redis that syncs every write, with the default settings."""

    def __init__(self, stack: ExitStack, folder: Path, live_tables: int, tree: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.redis = stack.enter_context(RedisServer(folder, *append_only()))
        self.telegram = stack.enter_context(FakeTelegram())
        settings = {"REDIS_URL": self.redis.url, "TELEGRAM_WEBHOOK_SECRET": _SECRET, "PYTHONPATH": str(tree)}
        self.cluster, self._tree = stack.enter_context(Cluster(folder, self.telegram, **settings)), tree
        self.directory = Directory(self.redis.client, Scripts(self.redis.client))
        self.webhook = stack.enter_context(closing(Webhook(self.cluster.port)))
        self.codes = (f"{code}2" for code in tables.codes())
        """Those of `made_up_places` are shorter."""
        self._places = list(islice(known_places(self.telegram, self.codes), live_tables))
        self._turns, self._chance = cycle(self._places), Random(1)
        self._last_taps: dict[str, Tap] = {}

    def start(self) -> None:
        """Returns once each live table has its card, and the first, slower taps are done with."""
        self.seed(self._places, time.time())
        self.usage = Usage([*self.cluster.start("web", "worker"), self.redis.process])
        self.telegram.sink = self.webhook
        groups = [group_at(self.telegram, place) for place in self._places]
        for group in groups:
            group.members[0].say(f"/status@{self.telegram.username}", group)
        until(lambda: all(group.last for group in groups))
        self.time_taps(len(groups) // 2)

    def seed(self, places: Sequence[Place], now: float, are_nudged: bool = False) -> None:
        """Have the service's own tree write tables there, so that they are in its own format."""
        order = json.dumps([self.redis.url, now, are_nudged, places])
        subprocess.run([sys.executable, "-c", _SEED], cwd=self._tree, input=order, text=True, check=True)

    def time_taps(
        self, count: int, rate: int = TAPS_A_SECOND, stop_when: Callable[[], bool] = lambda: False
    ) -> list[float]:
        """Seconds from each webhook to Telegram having the tap's answer. Taps do not wait for answers."""
        began, taps = time.monotonic(), []
        while len(taps) < count and not stop_when():
            tap = self._next_tap()
            time.sleep(max(0.0, began + (len(taps) + 1) / rate - time.monotonic()))
            taps.append((tap(), self.webhook.posted_at))
            # Leave the cores to the service before looking up the next move.
            time.sleep(0.5 / rate)
        until(lambda: all(tap.answer for tap, _ in taps), patience=30)
        return [tap.answer.time - posted_at for tap, posted_at in taps]

    def _next_tap(self) -> Callable[[], Tap]:
        codes = (place.code for place in islice(self._turns, LIVE_TABLES))
        table = next(table for table in map(self._after_its_last_tap, codes) if not table.ending)
        user = user_on_turn(self.telegram, table)
        card = next(each for each in self.telegram.chats[_id_of(table.group)].bot_messages if each.buttons)
        target = Target(table.code, table.stamp, table.turn_number)
        data = button_data(target, tables.next_command(table, self._chance))

        def tap() -> Tap:
            self._last_taps[table.code] = user.tap_data(card, data)
            return self._last_taps[table.code]

        return tap

    def _after_its_last_tap(self, code: str) -> Table:
        """The table, once that is answered. Until then a tap would be for the same turn, and be refused."""
        if last := self._last_taps.get(code):
            until(lambda: last.answer, patience=30)
        return self.directory.records().table(code)

    def wait_until_told(self, timeout: float) -> None:
        """Until no message about a live table is left to send."""
        outboxes = [keys.OUTBOX + chat for place in self._places for chat in (place.group, *place.players)]
        until(lambda: not self.redis.client.exists(*outboxes), timeout)

    def peak_megabytes(self) -> list[float]:
        """Of resident memory, for web and then for the worker."""
        statuses = (Path(f"/proc/{process.pid}/status").read_text() for process in self.cluster.processes)
        return [int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6 for status in statuses]

    def connections(self) -> int:
        """dicecup's, to Redis. A pool keeps what it has opened, so this is the most so far."""
        return self.redis.client.info("clients")["connected_clients"] - 1

    def refused_moves(self) -> int:
        return sum(bool(entry.refused) for place in self._places for entry in self.directory.log(place.code))


@contextmanager
def live_service(folder: Path, scale: float, tree: Path = OURS) -> Iterator[Live]:
    with ExitStack() as stack:
        yield Live(stack, folder, max(5, round(LIVE_TABLES * scale)), tree)


def in_turns(timers: Sequence[Callable[[int], list[float]]], taps: int) -> list[list[float]]:
    """Time them in short, alternating runs, so that a change in the machine's load falls on all alike."""
    results: list[list[float]] = [[] for _ in timers]
    for done in range(0, taps, _TAPS_IN_A_ROW):
        for timer, seconds in zip(timers, results, strict=True):
            seconds += timer(min(_TAPS_IN_A_ROW, taps - done))
            time.sleep(0.3)
    return results


def _id_of(address: str) -> int:
    return int(address.partition(":")[2])
