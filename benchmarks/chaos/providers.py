"""What goes wrong at Telegram and Twilio: a failed call now and then, and outages."""

import socket
import time
from collections import Counter, defaultdict
from random import Random

from benchmarks.chaos.evidence import Outage
from tests.support.fakes.base import FakeServer, Hang
from tests.support.fakes.telegram import FakeTelegram

LONG_HANG = 12.0
"""Longer than a lease lasts."""

_SENDS = ("sendMessage", "sendPhoto", "editMessageText", "deleteMessage", "answerCallbackQuery", "Messages")


class FlakyProvider:
    def __init__(self, name: str, fake: FakeServer, chance: Random, long_hangs: bool) -> None:
        self.name, self._fake, self._chance, self._long_hangs = name, fake, chance, long_hangs
        self.counts: Counter[str] = Counter()
        self.hangs: dict[int | str, list[tuple[float, float]]] = defaultdict(list)
        self.outages: list[Outage] = []
        """Those in which its players moves did not reach the service."""
        self._trouble, self._trouble_ends, self._poll_failed_at = None, 0.0, None
        self.is_flaky, self.listed_at = True, 0.0
        """The second is when the service last got Twilio's list of texts."""
        fake.fault = self._fault

    def suffer(self, trouble: str, seconds: float) -> None:
        """It "hangs", "fails" or "cannot reach us" for that long."""
        start, fake = time.time(), self._fake
        if trouble == "cannot reach us":
            # A port of our own that nobody listens on.
            with socket.socket() as deaf:
                deaf.bind(("127.0.0.1", 0))
                base, fake.webhook_base = fake.webhook_base, f"http://127.0.0.1:{deaf.getsockname()[1]}"
                cause, end = "webhook" if isinstance(fake, FakeTelegram) else "Twilio", start + seconds
                while (now := time.time()) < end:
                    # It begins with the first update that has to wait.
                    start = now if cause == "webhook" and not fake.pending else start
                    time.sleep(0.05)
                self.outages.append(Outage(cause, start + 0.05, end))
                fake.webhook_base = base
            return
        self._trouble, self._trouble_ends, self._poll_failed_at = trouble, start + seconds, None
        time.sleep(seconds)
        # The poll that was open when it began still brings one answer.
        if self._poll_failed_at:
            self.outages.append(Outage("polling", self._poll_failed_at, self._trouble_ends))

    def _fault(self, method: str, params: dict) -> int | Hang | None:
        now, luck = time.time(), self._chance.random()
        if now < self._trouble_ends:
            if method == "getUpdates":
                self._poll_failed_at = self._poll_failed_at or now
            return Hang(self._trouble_ends - now) if self._trouble == "hangs" else 500
        if method == "List" and "To" in params:
            self.listed_at = now
        if not self.is_flaky or method not in _SENDS or luck >= 0.025:
            return None
        if luck < 0.02:
            status = 429 if luck < 0.01 else 500
            self.counts[f"{self.name}: {status}s"] += 1
            return status
        seconds = LONG_HANG if self._long_hangs and luck < 0.0202 else self._chance.uniform(0.2, 1.5)
        self.counts[f"{self.name}: {'long' if seconds == LONG_HANG else 'short'} hangs"] += 1
        self.hangs[params.get("chat_id") or params.get("To")].append((now, now + seconds))
        return Hang(seconds, applied=self._chance.random() < 0.5)


class Repeater:
    """Has Telegram deliver about one update in ten again: either the latest, or any from before."""

    def __init__(self, telegram: FakeTelegram, chance: Random) -> None:
        self._telegram, self._chance, self._considered = telegram, chance, 0

    def step(self) -> None:
        updates = self._telegram.updates
        for number in range(self._considered, len(updates)):
            self._considered = number + 1
            if self._chance.random() < 0.1:
                self._telegram.redeliver(
                    updates[self._chance.choice((number, self._chance.randint(0, number)))]
                )
