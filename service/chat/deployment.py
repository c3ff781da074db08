"""What the core knows of the host's set-up: its channels, and a few defaults."""

import hmac
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from service.chat.addresses import channel_of
from service.chat.buttons import Button
from service.chat.capabilities import Capabilities
from service.chat.text import Text
from service.chat.translator import Translator
from service.table.history import DiceSource
from service.table.model import Table

_LASTING_KEY = "dicecup address"
"""No secret, as any secret may be changed or lost. Changing this would undo every stored withdrawal."""


def hashed_address(address: str, key: str) -> str:
    """Stands for an address where the store must not hold it. Whoever has the key can test a guess."""
    return f"hash:{hmac.digest(key.encode(), address.encode(), 'sha256')[:16].hex()}"


def is_hashed(address: str) -> bool:
    return address.startswith("hash:")


class ChannelTraits:
    """The part of a channel that does no I/O."""

    prefix: ClassVar[str]
    capabilities: ClassVar[Capabilities]
    memo_names: ClassVar[tuple[str, ...]] = ()
    """Those of its sender, which go when a chat is erased."""

    def is_group(self, address: str) -> bool:
        return False

    def is_inline(self, address: str) -> bool:
        """Whether that group is one message in a chat that we are not in. It can be edited, and no more."""
        return False

    def invitation(self, tr: Translator, table: Table) -> Text:
        """How to join the table on this channel; empty if that reader's friends cannot."""
        return []

    def device_label(self, tr: Translator, address: str) -> str:
        """What its owner knows the device by."""
        return tr.words("terminal")

    def link_url(self, code: str) -> str | None:
        """Where a device on this channel can enter a link code without typing it."""
        return None

    def table_link(self, tr: Translator, table: Table, in_group: bool) -> Button | None:
        """Leads from a prompt or a group's card to the drawn table."""
        return None

    def private_chat_link(self) -> str | None:
        """Leads from a group to a private chat with us."""
        return None

    def share_link(self, tr: Translator, table: Table) -> str | None:
        """Lets its reader pick a chat, and sends an invitation to the table there."""
        return None

    def add_to_group_link(self) -> str | None:
        return None

    def inline_name(self) -> str | None:
        """What to type in any chat to open a table there."""
        return None

    def result_link(self, tr: Translator, table: Table) -> str | None:
        """The public address of a finished game's picture, for a message that can take no upload."""
        return None

    def local_url(self) -> str | None:
        """Where this channel's players find the service, if it has no public address."""
        return None

    def allows_tables_in(self, addresses: Collection[str]) -> bool:
        """A group that has moved has two addresses, and either will do."""
        return True

    def hash_key(self) -> str | None:
        """For a channel that has a private key which never changes, such as its account's id."""
        return None


@dataclass(frozen=True, slots=True)
class Deployment:
    channels: Mapping[str, ChannelTraits]
    """By prefix. Those that are switched off are here too, as their players may still be seated."""
    zone: str | None = None
    thinking_time: float = 1.0
    invite_only: bool = False
    hash_key: str = field(default="", repr=False)
    """All of the host's secrets. It changes with any of them, so no withdrawal may depend on it."""
    public_url: str | None = None
    dice: DiceSource = field(default_factory=DiceSource)

    def channel(self, address: str) -> ChannelTraits:
        return self.channels[channel_of(address)]

    def is_inline(self, group: str | None) -> bool:
        return group is not None and self.channel(group).is_inline(group)

    def device_label(self, tr: Translator, address: str) -> str:
        return self.channel(address).device_label(tr, address)

    def is_allowed_chat(self, *addresses: str) -> bool:
        """Whether the host has listed the chat. A channel that would allow any chat has no list."""
        channel = self.channel(addresses[0])
        return channel.allows_tables_in(addresses) and not channel.allows_tables_in(())

    def hashed(self, address: str) -> str:
        """What stands for the address in the store, whatever becomes of the host's tokens and passwords."""
        return hashed_address(address, self.channel(address).hash_key() or _LASTING_KEY)

    def format_2_hash(self, address: str) -> str:
        """What stood for it in format 2's mutes and traces, if no secret has changed since."""
        return hashed_address(address, self.channel(address).hash_key() or self.hash_key)
