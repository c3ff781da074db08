"""Every channel there is."""

from service.channels.browser.channel import Browser
from service.channels.channel import Channel
from service.channels.sms.channel import Sms
from service.channels.telegram.channel import Telegram
from service.channels.terminal.channel import Terminal
from service.config import Settings, load_settings

__all__ = ["CHANNELS", "Settings", "channels_for", "load_settings"]

CHANNELS: tuple[type[Channel], ...] = (Telegram, Sms, Browser, Terminal)
"""In the order in which a lobby lists their invitations."""


def channels_for(settings: Settings, host: str) -> dict[str, Channel]:
    return {channel.prefix: channel(settings, host) for channel in CHANNELS}
