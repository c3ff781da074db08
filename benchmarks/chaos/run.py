"""One chaos run. The seed fixes the players' and the faults' choices, but neither the dice nor the timing."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from random import Random

import msgspec

from benchmarks.chaos.evidence import Evidence, Strike
from benchmarks.chaos.faults import STRIKES, FlakyTelegram, Site
from benchmarks.chaos.players import Players
from service.channels.telegram import TELEGRAM
from service.store import keys
from service.store.directory import Directory
from service.store.outboxes import TAPS
from service.store.scripts import Scripts
from tests.support.cluster import Cluster
from tests.support.fakes.telegram import FakeTelegram
from tests.support.redis_server import RedisServer, append_only
from tests.support.waiting import WaitedInVain, until

PATIENCE = 90.0
"""After this long without the progress that it waits for, a run ends and leaves the rest to the checker."""


@dataclass(frozen=True)
class Plan:
    inputs: int = 20_000
    kills: int = 200
    strikes: int = len(STRIKES)
    """It goes on until it has reached all three."""
    seed: int = 1
    groups: int = 20
    lives: int = 3
    pause: float = 0.25
    """How long a player thinks, on average."""
    long_hangs: bool = True


def run(plan: Plan, folder: Path, progress: Callable[[str], None] = print) -> tuple[Evidence, Counter[str]]:
    """The evidence, and a count of the faults. The evidence and all logs are left in `folder` too."""
    with (
        RedisServer(folder, *append_only()) as redis,
        FakeTelegram() as telegram,
        Cluster(folder, telegram, REDIS_URL=redis.url, DICECUP_RATE_LIMITS="off") as cluster,
    ):
        site = Site(cluster, redis, Random(f"site {plan.seed}"))
        players = Players(telegram, Random(plan.seed), plan.groups, plan.lives, plan.pause)
        flaky = FlakyTelegram(telegram, Random(f"telegram {plan.seed}"), plan.long_hangs)
        directory = Directory(redis.client, Scripts(redis.client))
        with _playing(players, flaky) as last_games:
            strikes = _strike(plan, site, players, progress)
            last_games.set()
            _wait(site, lambda: players.are_done)
        _wait(site, lambda: not (telegram.pending or any(directory.backlog([TELEGRAM, TAPS]).values())))
        evidence = players.evidence(directory)
        counts = site.counts + flaky.counts
        counts["inputs set aside"] = redis.client.llen(keys.SET_ASIDE)
        counts["taps"] = len(telegram.taps)
        counts["taps answered"] = sum(tap.answer is not None for tap in telegram.taps.values())
    evidence.strikes = strikes
    for group, view in evidence.groups.items():
        view.hangs = flaky.hangs[group]
    (folder / "evidence.json").write_bytes(msgspec.json.encode(evidence))
    return evidence, counts


def _strike(plan: Plan, site: Site, players: Players, progress: Callable[[str], None]) -> list[Strike]:
    """Each strike waits until every group is playing again, so that a slow recovery has one cause."""
    strikes, victims, since, chance = [], cycle(STRIKES), 0.0, Random(plan.seed)
    while _wait(site, lambda since=since: players.have_played_since(since)):
        if site.kills >= plan.kills and len(players.sent) >= plan.inputs and len(strikes) >= plan.strikes:
            break
        time.sleep(chance.uniform(0, 2 * plan.pause))
        strikes.append(site.strike(next(victims)))
        since = strikes[-1].at
        progress(f"{site.kills} kills, {len(players.sent)} inputs: {strikes[-1].what}")
    return strikes


@contextmanager
def _playing(players: Players, flaky: FlakyTelegram) -> Iterator[threading.Event]:
    last_games, stop = threading.Event(), threading.Event()

    def play() -> None:
        while not stop.wait(0.02):
            players.step(new_games=not last_games.is_set())
            flaky.repeat_webhooks()

    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(play)
        try:
            yield last_games
        finally:
            stop.set()
        playing.result()


def _wait(site: Site, has_happened: Callable[[], bool]) -> bool:
    def pause(seconds: float) -> None:
        site.restart_fallen()
        time.sleep(seconds)

    try:
        return until(has_happened, PATIENCE, pause)
    except WaitedInVain:
        return False
