"""What 100,000 waiting tables cost, against 1,000: in a move's latency and in idle CPU."""

import time
from itertools import islice
from pathlib import Path

from benchmarks.figures import Figure, latencies, none_of, percentile, ratio_at_most
from benchmarks.speed import tables
from benchmarks.speed.live import Live, in_turns, live_service
from tests.support.waiting import until

FEW, MANY = 1_000, 100_000
TAPS = 300
IDLE_SECONDS = 40
_PATIENCE = 60
SAME_CPU = 1.2
"""What counts as the same."""


def measure(folder: Path, scale: float) -> list[Figure]:
    few, many = round(FEW * scale), round(MANY * scale)
    with live_service(folder / "few", scale) as small, live_service(folder / "many", scale) as large:
        _fill(small, few)
        _fill(large, many)
        small.start()
        large.start()
        among_few, among_many = in_turns([small.time_taps, large.time_taps], round(TAPS * scale))
        refused = small.refused_moves() + large.refused_moves()
        small.wait_until_told(_PATIENCE)
        large.wait_until_told(_PATIENCE)
        before, seconds = [sum(live.usage.so_far()) for live in (small, large)], IDLE_SECONDS * scale
        time.sleep(seconds)
        idle_few, idle_many = (
            (sum(live.usage.so_far()) - used) / seconds
            for live, used in zip((small, large), before, strict=True)
        )
    return [
        latencies(f"A move among {few:,}", among_few),
        latencies(f"A move among {many:,}", among_many),
        ratio_at_most("p50, many against few", percentile(among_many, 0.5) / percentile(among_few, 0.5), 1.3),
        Figure("Idle web, worker and Redis: few / many", f"{idle_few:.2%} / {idle_many:.2%}"),
        ratio_at_most("Idle CPU, many against few", idle_many / idle_few, SAME_CPU),
        none_of("Taps that were refused", refused),
    ]


def _fill(live: Live, count: int) -> None:
    client = live.redis.client
    tables.seed(client, tables.originals(time.time()), list(islice(tables.made_up_places(), count)))
    time.sleep(0.2)  # Redis looks ten times a second whether its file needs rewriting.
    until(lambda: not client.info("persistence")["aof_rewrite_in_progress"])
