"""What is wrong between us and the providers, for /healthz and `dicecup doctor`."""

from collections.abc import Iterable, Iterator

from service.channels.channel import Channel
from service.channels.host_tools import HostTools
from service.store.store import Store


def provider_troubles(store: Store, channels: Iterable[Channel]) -> Iterator[str]:
    """A sentence or two for each provider in trouble. They may quote it, so redact them before showing."""
    cut_off, failing = store.heartbeat.cut_off_channels(), store.outboxes.failing_lanes()
    for channel in channels:
        name, lanes = type(channel).__name__, channel.senders(store)
        # A channel with no lanes is switched off, and nothing would ever end its outage.
        if lanes and (outage := cut_off.get(channel.prefix)):
            seconds = max(0, round(store.clock() - outage.since))
            reason = outage.reason.rstrip(".")
            yield f"{name}: cut off for {seconds:,} s ({reason}). Its players' clocks stand still."
        if cause := next(filter(None, map(failing.get, lanes)), None):
            yield f"{name}: sends keep failing ({cause.rstrip('.')}). They are held and tried again."
        if lanes and isinstance(channel, HostTools):
            yield from (f"{name}: {trouble}" for trouble in channel.troubles(store))
