"""10,000 turns run out in the same instant, while other tables go on playing; then the same for the release.

Each table times out, its stand-in moves, and its messages are queued, on one worker. Fifty other tables are
tapped ten times a second meanwhile, with limits on.
"""

import time
from itertools import islice
from pathlib import Path

from benchmarks.figures import Figure, latencies, none_of, ratio_at_least
from benchmarks.speed.live import TAPS_A_SECOND, known_places, live_service
from benchmarks.speed.release import both_trees
from service.channels.telegram import TELEGRAM
from service.store import keys
from service.table.events import TimedOut

DEADLINES = 10_000
AS_FAST = 1.7
MEGABYTES, CONNECTIONS = 150, 20
NOT_HELD = 0.5
"""A tap that waited behind the deadlines would take seconds."""
TURN = 4 * 3600
_GIVE_UP_AFTER = 120


def measure(folder: Path, scale: float) -> list[Figure]:
    (seconds, ours), (old_seconds, release) = (
        _run(folder / str(n), scale, tree) for n, tree in enumerate(both_trees())
    )
    return [
        *ours,
        *(Figure(f"Release: {figure.what}", figure.value) for figure in release),
        ratio_at_least("As fast as the release", old_seconds / seconds, AS_FAST),
    ]


def _run(folder: Path, scale: float, tree: Path) -> tuple[float, list[Figure]]:
    with live_service(folder, 1, tree) as live:
        places = list(islice(known_places(live.telegram, live.codes), round(DEADLINES * scale)))
        live.start()
        began, client = time.time(), live.redis.client
        live.seed([], began)
        due = time.time() + (time.time() - began) * (2 + 20 * scale)  # Enough, on a machine this busy.
        live.seed(places, due - TURN, are_nudged=True)
        if time.time() > due:
            raise RuntimeError("The machine is too busy: the tables were due before all were stored.")
        time.sleep(due - time.time())
        emptied_at, cpu_before = [], live.usage.so_far()

        def are_committed() -> bool:
            emptied_at.append(time.time())
            if client.zcount(keys.TIMERS, "-inf", due + 0.001):
                return False
            # A timeout that waited for its channel's proof has a later timer, and no log as yet.
            return client.exists(*(keys.LOG + place.code for place in places)) == len(places)

        taps = live.time_taps(_GIVE_UP_AFTER * TAPS_A_SECOND, stop_when=are_committed)
        used = [now - before for now, before in zip(live.usage.so_far(), cpu_before, strict=True)]
        live.wait_until_told(timeout=_GIVE_UP_AFTER)
        told_after, backlog = time.time() - emptied_at[-1], client.zcard(keys.LANE + TELEGRAM)
        logs = (live.directory.log(place.code) for place in places)
        missed = sum(not (log and isinstance(log[0].news[0], TimedOut)) for log in logs)
        (web, worker), connections = live.peak_megabytes(), live.connections()
        refused = live.refused_moves()
    seconds = emptied_at[-1] - due
    return seconds, [
        Figure(f"{len(places):,} timeouts committed in", f"{seconds:.1f} s"),
        Figure("Processor time: web / worker / Redis", " / ".join(f"{each:.1f}" for each in used) + " s"),
        none_of("Tables that did not time out", missed),
        latencies("Live taps meanwhile", taps),
        Figure("The slowest of them", f"{1000 * max(taps):.0f} ms", "under 500 ms", max(taps) < NOT_HELD),
        Figure("Their cards and prompts had all gone within", f"{told_after:.1f} s more"),
        Figure("Chats then still waiting to hear of a timeout", f"{backlog:,}"),
        Figure(
            "Peak memory: web / worker",
            f"{web:.0f} / {worker:.0f} MB",
            f"at most {MEGABYTES} MB",
            max(web, worker) <= MEGABYTES,
        ),
        Figure(
            "Their connections to Redis",
            str(connections),
            f"at most {CONNECTIONS}",
            connections <= CONNECTIONS,
        ),
        none_of("Taps that were refused", refused),
    ]
