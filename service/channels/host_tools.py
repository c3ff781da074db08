"""What a channel may add to the host's commands: `serve`, `release`, `doctor` and `block`."""

from collections.abc import Iterable
from typing import ClassVar, Literal, NamedTuple

from service.channels.channel import Channel
from service.store.store import Store


class Finding(NamedTuple):
    level: Literal["ok", "warn", "FAIL"]
    part: str
    text: str


class IdForm(NamedTuple):
    """How a host names one of a channel's players."""

    kind: str
    example: str
    label: str
    """A pattern for a word that may come before the id, to say that this channel is meant."""
    is_listed: bool = False
    """Whether `dicecup tables --ids` may show such ids."""


class Identity(NamedTuple):
    address: str
    unambiguous: str
    description: str


class HostTools(Channel):
    """A channel that takes part in the host's commands. It overrides only what it has."""

    id_form: ClassVar[IdForm | None] = None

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

    def check_address(self, public_url: str) -> Iterable[Finding]:
        """Asked once `doctor` knows that PUBLIC_URL reaches this service."""
        return ()

    def troubles(self, store: Store) -> Iterable[str]:
        """Sentences for /healthz, which anyone may read, beside those on outages and failing sends."""
        return ()

    def identify(self, text: str) -> Identity | None:
        """Whom a host means, as in `dicecup block`. Raises `ValueError` with advice on a known mistake."""
        return None
