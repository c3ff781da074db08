"""What the web process needs of a channel."""

from starlette.routing import BaseRoute

from service.channels.watching import Watch

MAX_BODY = 64 * 1024
"""The `max_body_size` of a route that reads a body."""


class Receiver:
    watch: Watch | None = None
    """What proves that this channel's input arrives. Without one, its players' timeouts wait for nothing."""

    def routes(self) -> list[BaseRoute]:
        """A route may let `STORE_ERRORS` through: the answer is then 503."""
        raise NotImplementedError

    async def start(self) -> None:
        """Raises `SettingsError` if it can never work as it is set up."""

    async def run(self) -> None:
        """Runs beside the web server until it is cancelled."""

    async def close(self) -> None:
        pass
