"""How long `dicecup --help` takes, and `dicecup serve` until `/healthz` says ok, beside the release.

`serve` has no settings and a new data folder, so it starts a private Redis. The figures are medians of runs
that alternate. An idle `serve` is then given a Redis whose commands can be counted.
"""

import signal
import subprocess
import time
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path
from statistics import median

from benchmarks.figures import Figure, ratio_at_most
from benchmarks.speed.release import both_trees
from tests.support.cluster import DICECUP, Cluster
from tests.support.redis_server import RedisServer
from tests.support.waiting import until

RUNS, IDLE_SECONDS = 7, 60


def measure(folder: Path, scale: float) -> list[Figure]:
    runs = max(1, round(RUNS * scale))
    return [
        *_compared("--help", _help, folder, runs, 0.25),
        *_compared("serve", _serve, folder, runs, 0.6),
        _idle(folder, IDLE_SECONDS * scale),
    ]


def _compared(
    what: str, run: Callable[[Cluster], float], folder: Path, runs: int, most: float
) -> list[Figure]:
    seconds: dict[Path, list[float]] = {tree: [] for tree in both_trees()}
    for n in range(runs):
        for tree in seconds:
            (own := folder / f"{what}-{tree.name}-{n}").mkdir()
            with Cluster(own, PYTHONPATH=str(tree)) as cluster:
                seconds[tree].append(run(cluster))
    ours, release = map(median, seconds.values())
    return [
        Figure(f"{what}: ours / release", f"{ours:.2f} / {release:.2f} s"),
        ratio_at_most("Against the release", ours / release, most),
    ]


def _help(cluster: Cluster) -> float:
    began = time.monotonic()
    subprocess.run([DICECUP, "--help"], env=cluster.env, cwd=cluster.folder, capture_output=True, check=True)
    return time.monotonic() - began


def _serve(cluster: Cluster) -> float:
    began = time.monotonic()
    cluster.spawn("serve")
    until(cluster.is_healthy, pause=lambda _: time.sleep(0.01), explain=cluster.logs)
    seconds = time.monotonic() - began
    cluster.kill(signal.SIGTERM)
    return seconds


def _idle(folder: Path, seconds: float) -> Figure:
    with RedisServer(folder) as redis, Cluster(folder, REDIS_URL=redis.url) as cluster:
        cluster.start("serve")
        time.sleep(3)
        with redis.client.monitor() as monitor:
            time.sleep(seconds)
            redis.client.echo("end")
            seen = takewhile(lambda each: each["command"] != "ECHO end", monitor.listen())
            sources = [each["client_type"] for each in seen]
    inside = sources.count("lua") / seconds
    return Figure(
        "Idle: commands a second + inside scripts", f"{len(sources) / seconds - inside:.1f} + {inside:.1f}"
    )
