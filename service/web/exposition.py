"""The metrics in Prometheus's format."""

from collections.abc import Iterable, Iterator
from itertools import accumulate

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.responses import Response

from service.metrics import BOUNDS
from service.store.usage import Usage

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


def exposition(usage: Usage, lanes: Iterable[str]) -> Response:
    return Response(generate_latest(_Stored(usage, list(lanes))), media_type=CONTENT_TYPE_LATEST)


class _Stored(Collector):
    def __init__(self, usage: Usage, lanes: list[str]) -> None:
        self._usage, self._lanes = usage, lanes

    def collect(self) -> Iterator[Metric]:
        counted = self._usage.counters()
        for name, meaning in _COUNTERS.items():
            yield CounterMetricFamily(f"dicecup_{name}", meaning, counted.get(name, 0))
        for name, meaning in _BY_LANE.items():
            family = CounterMetricFamily(f"dicecup_{name}", meaning, labels=["lane"])
            for lane in self._lanes:
                family.add_metric([lane], counted.get(f"{name}:{lane}", 0))
            yield family
        for name, meaning in _HISTOGRAMS.items():
            totals = accumulate(counted.get(f"{name}:{n}", 0) for n in range(len(BOUNDS)))
            buckets = [
                (str(bound).replace("inf", "+Inf"), total)
                for bound, total in zip(BOUNDS, totals, strict=True)
            ]
            seconds = counted.get(f"{name}:micros", 0) / 1e6
            yield HistogramMetricFamily(f"dicecup_{name}_seconds", meaning, buckets, seconds)
        backlog = GaugeMetricFamily(
            "dicecup_backlog", "Inboxes with input, or chats with messages.", labels=["queue"]
        )
        for queue, size in self._usage.backlog(self._lanes).items():
            backlog.add_metric([queue], size)
        yield backlog
