"""From a webhook coming in to its tap being answered, against a bot that does nothing else."""

import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from benchmarks.figures import Figure, latencies, none_of, percentile, ratio_at_most
from benchmarks.speed.live import Webhook, in_turns, live_service
from benchmarks.speed.polled import module_running
from tests.support.fakes.telegram import FakeTelegram
from tests.support.machine import free_port
from tests.support.waiting import until

TAPS = 300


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
        ratio_at_most("p50, against the bare handler", percentile(ours, 0.5) / percentile(bare, 0.5), 2),
        ratio_at_most("p99, against the bare handler", percentile(ours, 0.99) / percentile(bare, 0.99), 3),
        none_of("Taps that were refused", refused),
    ]


@contextmanager
def _bare_bot(telegram: FakeTelegram) -> Iterator[Webhook]:
    port = free_port()
    with module_running("bare_bot", telegram.url, telegram.token, port), closing(Webhook(port)) as webhook:
        until(lambda: _is_listening(port))
        yield webhook


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
