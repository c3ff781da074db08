"""SMS as a channel. Twilio's client is slow to load, so it is imported only when it is used."""

from collections.abc import Iterator
from threading import Event

from service.channels.channel import Senders
from service.channels.host_tools import Finding, HostTools, Identity, IdForm
from service.channels.receiving import Receiver
from service.channels.sms import SMS
from service.channels.sms.settings import SmsSettings
from service.channels.sms.troubles import troubles
from service.chat.addresses import address
from service.chat.capabilities import Capabilities
from service.chat.text import Span, Text
from service.chat.translator import Translator
from service.intake import Intake
from service.store.store import Store
from service.table.model import Table


class Sms(HostTools):
    prefix = SMS
    capabilities = Capabilities(metered=True, notifies=True)
    id_form = IdForm("a phone number", "with its country code such as +12025550123", "sms|tel|phone")
    settings: SmsSettings

    def receiver(self, store: Store, intake: Intake, stopping: Event) -> Receiver | None:
        if not self.settings.sms_on:
            return None
        from service.channels.sms.inbound import SmsReceiver

        return SmsReceiver(self.settings, store, intake)

    def senders(self, store: Store) -> Senders:
        if not self.settings.sms_on:
            return {}
        from service.channels.sms.sender import SmsSender

        return {SMS: lambda: SmsSender(self.settings, store)}

    def invitation(self, tr: Translator, table: Table) -> Text:
        if not (number := self.settings.twilio_from_number):
            return []
        words = Span(f"JOIN {table.code}", "code")
        return tr.say("Text {words} to {number}", words=words, number=number)

    def device_label(self, tr: Translator, address: str) -> str:
        return tr.words("phone number ending in {digits}", digits=address[-2:])

    def hash_key(self) -> str:
        return self.settings.sms_hash_key

    def greeting(self, store: Store) -> Iterator[str]:
        if self.settings.sms_on:
            yield f"SMS: Twilio must post incoming texts to {self.settings.public_url}/sms"

    def troubles(self, store: Store) -> Iterator[str]:
        return troubles(store)

    def check_settings(self) -> Iterator[Finding]:
        if self.settings.sms_on:
            url = f"{self.settings.public_url}/sms"
            yield Finding(
                "ok", "sms", f"On. Not checked: the credentials, and that Twilio posts texts to {url}"
            )
            if not self.settings.invite_only:
                risk = f"up to {self.settings.sms_daily_cap} segments a day at your cost"
                advice = "Set DICECUP_ALLOWED_CHATS and DICECUP_INVITE_ONLY=on."
                yield Finding(
                    "warn", "sms", f"Any stranger may open tables and play by text, {risk}. {advice}"
                )

    def identify(self, text: str) -> Identity | None:
        from service.channels.sms.numbers import dialled

        number = dialled(text, self.settings.twilio_from_number)
        return (
            Identity(address(SMS, number), number, f"The number ending in {number[-4:]}") if number else None
        )
