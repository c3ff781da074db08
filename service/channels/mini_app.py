"""A Mini App is one channel's page shown inside another channel. Neither names the other."""

from collections.abc import Iterable
from typing import NamedTuple

from service.channels.channel import Channel


class Launch(NamedTuple):
    """Who has opened the page inside a channel, on that channel's word."""

    address: str
    name: str
    language: str | None
    signed_at: float


class OffersMiniApp(Channel):
    def app_url(self) -> str | None:
        """The page's public address, or None while it has none."""
        raise NotImplementedError


class ShowsMiniApp(Channel):
    def app_frames(self) -> Iterable[str]:
        """The origins of this channel's web clients, which show the page in a frame."""
        raise NotImplementedError

    def verify_launch(self, data: str) -> Launch | None:
        """The launch that the page reports with `data`, or None unless this channel has signed it."""
        raise NotImplementedError
