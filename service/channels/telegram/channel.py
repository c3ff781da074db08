"""Telegram as a channel. Its client is slow to load, so it is imported only when it is used."""

import asyncio
import math
import re
from collections.abc import Collection, Iterator
from functools import cached_property
from threading import Event
from urllib.parse import quote, urlencode

from service.channels.channel import Senders, deployment_of, having
from service.channels.host_tools import Finding, HostTools, Identity, IdForm
from service.channels.mini_app import Launch, OffersMiniApp, ShowsMiniApp
from service.channels.receiving import Receiver
from service.channels.telegram import (
    HAS_INLINE_KEY,
    INLINE,
    MEMO_NAMES,
    TELEGRAM,
    USERNAME_KEY,
    is_group,
    mini_app,
)
from service.channels.telegram.inline import signing
from service.channels.telegram.settings import TelegramSettings
from service.chat.addresses import address, local_id
from service.chat.buttons import Button
from service.chat.capabilities import Capabilities
from service.chat.commands import ADDED_TO_GROUP
from service.chat.text import Span, Text
from service.chat.translator import Translator
from service.config.values import is_local_url
from service.games import game_of
from service.intake import Intake
from service.store.outboxes import TAPS
from service.store.store import Store
from service.table.model import Table

_REFRESH_EVERY = 60


class Telegram(HostTools, ShowsMiniApp):
    prefix = TELEGRAM
    capabilities = Capabilities(
        buttons=True,
        edits=True,
        pop_ups=True,
        notifies=True,
        shows_local_times=True,
        links_commands=True,
        sends_files=True,
        shows_pictures=True,
    )
    memo_names = MEMO_NAMES
    id_form = IdForm(
        "a Telegram id", "such as 123456789", r"tg://user\?id=|telegram(?: id)?|tg|id", is_listed=True
    )
    settings: TelegramSettings
    bot_name: str | None = None
    """Known only once a web process has asked Telegram."""
    _has_app = _has_inline = False
    _refreshed_at = -math.inf

    def is_group(self, address: str) -> bool:
        return is_group(address)

    def is_inline(self, address: str) -> bool:
        return address.startswith(INLINE)

    def receiver(self, store: Store, intake: Intake, stopping: Event) -> Receiver | None:
        if not self.settings.telegram_bot_token:
            return None
        from service.channels.telegram.inbound import TelegramReceiver

        deployment = deployment_of(self.settings, self.all_channels)
        return TelegramReceiver(self.settings, store, intake, deployment)

    def senders(self, store: Store) -> Senders:
        if not self.settings.telegram_bot_token:
            return {}
        from service.channels.telegram.sender import TapAnswerer, TelegramSender

        parts = self.settings, store.channel_state, store.clock
        return {TAPS: lambda: TapAnswerer(*parts), TELEGRAM: lambda: TelegramSender(*parts)}

    def refresh(self, store: Store) -> None:
        is_fresh = self.bot_name and abs(store.clock() - self._refreshed_at) < _REFRESH_EVERY
        if self.settings.telegram_bot_token and not is_fresh:
            self.bot_name = store.channel_state.get(USERNAME_KEY, str) or self.bot_name
            self._has_app = bool(self._page and store.channel_state.get(mini_app.HAS_APP_KEY, bool))
            self._has_inline = bool(store.channel_state.get(HAS_INLINE_KEY, bool))
            self._refreshed_at = store.clock()

    def table_link(self, tr: Translator, table: Table, in_group: bool) -> Button | None:
        page = self._page
        if not page or (in_group and not self._has_app):
            return None
        label = tr.words("Open the table")
        if in_group:  # There Telegram refuses a whole message for a button that opens the app itself.
            return Button(label, url=f"https://t.me/{self.bot_name}?startapp={table.code}")
        return Button(label, url=f"{page}?table={table.code}&lang={tr.language}", opens_app=True)

    def app_frames(self) -> list[str]:
        return [*mini_app.WEB_CLIENTS] if self.settings.telegram_bot_token else []

    def verify_launch(self, data: str) -> Launch | None:
        token = self.settings.telegram_bot_token
        return mini_app.verify(data, token) if token else None

    def invitation(self, tr: Translator, table: Table) -> Text:
        link = None if table.group else self._link(table.code)
        return tr.say("Join on Telegram: {link}", link=Span(link, "link", link)) if link else []

    def device_label(self, tr: Translator, address: str) -> str:
        return "Telegram"

    def private_chat_link(self) -> str | None:
        return self._link("dice")

    def share_link(self, tr: Translator, table: Table) -> str | None:
        link, text = (
            self._link(table.code),
            tr.words("Come and play {game}", game=tr.words(game_of(table).title)),
        )
        return link and f"https://t.me/share/url?{urlencode({'url': link, 'text': text}, quote_via=quote)}"

    def add_to_group_link(self) -> str | None:
        return self.bot_name and f"https://t.me/{self.bot_name}?startgroup={ADDED_TO_GROUP}"

    def inline_name(self) -> str | None:
        return f"@{self.bot_name}" if self.bot_name and self._has_inline else None

    def result_link(self, tr: Translator, table: Table) -> str | None:
        url, secret = self.settings.public_url, self.settings.webhook_secret
        if not (url and secret) or is_local_url(url):
            return None
        return f"{url}{signing.RESULTS}/{signing.picture_name(secret, table.code, table.stamp, tr.language)}"

    def allows_tables_in(self, addresses: Collection[str]) -> bool:
        allowed = self.settings.allowed_chats
        return allowed is None or not allowed.isdisjoint(map(local_id, addresses))

    def greeting(self, store: Store) -> Iterator[str]:
        if bot := store.channel_state.get(USERNAME_KEY, str):
            yield f"Telegram: add @{bot} to a group, and send /mia@{bot} there."
        if not self.settings.telegram_bot_token:
            advice = "Send /newbot to @BotFather, and put TELEGRAM_BOT_TOKEN=<the token> in .env."
            yield f"Telegram is off. {advice}"
            yield "`dicecup play` works now, in a terminal."

    def release(self, store: Store) -> Iterator[str]:
        if self.settings.telegram_bot_token:
            from service.channels.telegram.registration import release

            yield asyncio.run(release(self.settings, store.channel_state))

    def check_provider(self) -> Iterator[Finding]:
        from service.channels.telegram.doctor import findings

        return findings(self.settings, self._page)

    def identify(self, text: str) -> Identity | None:
        if text.startswith("@"):
            raise ValueError("Give an id, not a user name. `dicecup tables --ids` shows players' ids.")
        if re.fullmatch(r"-[0-9]+", text):
            raise ValueError("That is a group's id. To keep groups out, set DICECUP_ALLOWED_CHATS.")
        user = address(TELEGRAM, text)
        return (
            Identity(user, user, f"Telegram user {text}") if re.fullmatch(r"[1-9][0-9]{0,18}", text) else None
        )

    @cached_property
    def _page(self) -> str | None:
        return next(filter(None, (each.app_url() for each in having(OffersMiniApp, self.all_channels))), None)

    def _link(self, payload: str) -> str | None:
        return self.bot_name and f"https://t.me/{self.bot_name}?start={payload}"
