"""What every channel's folder exports. A channel overrides only what it has.

The optional roles are in host_tools.py and mini_app.py.
"""

from collections.abc import Callable, Iterable, Sequence
from threading import Event
from typing import TypeVar

from service.channels.receiving import Receiver
from service.channels.sending import Sender
from service.chat.deployment import ChannelTraits, Deployment
from service.config import Settings
from service.intake import Intake
from service.store.store import Store

Senders = dict[str, Callable[[], Sender]]
"""What makes each lane's sender. It is called on the event loop that will use the sender."""


class Channel(ChannelTraits):
    all_channels: Sequence["Channel"] = ()
    """Set by the registry, so that one channel can show another's page without naming it."""

    def __init__(self, settings: Settings, host: str) -> None:
        self.settings, self.host = settings, host

    def receiver(self, store: Store, intake: Intake, stopping: Event) -> Receiver | None:
        """What takes this channel's input, if it is on. `stopping` is set once responses should end."""
        return None

    def senders(self, store: Store) -> Senders:
        return {}

    def refresh(self, store: Store) -> None:
        """Read what another process has found out. Called before each batch of input."""


def deployment_of(settings: Settings, channels: Iterable[Channel]) -> Deployment:
    """What the core knows of this set-up. Every process makes the same, so their hashes agree."""
    return Deployment(
        {channel.prefix: channel for channel in channels},
        settings.timezone,
        invite_only=settings.invite_only,
        hash_key=" ".join(settings.secrets()),
        public_url=settings.public_url,
    )


_Role = TypeVar("_Role", bound=Channel)


def having(role: type[_Role], channels: Iterable[Channel]) -> list[_Role]:
    """Those of the channels that have an optional role, such as `HostTools`."""
    return [channel for channel in channels if isinstance(channel, role)]
