"""The settings for browser play."""

from typing import Annotated

from service.channels.browser.push_hosts import KNOWN_HOSTS, read_hosts
from service.config import Settings
from service.config import values as read
from service.config.sources import PREFIXED

PREFIXED.update(("browser", "push_hosts"))


class BrowserSettings(Settings):
    browser: Annotated[bool | None, read.by(read.switch)] = None
    push_hosts: Annotated[tuple[str, ...], read.by(read_hosts)] = KNOWN_HOSTS

    def browser_on(self, host: str) -> bool:
        """Whether to offer browser play while listening on `host`."""
        if self.lan_urls:
            return True
        if self.browser is not None:
            return self.browser
        return read.is_loopback(host) and not self.public_url
