"""From a webhook coming in to its tap being answered, against a bot that does nothing else."""

import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from benchmarks.figures import Figure, latencies, none_of, percentile, ratio_at_most
from benchmarks.speed.live import Webhook, in_turns, live_service
from tests.support.fakes.telegram import FakeTelegram
from tests.support.machine import free_port
from tests.support.waiting import until

TAPS = 600


def measure(folder: Path, scale: float) -> list[Figure]:
    with live_service(folder, scale) as live, _bare_bot(live.telegram) as webhook:
        live.start()
        time_bare = partial(live.time_taps, webhook=webhook)
        time_bare(round(25 * scale))
        ours, bare = in_turns([live.time_taps, time_bare], round(TAPS * scale))
        refused = live.refused_moves()
    return [
        latencies("dicecup", ours),
        latencies("Bare handler", bare),
        ratio_at_most("p50, against the bare handler", percentile(ours, 0.5) / percentile(bare, 0.5), 4),
        ratio_at_most("p99, against the bare handler", percentile(ours, 0.99) / percentile(bare, 0.99), 10),
        none_of("Taps that were refused", refused),
    ]


@contextmanager
def _bare_bot(telegram: FakeTelegram) -> Iterator[Webhook]:
    port = free_port()
    command = [sys.executable, "-m", "benchmarks.speed.bare_bot", str(port), telegram.url, telegram.token]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2]) as bot, closing(Webhook(port)) as webhook:
        try:
            until(lambda: _is_listening(port))
            yield webhook
        finally:
            bot.kill()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
