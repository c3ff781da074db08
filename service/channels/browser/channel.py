"""The browser as a channel."""

import asyncio
import re
import sys
from collections.abc import Iterator
from functools import cached_property
from threading import Event

from service.channels.browser import BROWSER, CAPABILITIES, MINI_APP, PUSH
from service.channels.browser.inbound import BrowserReceiver, NoBrowserReceiver
from service.channels.browser.push_sender import PushSender
from service.channels.browser.sender import BrowserSender
from service.channels.browser.settings import BrowserSettings
from service.channels.browser.sharing import local_only_warning, qr_in_text
from service.channels.channel import Senders
from service.channels.host_tools import Finding, HostTools, Identity, IdForm
from service.channels.mini_app import OffersMiniApp
from service.channels.receiving import Receiver
from service.chat.addresses import address
from service.chat.text import Span, Text, lines
from service.chat.translator import Translator, later
from service.config.values import is_local_url
from service.intake import Intake
from service.store.store import Store
from service.table.model import Table


class Browser(HostTools, OffersMiniApp):
    prefix = BROWSER
    capabilities = CAPABILITIES
    id_form = IdForm("a browser's id", "from `dicecup tables --ids`", "web|browser", is_listed=True)
    settings: BrowserSettings

    @cached_property
    def _is_on(self) -> bool:
        return self.settings.browser_on(self.host)

    def receiver(self, store: Store, intake: Intake, stopping: Event) -> Receiver:
        if not self._is_on:
            return NoBrowserReceiver()
        return BrowserReceiver(self.settings, self.host, store, intake, stopping, self.all_channels)

    def senders(self, store: Store) -> Senders:
        # Even with the page off: a seat taken while it was on must get its notices, or its clock stands.
        return {
            BROWSER: lambda: BrowserSender(store),
            PUSH: lambda: PushSender(self.settings, store),
        }

    def app_url(self) -> str | None:
        public = self.settings.public_url or ""
        is_public = public.startswith("https:") and not is_local_url(public)
        return public + MINI_APP if is_public and self._is_on else None

    def invitation(self, tr: Translator, table: Table) -> Text:
        # Without a public address, the link works only for a reader on this machine or its network.
        is_shared = self.settings.public_url or self.settings.lan_urls
        if not (self._is_on and (is_shared or tr.can.draws_board)):
            return []
        link = f"{self.settings.url(self.host)}/?join={table.code}"
        # The page's own lobby has room for more words than a chat's.
        template = later("Join in a browser: {link}") if tr.can.draws_board else later("Browser: {link}")
        text = tr.say(template, link=Span(link, "link", link))
        warning = local_only_warning(tr, link)
        return lines(text, [warning]) if warning else text

    def device_label(self, tr: Translator, address: str) -> str:
        return tr.words("browser")

    def link_url(self, code: str) -> str | None:
        return f"{self.settings.url(self.host)}/?link={code}" if self._is_on else None

    def local_url(self) -> str:
        return self.settings.url(self.host)

    def identify(self, text: str) -> Identity | None:
        """The id is a hash of the browser's cookie, so it signs nobody in."""
        if not re.fullmatch(r"[0-9a-f]{32}", text.lower()):
            return None
        browser = address(BROWSER, text.lower())
        return Identity(browser, browser, f"Browser {text.lower()}")

    def check_address(self, public_url: str) -> Iterator[Finding]:
        from service.channels.browser.doctor import stream_finding  # aiohttp is slow to load.

        if self._is_on:
            yield asyncio.run(stream_finding(public_url))
        else:
            yield Finding("ok", "stream", "Browser play is off. DICECUP_BROWSER=on turns it on.")

    def greeting(self, store: Store) -> Iterator[str]:
        if not self._is_on:
            return
        url, on_lan = self.settings.url(self.host), self.settings.lan_urls
        yield f"\nTo play, open {url} in a browser."
        if on_lan:
            yield f"Anyone on this network can play at {on_lan[0]}"
            # A terminal that cannot show the code's blocks would end the process with an error.
            if (sys.stdout.encoding or "").lower().startswith("utf"):
                yield qr_in_text(on_lan[0])
            if on_lan[1:]:
                yield f"If that does not open, set HOST to the number in one of these: {' '.join(on_lan[1:])}"
        elif is_local_url(url):
            yield "That works only on this machine. For phones on this network: dicecup serve --lan"
