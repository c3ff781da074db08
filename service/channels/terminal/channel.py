"""The terminal as a channel."""

from service.channels.channel import Channel
from service.channels.terminal import TERMINAL
from service.chat.capabilities import Capabilities


class Terminal(Channel):
    prefix = TERMINAL
    capabilities = Capabilities(draws_board=True)
