"""A move by a tap on a group's card, from its webhook to its last message, beside the release.

Five taps a second go to 50 tables, with limits on: about as many as one token carries. The two services
alternate every 50 taps. A tap's latency ends when Telegram has its pop-up.
"""

from pathlib import Path

from benchmarks.figures import Figure, latencies, none_of
from benchmarks.speed.live import Live, in_turns, live_service
from benchmarks.speed.release import both_trees
from benchmarks.speed.usage import against_the_release

TAPS, A_SECOND = 200, 5
SHARE_OF_TIME = 0.5
_PATIENCE = 60


def measure(folder: Path, scale: float) -> list[Figure]:
    ours, old = both_trees()
    with (
        live_service(folder / "ours", scale, ours) as new,
        live_service(folder / "old", scale, old) as release,
    ):
        taps = round(TAPS * scale)
        for live in (new, release):
            live.start()
            live.wait_until_told(_PATIENCE)
        now, then = in_turns([lambda n, live=live: _counted(live, n) for live in (new, release)], taps)
        cost = against_the_release(new.usage, release.usage, taps, SHARE_OF_TIME)
        refused = new.refused_moves() + release.refused_moves()
    return [
        *cost,
        latencies("Until the pop-up", now),
        latencies("The same, release", then),
        none_of("Taps that were refused", refused),
    ]


def _counted(live: Live, taps: int) -> list[float]:
    with live.usage.counting():
        seconds = live.time_taps(taps, A_SECOND)
        live.wait_until_told(_PATIENCE)
    return seconds
