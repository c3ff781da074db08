"""What every channel's folder exports. A channel overrides only what it has."""

from collections.abc import Callable, Iterable, Sequence
from threading import Event
from typing import ClassVar, Literal, NamedTuple

from service.channels.receiving import Receiver
from service.channels.sending import Sender
from service.chat.deployment import ChannelTraits
from service.config import Settings
from service.intake import Intake
from service.store.store import Store

Senders = dict[str, Callable[[], Sender]]
"""By lane. Each is made on the loop that will use it."""


class Finding(NamedTuple):
    level: Literal["ok", "warn", "FAIL"]
    part: str
    text: str


class IdForm(NamedTuple):
    """How a host names one of a channel's players."""

    kind: str
    example: str
    label: str
    """A pattern for what may come first, to say that this channel is meant."""
    is_listed: bool = False
    """`dicecup tables --ids` may show it."""


class Identity(NamedTuple):
    address: str
    unambiguous: str
    description: str


class Launch(NamedTuple):
    """Who has opened the page inside a channel, on that channel's word."""

    address: str
    name: str
    language: str | None
    signed_at: float


class Channel(ChannelTraits):
    id_form: ClassVar[IdForm | None] = None
    all_channels: Sequence["Channel"] = ()
    """Set by the registry, so that one channel can show another's page without naming it."""

    def __init__(self, settings: Settings, host: str) -> None:
        self.settings, self.host = settings, host

    def receiver(self, store: Store, intake: Intake, stopping: Event) -> Receiver | None:
        """`stopping` is set once the web server wants its responses to end."""
        return None

    def senders(self, store: Store) -> Senders:
        return {}

    def app_url(self) -> str | None:
        """A public page that other channels may show inside themselves."""
        return None

    def app_frames(self) -> Iterable[str]:
        """The origins of this channel's web clients, which show such a page in a frame."""
        return ()

    def verify_launch(self, data: str) -> Launch | None:
        """None unless this channel has signed what it is said to have handed to that page."""
        return None

    def refresh(self, store: Store) -> None:
        """Read what another process has found out. Called before each batch of input."""

    def greeting(self, store: Store) -> Iterable[str]:
        """Lines for `dicecup serve` to print."""
        return ()

    def release(self, store: Store) -> Iterable[str]:
        """Set the provider up for `dicecup release`, and say what was done. Raises `SettingsError`."""
        return ()

    def check_settings(self) -> Iterable[Finding]:
        """`dicecup doctor` prints these first, and those of `check_provider` last."""
        return ()

    def check_provider(self) -> Iterable[Finding]:
        return ()

    def identify(self, text: str) -> Identity | None:
        """Whom a host means, as in `dicecup block`. Raises `ValueError` with advice on a known mistake."""
        return None
