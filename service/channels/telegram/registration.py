"""Telling Telegram where to send updates, and which commands to offer."""

import asyncio
import hashlib

from telegram import Bot
from telegram.error import BadRequest, InvalidToken, RetryAfter, TelegramError

from service.channels.telegram import HAS_INLINE_KEY, USERNAME_KEY
from service.channels.telegram.client import BAD_TOKEN, call, new_bot, seconds_asked
from service.channels.telegram.mini_app import HAS_APP_KEY
from service.channels.telegram.settings import TelegramSettings
from service.channels.telegram.updates import UPDATES_WANTED
from service.chat.translator import ENGLISH, LANGUAGES, Translator
from service.chat.views.game_list import command_menu
from service.config import SettingsError
from service.logs import redact
from service.store.channel_state import ChannelState

_REGISTERED_KEY = "telegram:registered"


class WebhookRefused(SettingsError):
    def __init__(self, refusal: BadRequest) -> None:
        super().__init__(f"PUBLIC_URL was refused by Telegram: “{refusal.message}”.")
        self.may_pass = "resolve" in refusal.message.lower()
        """A new host name takes a while to become known."""


def webhook_url(settings: TelegramSettings) -> str:
    """The address that Telegram should post to, or "" if we poll."""
    return f"{settings.public_url}/telegram" if settings.public_url else ""


async def register(
    bot: Bot, settings: TelegramSettings, channel_state: ChannelState, force: bool = False
) -> None:
    """Unless forced, does nothing that is done already: Telegram answers a repeated `setWebhook` with 429."""
    channel_state.set(HAS_APP_KEY, bool(bot.bot.has_main_web_app), kept=None)
    channel_state.set(HAS_INLINE_KEY, bool(bot.bot.supports_inline_queries), kept=None)
    channel_state.set(USERNAME_KEY, bot.username, kept=None)
    url = webhook_url(settings)
    menus = {language: _menu(Translator(language)) for language in LANGUAGES}
    digest = hashlib.sha256(
        repr((bot.id, url, settings.webhook_secret, UPDATES_WANTED, menus)).encode()
    ).hexdigest()
    registered_url = (await bot.get_webhook_info()).url
    if not force and registered_url == url and channel_state.get(_REGISTERED_KEY, str) == digest:
        return
    if url:
        try:
            await _set_webhook(bot, url, settings.webhook_secret)
        except BadRequest as refusal:
            raise WebhookRefused(refusal) from None
    elif registered_url:
        await bot.delete_webhook()
    for language, commands in menus.items():
        await call(
            bot, "setMyCommands", commands=commands, language_code=None if language == ENGLISH else language
        )
    channel_state.set(_REGISTERED_KEY, digest)


def _menu(tr: Translator) -> list[dict[str, str]]:
    return [{"command": name, "description": tr.words(text)} for name, text in command_menu().items()]


async def release(settings: TelegramSettings, channel_state: ChannelState) -> str:
    try:
        async with new_bot(settings) as bot:
            await register(bot, settings, channel_state, force=True)
    except InvalidToken:
        raise SettingsError(BAD_TOKEN) from None
    except TelegramError as error:
        raise SettingsError(f"Telegram was not set up: {redact(str(error), settings.secrets())}.") from None
    if url := webhook_url(settings):
        return f"@{bot.username} gets its updates at {url}."
    return f"@{bot.username} will be polled, as PUBLIC_URL is not set."


async def _set_webhook(bot: Bot, url: str, secret: str | None) -> None:
    try:
        await bot.set_webhook(url, secret_token=secret, allowed_updates=UPDATES_WANTED)
    except RetryAfter as busy:
        await asyncio.sleep(seconds_asked(busy))
        await bot.set_webhook(url, secret_token=secret, allowed_updates=UPDATES_WANTED)
