"""Every channel there is. A new one goes into `CHANNELS`, and its settings, if any, into `Settings`."""

from typing import Self

from pydantic import model_validator

from service.channels.browser.channel import Browser
from service.channels.browser.settings import BrowserSettings
from service.channels.channel import Channel
from service.channels.sms.channel import Sms
from service.channels.sms.settings import SmsSettings
from service.channels.telegram.channel import Telegram
from service.channels.telegram.settings import TelegramSettings
from service.channels.terminal.channel import Terminal

CHANNELS: tuple[type[Channel], ...] = (Telegram, Sms, Browser, Terminal)
"""In the order in which a lobby lists their invitations."""


class Settings(TelegramSettings, SmsSettings, BrowserSettings):
    """The core's and every channel's."""

    @model_validator(mode="after")
    def _someone_can_invite(self) -> Self:
        if self.invite_only and not self.allowed_chats:
            raise ValueError("DICECUP_INVITE_ONLY needs DICECUP_ALLOWED_CHATS, or nobody could open a table")
        return self


load_settings = Settings.load


def channels_for(settings: Settings, host: str = "127.0.0.1") -> dict[str, Channel]:
    channels = [channel(settings, host) for channel in CHANNELS]
    for channel in channels:
        channel.all_channels = channels
    return {channel.prefix: channel for channel in channels}
