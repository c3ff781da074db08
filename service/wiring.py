"""The one place that decides which parts a process is made of."""

import threading
import time
from collections.abc import Callable

from service.channels.browser import BROWSER
from service.channels.browser.inbound import BrowserReceiver, NoBrowserReceiver
from service.channels.browser.sender import BrowserSender
from service.channels.receiving import Receiver
from service.channels.registry import channels_for
from service.channels.sending import Sender
from service.channels.sms import SMS
from service.channels.sms.inbound import SmsReceiver
from service.channels.sms.sender import SmsSender
from service.channels.telegram import TELEGRAM
from service.channels.telegram.inbound import TelegramReceiver
from service.channels.telegram.sender import TapAnswerer, TelegramSender
from service.chat.deployment import Deployment
from service.config import Settings
from service.intake import Intake
from service.queues import Queues
from service.store.backend import Backend
from service.store.outboxes import TAPS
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
        self.store = Store(backend, clock)
        self.queues = Queues(self.store.redis)
        self.intake = Intake(self.store, self.queues, settings.rate_limits)
        self.stopping = threading.Event()
        """Set once the web server wants its responses to end."""
        has_browser = settings.browser_on(self.host)
        self.channels = channels_for(settings, self.host)
        self.deployment = Deployment(self.channels, settings.timezone)
        self.senders: dict[str, Callable[[], Sender]] = {}
        """By lane. They are made on the loop that will use them."""
        self.receivers: list[Callable[[], Receiver]] = []
        store, intake = self.store, self.intake
        if settings.telegram_bot_token:
            self.senders[TAPS] = lambda: TapAnswerer(settings, store.channel_state, clock)
            self.senders[TELEGRAM] = lambda: TelegramSender(settings, store.channel_state, clock)
            self.receivers.append(lambda: TelegramReceiver(settings, store, intake))
        if settings.sms_on:
            self.senders[SMS] = lambda: SmsSender(settings, store)
            self.receivers.append(lambda: SmsReceiver(settings, intake))
        # Even with the page off: a seat taken while it was on must get its notices, or its clock stands.
        self.senders[BROWSER] = lambda: BrowserSender(store.feeds)
        if has_browser:
            self.receivers.append(lambda: BrowserReceiver(settings, self.host, store, intake, self.stopping))
        else:
            self.receivers.append(NoBrowserReceiver)

    def current_deployment(self) -> Deployment:
        for channel in self.channels.values():
            channel.refresh(self.store)
        return self.deployment
