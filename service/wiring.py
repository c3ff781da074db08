"""The one place that decides which parts a process is made of."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace

from service.channels.browser.inbound import BrowserReceiver, NoBrowserReceiver
from service.channels.browser.sender import BrowserSender
from service.channels.receiving import Receiver
from service.channels.sending import Sender
from service.channels.sms.inbound import SmsReceiver
from service.channels.sms.sender import SmsSender
from service.channels.telegram.client import USERNAME_MEMO
from service.channels.telegram.inbound import TelegramReceiver
from service.channels.telegram.sender import TapAnswerer, TelegramSender
from service.chat.addresses import BROWSER, SMS, TELEGRAM
from service.chat.readers import Venue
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
        self.venue = Venue(
            browser_url=self.url if has_browser else None,
            browser_is_public=has_browser and settings.public_url is not None,
            sms_number=settings.twilio_from_number,
            allowed_chats=settings.allowed_chats,
            zone=settings.timezone,
        )
        self.senders: dict[str, Callable[[], Sender]] = {}
        """By lane. They are made on the loop that will use them."""
        self.receivers: list[Callable[[], Receiver]] = []
        store, intake = self.store, self.intake
        if settings.telegram_bot_token:
            self.senders[TAPS] = lambda: TapAnswerer(settings, store.memos, clock)
            self.senders[TELEGRAM] = lambda: TelegramSender(settings, store.memos, clock)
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

    @property
    def url(self) -> str:
        """Where a person finds this service."""
        host = LOOPBACK if self.host in (EVERYWHERE, "::") else self.host
        return (
            self.settings.public_url or f"http://{f'[{host}]' if ':' in host else host}:{self.settings.port}"
        )

    def current_venue(self) -> Venue:
        """The bot's name is known only once a web process has asked Telegram."""
        if self.settings.telegram_bot_token and self.venue.telegram_bot is None:
            self.venue = replace(self.venue, telegram_bot=self.store.memos.get(USERNAME_MEMO, str))
        return self.venue
