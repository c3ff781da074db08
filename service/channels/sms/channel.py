"""SMS as a channel."""

from service.channels.channel import Channel
from service.channels.sms import SMS
from service.chat.capabilities import Capabilities
from service.chat.text import Span, Text
from service.chat.translator import Translator
from service.table.model import Table


class Sms(Channel):
    prefix = SMS
    capabilities = Capabilities(metered=True, notifies=True)

    def invitation(self, tr: Translator, table: Table) -> Text:
        if not (number := self.settings.twilio_from_number):
            return []
        words = Span(f"JOIN {table.code}", "code")
        return tr.say("Join by SMS: text {words} and your name to {number}", words=words, number=number)
