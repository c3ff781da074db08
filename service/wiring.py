"""The one place that decides which parts a process is made of."""

import threading
import time
from collections.abc import Callable

from service.app.withdrawals import muted_in_format_2
from service.channels.channel import deployment_of
from service.channels.eraser import Eraser
from service.channels.receiving import Receiver
from service.channels.registry import Settings, channels_for
from service.chat.messages import ERASURES
from service.intake import Intake
from service.queues import Queues
from service.store import keys
from service.store.backend import Backend
from service.store.store import Store

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"


class Service:
    def __init__(
        self,
        settings: Settings,
        backend: Backend,
        default_host: str = LOOPBACK,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.settings, self.host = settings, settings.host or default_host
        self.store = Store(backend, clock, is_serving=True)
        self.queues = Queues(self.store.redis)
        self.intake = Intake(self.store, self.queues, settings.rate_limits)
        self.stopping = threading.Event()
        """Set once the web server wants its responses to end."""
        self.channels = channels_for(settings, self.host)
        self.deployment = deployment_of(settings, self.channels.values())
        self.senders = {
            lane: make
            for channel in self.channels.values()
            for lane, make in channel.senders(self.store).items()
        }
        memo_names = [name for channel in self.channels.values() for name in channel.memo_names]
        self.senders[ERASURES] = lambda: Eraser(self.store, memo_names)

    def upgrade_store(self) -> None:
        """Bring the store to this release's format. Raises `NewerFormat` if it is past that."""
        if self.store.redis.get(keys.FORMAT) == b"2":
            for known_as in muted_in_format_2(self.store.directory.players(), self.deployment):
                self.intake.apply_withdrawal(known_as)
        self.store.upgrades.mark_format()

    def receivers(self) -> list[Receiver]:
        made = (
            channel.receiver(self.store, self.intake, self.stopping) for channel in self.channels.values()
        )
        return list(filter(None, made))

    def refresh_channels(self) -> None:
        """Have each channel read what other processes have learnt, such as the bot's name."""
        for channel in self.channels.values():
            channel.refresh(self.store)
