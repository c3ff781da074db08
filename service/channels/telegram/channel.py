"""Telegram as a channel."""

from collections.abc import Collection

from service.channels.channel import Channel
from service.channels.telegram import TELEGRAM
from service.channels.telegram.client import USERNAME_MEMO
from service.chat.addresses import local_id
from service.chat.capabilities import Capabilities
from service.chat.text import Span, Text
from service.chat.translator import Translator
from service.store.store import Store
from service.table.model import Table


class Telegram(Channel):
    prefix = TELEGRAM
    capabilities = Capabilities(
        buttons=True, edits=True, pop_ups=True, notifies=True, shows_local_times=True, links_commands=True
    )
    bot_name: str | None = None
    """Known only once a web process has asked Telegram."""

    def refresh(self, store: Store) -> None:
        if self.settings.telegram_bot_token and self.bot_name is None:
            self.bot_name = store.channel_state.get(USERNAME_MEMO, str)

    def invitation(self, tr: Translator, table: Table) -> Text:
        link = None if table.group else self._link(table.code)
        return tr.say("Join on Telegram: {link}", link=Span(link, "link", link)) if link else []

    def private_chat_link(self) -> str | None:
        return self._link("dice")

    def allows_tables_in(self, addresses: Collection[str]) -> bool:
        allowed = self.settings.allowed_chats
        return allowed is None or not allowed.isdisjoint(map(local_id, addresses))

    def _link(self, payload: str) -> str | None:
        return self.bot_name and f"https://t.me/{self.bot_name}?start={payload}"
