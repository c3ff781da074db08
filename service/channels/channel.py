"""What every channel's folder exports."""

from service.chat.deployment import ChannelTraits
from service.config import Settings
from service.store.store import Store


class Channel(ChannelTraits):
    def __init__(self, settings: Settings, host: str) -> None:
        self.settings, self.host = settings, host

    def refresh(self, store: Store) -> None:
        """Read what another process has found out. Called before each batch of input."""
