"""The outages that a worker knows of. It reads each from the store once, however many are kept."""

import math
from collections.abc import Sequence

from service.table.ruling import Outages

OUTAGE_GAP = 5.0
"""Heartbeats come every second; a longer silence than this is an outage."""


class KnownOutages:
    """A copy of the two stored lists, the service's and the channels'. It is never changed."""

    def __init__(self, lists: Sequence[list[bytes]] = ([], []), version: str = "unread") -> None:
        self._lists, self.version = lists, version
        by_prefix: dict[str, list[tuple[float, float]]] = {"": []}
        for entries in lists:
            for start, end, *prefix in (entry.decode().split() for entry in entries):
                by_prefix.setdefault("".join(prefix), []).append((float(start), float(end)))
        # They are stored in order, unless the host's clock has stepped back.
        self._ended = {prefix: sorted(outages) for prefix, outages in by_prefix.items()}

    def last_entries(self) -> list[str]:
        return [entries[-1].decode() if entries else "" for entries in self._lists]

    def updated(self, news: Sequence[tuple[int, list[bytes]]], version: bytes) -> "KnownOutages":
        """A copy brought up to date. `news` has each list's length, and its entries after the last known."""
        pairs = zip(self._lists, news, strict=True)
        lists = [(entries + added)[-length:] if length else [] for entries, (length, added) in pairs]
        return KnownOutages(lists, version.decode())

    def with_open_ones(self, now: float, up_until: bytes, cut_off: list[bytes]) -> dict[str, Outages]:
        """All outages by prefix, with those not over. `cut_off` is that hash's fields and values in turn."""
        starts = {
            prefix.decode(): float(value.split()[0])
            for prefix, value in zip(cut_off[::2], cut_off[1::2], strict=True)
        }
        if up_until and now - float(up_until) > OUTAGE_GAP:
            starts[""] = float(up_until)
        not_over = {
            prefix: [*self._ended.get(prefix, ()), (start, math.inf)] for prefix, start in starts.items()
        }
        return {**self._ended, **not_over}
