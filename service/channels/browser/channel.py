"""The browser as a channel."""

from collections.abc import Iterator
from threading import Event

from service.channels.browser import BROWSER, CAPABILITIES
from service.channels.browser.inbound import BrowserReceiver, NoBrowserReceiver
from service.channels.browser.sender import BrowserSender
from service.channels.browser.settings import BrowserSettings
from service.channels.channel import Channel, Senders
from service.channels.receiving import Receiver
from service.chat.text import Span, Text
from service.chat.translator import Translator
from service.intake import Intake
from service.store.store import Store
from service.table.model import Table


class Browser(Channel):
    prefix = BROWSER
    capabilities = CAPABILITIES
    settings: BrowserSettings

    def receiver(self, store: Store, intake: Intake, stopping: Event) -> Receiver:
        if not self.settings.browser_on(self.host):
            return NoBrowserReceiver()
        return BrowserReceiver(self.settings, self.host, store, intake, stopping)

    def senders(self, store: Store) -> Senders:
        # Even with the page off: a seat taken while it was on must get its notices, or its clock stands.
        return {BROWSER: lambda: BrowserSender(store.feeds)}

    def invitation(self, tr: Translator, table: Table) -> Text:
        # Without a public address, the link works only for a reader on this machine or its network.
        if not (self.settings.browser_on(self.host) and (self.settings.public_url or tr.can.draws_board)):
            return []
        link = f"{self.settings.url(self.host)}/?join={table.code}"
        return tr.say("Join in a browser: {link}", link=Span(link, "link", link))

    def device_label(self, tr: Translator, address: str) -> str:
        return tr.words("browser")

    def link_url(self, code: str) -> str | None:
        return f"{self.settings.url(self.host)}/?link={code}" if self.settings.browser_on(self.host) else None

    def local_url(self) -> str:
        return self.settings.url(self.host)

    def greeting(self, store: Store) -> Iterator[str]:
        if self.settings.browser_on(self.host):
            yield f"\nTo play, open {self.settings.url(self.host)} in a browser."
