"""Counters live in the store, so that any web process can report for all the workers."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from service.store.directory import Directory

_BOUNDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, float("inf"))
_COUNTERS = {
    "inputs": "Inputs taken from an inbox. A typed command counts in its chat's and in its table's.",
    "inputs_set_aside": "Inputs that raised an error.",
    "outbox_overflows": "Messages dropped because their chat's outbox was full.",
    "sms_segments": "SMS segments sent.",
}
_BY_LANE = {"messages": "Messages sent.", "send_failures": "Sends that failed, whether retried or not."}
_HISTOGRAMS = {
    "move_latency": "From an input's arrival until its table has it committed.",
    "timer_lateness": "From a timer's due time until it is committed.",
}


class Counts(Counter[str]):
    """What a worker has counted since it last added to the store."""

    def observe(self, histogram: str, seconds: float) -> None:
        self[f"{histogram}:{bisect_left(_BOUNDS, seconds)}"] += 1
        self[f"{histogram}:micros"] += max(0, round(seconds * 1e6))


def exposition(directory: Directory, lanes: Iterable[str]) -> bytes:
    return generate_latest(_Stored(directory, list(lanes)))


class _Stored(Collector):
    def __init__(self, directory: Directory, lanes: list[str]) -> None:
        self._directory, self._lanes = directory, lanes

    def collect(self) -> Iterator[Metric]:
        counted = self._directory.counters()
        for name, meaning in _COUNTERS.items():
            yield CounterMetricFamily(f"dicecup_{name}", meaning, counted.get(name, 0))
        for name, meaning in _BY_LANE.items():
            family = CounterMetricFamily(f"dicecup_{name}", meaning, labels=["lane"])
            for lane in self._lanes:
                family.add_metric([lane], counted.get(f"{name}:{lane}", 0))
            yield family
        for name, meaning in _HISTOGRAMS.items():
            totals = accumulate(counted.get(f"{name}:{n}", 0) for n in range(len(_BOUNDS)))
            buckets = [
                (str(bound).replace("inf", "+Inf"), total)
                for bound, total in zip(_BOUNDS, totals, strict=True)
            ]
            seconds = counted.get(f"{name}:micros", 0) / 1e6
            yield HistogramMetricFamily(f"dicecup_{name}_seconds", meaning, buckets, seconds)
        backlog = GaugeMetricFamily(
            "dicecup_backlog", "Inboxes with input, or chats with messages.", labels=["queue"]
        )
        for queue, size in self._directory.backlog(self._lanes).items():
            backlog.add_metric([queue], size)
        yield backlog
