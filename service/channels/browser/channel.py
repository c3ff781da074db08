"""The browser as a channel."""

from service.channels.browser import BROWSER, CAPABILITIES
from service.channels.channel import Channel
from service.chat.text import Span, Text
from service.chat.translator import Translator
from service.table.model import Table


class Browser(Channel):
    prefix = BROWSER
    capabilities = CAPABILITIES

    def invitation(self, tr: Translator, table: Table) -> Text:
        # Without a public address, the link works only for a reader on this machine or its network.
        if not (self.settings.browser_on(self.host) and (self.settings.public_url or tr.can.draws_board)):
            return []
        link = f"{self.settings.url(self.host)}/?join={table.code}"
        return tr.say("Join in a browser: {link}", link=Span(link, "link", link))
