"""The core settings, from the environment or a `.env` file. Each channel extends them in its own folder."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import parse_qs, unquote, urlsplit

import platformdirs
from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, InitSettingsSource, PydanticBaseSettingsSource

from service.config import values as read
from service.config.sources import SettingsError, env_name, from_environment, from_file

__all__ = ["HIDDEN", "Settings", "SettingsError", "webhook_path"]

HIDDEN = Field(repr=False)


class Settings(BaseSettings, hide_input_in_errors=True, defer_build=True):
    redis_url: Annotated[str | None, read.by(read.redis_url), HIDDEN] = None
    port: Annotated[int, read.by(read.port)] = 8000
    host: Annotated[str | None, read.by(read.host)] = None
    """The address to listen on. If None, each command has its own default."""
    public_url: Annotated[str | None, read.by(read.public_url)] = None
    admin_token: Annotated[str | None, read.HEADER_TOKEN, HIDDEN] = None
    data_dir: Annotated[Path, read.by(read.folder)] = Field(
        default_factory=lambda: platformdirs.user_data_path("dicecup", appauthor=False)
    )
    timezone: Annotated[str | None, read.by(read.zone)] = None
    rate_limits: Annotated[bool, read.by(read.switch)] = True
    invite_only: Annotated[bool, read.by(read.switch)] = False
    _lan_addresses: tuple[str, ...] = ()

    @classmethod
    def settings_customise_sources(  # type: ignore[override]
        cls, settings_cls: type[BaseSettings], init_settings: PydanticBaseSettingsSource, **_: object
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, InitSettingsSource(cls, from_environment(os.environ, cls.model_fields))

    @classmethod
    def load(cls, env_file: Path = Path(".env")) -> Self:
        """The settings from the environment, or else from the file. Raises `SettingsError`."""
        fields = cls.model_fields
        values: dict[str, Any] = from_file(env_file, fields) | from_environment(os.environ, fields)
        try:
            return cls(**values)
        except ValidationError as error:
            first = error.errors()[0]
            names = [env_name(str(field)) for field in first["loc"][:1]]
            raise SettingsError(
                " ".join([*names, first["msg"].removeprefix("Value error, ")]) + "."
            ) from None

    def on_lan(self, addresses: Sequence[str]) -> Self:
        """The settings as `--lan` changes them, given the machine's addresses. Raises `SettingsError`."""
        if not addresses:
            raise SettingsError("--lan found no network on this machine. Connect it to one, and try again.")
        # A HOST that is one of those addresses chooses it. Any other would defeat the flag.
        is_chosen = self.host in addresses
        changed = self.model_copy(update={"host": self.host if is_chosen else "0.0.0.0"})
        changed._lan_addresses = (str(self.host),) if is_chosen else tuple(addresses)
        return changed

    @property
    def lan_urls(self) -> list[str]:
        """Our addresses on the local network, the likeliest to work first. Empty without `--lan`."""
        return [f"http://{address}:{self.port}" for address in self._lan_addresses]

    def url(self, host: str) -> str:
        """Where a person finds this service while it listens on `host`."""
        if self.lan_urls and (not self.public_url or read.is_local_url(self.public_url)):
            return self.lan_urls[0]
        # A socket on `::` takes no IPv4.
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        return self.public_url or f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

    def secrets(self) -> list[str]:
        """Every value that must stay out of logs and messages."""
        redis = urlsplit(self.redis_url or "")
        in_query = [
            each for key, given in parse_qs(redis.query).items() if "password" in key for each in given
        ]
        return list(
            filter(None, [self.admin_token, redis.password, unquote(redis.password or ""), *in_query])
        )


def webhook_path(path: str) -> Any:
    """A validator that refuses a public address which ends in a channel's webhook path."""

    def check(url: str | None) -> str | None:
        if url and urlsplit(url).path.endswith(path):
            raise ValueError(f"must not end in {path}: dicecup adds that itself")
        return url

    return field_validator("public_url")(check)
