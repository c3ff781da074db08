"""The setting for browser play."""

from typing import Annotated

from service.config import Settings
from service.config import values as read
from service.config.sources import PREFIXED

PREFIXED.add("browser")


class BrowserSettings(Settings):
    browser: Annotated[bool | None, read.by(read.switch)] = None

    def browser_on(self, host: str) -> bool:
        """Whether to offer browser play while listening on `host`."""
        if self.browser is not None:
            return self.browser
        return read.is_loopback(host) and not self.public_url
