"""Settings, from the environment or a `.env` file."""

import hmac
import os
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import parse_qs, unquote, urlsplit

import platformdirs
from pydantic import BeforeValidator, Field, ValidationError, model_validator
from pydantic_settings import BaseSettings, InitSettingsSource, PydanticBaseSettingsSource, SettingsConfigDict

from service.config import values as read
from service.config.sources import SettingsError, env_name, from_environment, from_file

__all__ = ["Settings", "SettingsError", "load_settings"]

_TWILIO_FIELDS = ("twilio_account_sid", "twilio_auth_token", "twilio_from_number")


def _text(reader: read.Reader) -> BeforeValidator:
    """Reads text as a host would write it. Other values already have the field's type."""
    return BeforeValidator(lambda value: reader(value) if isinstance(value, str) else value)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(hide_input_in_errors=True)

    redis_url: Annotated[str | None, _text(read.redis_url), Field(repr=False)] = None
    port: Annotated[int, _text(read.port)] = 8000
    host: Annotated[str | None, _text(read.host)] = None
    """None leaves it to the command."""
    public_url: Annotated[str | None, _text(read.public_url)] = None

    telegram_bot_token: Annotated[str | None, _text(read.bot_token), Field(repr=False)] = None
    telegram_webhook_secret: Annotated[str | None, _text(read.webhook_secret), Field(repr=False)] = None
    telegram_api_url: Annotated[str, _text(read.api_url)] = "https://api.telegram.org"

    twilio_account_sid: Annotated[str | None, _text(read.account_sid), Field(repr=False)] = None
    twilio_auth_token: Annotated[str | None, _text(read.header_token), Field(repr=False)] = None
    twilio_from_number: Annotated[str | None, _text(read.phone_number), Field(repr=False)] = None
    twilio_api_url: Annotated[str | None, _text(read.api_url)] = None

    admin_token: Annotated[str | None, _text(read.header_token), Field(repr=False)] = None

    data_dir: Annotated[Path, _text(read.folder)] = Field(
        default_factory=lambda: platformdirs.user_data_path("dicecup", appauthor=False)
    )
    timezone: Annotated[str | None, _text(read.zone)] = None
    allowed_chats: Annotated[frozenset[str] | None, _text(read.chat_ids)] = None
    sms_daily_cap: Annotated[int, _text(read.count)] = 500
    sms_countries: Annotated[frozenset[str], _text(read.countries)] = frozenset()
    """ISO region codes; unless set, that of our own number."""
    browser: Annotated[bool | None, _text(read.switch)] = None
    rate_limits: Annotated[bool, _text(read.switch)] = True

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # The stock source would take a desktop's BROWSER or TIMEZONE for our fields of those names.
        return init_settings, InitSettingsSource(settings_cls, from_environment(os.environ, cls.model_fields))

    @model_validator(mode="after")
    def _complete_sms(self) -> Self:
        missing = [env_name(field) for field in _TWILIO_FIELDS if not getattr(self, field)]
        if 0 < len(missing) < len(_TWILIO_FIELDS):
            raise ValueError(f"{' and '.join(missing)} must be set too: SMS needs all three Twilio settings")
        if self.sms_on and not self.public_url:
            raise ValueError("PUBLIC_URL must be set for SMS: it is where Twilio delivers players' texts")
        if self.twilio_from_number and not self.sms_countries:
            self.sms_countries = frozenset({read.region_of(self.twilio_from_number)})
        return self

    @property
    def webhook_secret(self) -> str | None:
        """The same in every process, so that none has to store it. None only without Telegram."""
        if self.telegram_webhook_secret or not self.telegram_bot_token:
            return self.telegram_webhook_secret
        return hmac.new(self.telegram_bot_token.encode(), b"dicecup webhook", "sha256").hexdigest()

    @property
    def sms_on(self) -> bool:
        return all(getattr(self, field) for field in _TWILIO_FIELDS)

    def browser_on(self, host: str) -> bool:
        """Whether to offer browser play while listening on `host`."""
        if self.browser is not None:
            return self.browser
        return read.is_loopback(host) and not self.public_url

    def url(self, host: str) -> str:
        """Where a person finds this service while it listens on `host`."""
        host = "127.0.0.1" if host in ("0.0.0.0", "::") else host
        return self.public_url or f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

    def secrets(self) -> list[str]:
        """Every value that must stay out of logs and messages."""
        redis = urlsplit(self.redis_url or "")
        values = [
            self.telegram_bot_token,
            self.webhook_secret,
            self.twilio_account_sid,
            self.twilio_auth_token,
            self.admin_token,
            redis.password,
            unquote(redis.password or ""),
            *(value for key, given in parse_qs(redis.query).items() if "password" in key for value in given),
        ]
        return list(dict.fromkeys(filter(None, values)))


def load_settings(env_file: Path = Path(".env")) -> Settings:
    """The environment outranks the file. Raises `SettingsError`."""
    fields = Settings.model_fields
    values: dict[str, Any] = from_file(env_file, fields) | from_environment(os.environ, fields)
    try:
        return Settings(**values)
    except ValidationError as error:
        first = error.errors()[0]
        names = [env_name(str(field)) for field in first["loc"][:1]]
        raise SettingsError(" ".join([*names, first["msg"].removeprefix("Value error, ")]) + ".") from None
