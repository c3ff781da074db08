"""What the core knows of the host's set-up: its channels, and a few defaults."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import ClassVar

from service.chat.addresses import channel_of
from service.chat.capabilities import Capabilities
from service.chat.text import Text
from service.chat.translator import Translator
from service.table.model import Table


class ChannelTraits:
    """The part of a channel that does no I/O."""

    prefix: ClassVar[str]
    capabilities: ClassVar[Capabilities]

    def invitation(self, tr: Translator, table: Table) -> Text:
        """How to join the table on this channel; empty if that reader's friends cannot."""
        return []

    def private_chat_link(self) -> str | None:
        """Leads from a group to a private chat with us."""
        return None

    def allows_tables_in(self, addresses: Collection[str]) -> bool:
        """A group that has moved has two addresses, and either will do."""
        return True


@dataclass(frozen=True, slots=True)
class Deployment:
    channels: Mapping[str, ChannelTraits]
    """By prefix. Those that are switched off are here too, as their players may still be seated."""
    zone: str | None = None
    thinking_time: float = 1.0

    def channel(self, address: str) -> ChannelTraits:
        return self.channels[channel_of(address)]
