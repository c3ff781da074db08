"""The settings for SMS. The tables of phone numbers are slow to load, so they wait until one is given."""

import os
from pathlib import Path
from typing import Annotated, Self

from pydantic import model_validator

from service.config import HIDDEN, Settings, webhook_path
from service.config import values as read
from service.config.sources import PREFIXED, env_name

PREFIXED.update(("sms_daily_cap", "sms_countries", "operator", "privacy_page", "terms_page"))

_NEEDED = ("twilio_account_sid", "twilio_auth_token", "twilio_from_number")
_SID = read.matching(r"AC\w+", "must be the Account SID from Twilio's console, which starts with AC")


def _page(text: str) -> str | Path:
    """A web address as text, or a file."""
    refusal = "must be an https:// address, or a file that dicecup can read"
    if "://" in text:
        return read.matched(r"(?i)https://[^\s/]+\S*", text, refusal)
    if not (os.path.isfile(file := read.folder(text)) and os.access(file, os.R_OK)):
        raise ValueError(refusal)
    return file


def _phone_number(text: str) -> str:
    from service.channels.sms.numbers import phone_number

    return phone_number(text)


def _countries(text: str) -> frozenset[str]:
    from service.channels.sms.numbers import countries

    return countries(text)


class SmsSettings(Settings):
    twilio_account_sid: Annotated[str | None, _SID, HIDDEN] = None
    twilio_auth_token: Annotated[str | None, read.HEADER_TOKEN, HIDDEN] = None
    twilio_from_number: Annotated[str | None, read.by(_phone_number), HIDDEN] = None
    twilio_api_url: Annotated[str | None, read.by(read.api_url)] = None
    sms_daily_cap: Annotated[int, read.by(read.count)] = 500
    sms_countries: Annotated[frozenset[str], read.by(_countries)] = frozenset()
    """ISO region codes; unless set, that of our own number."""
    operator: str | None = None
    """Who runs the service and how to reach them, for /privacy and /terms."""
    privacy_page: Annotated[str | Path | None, read.by(_page)] = None
    terms_page: Annotated[str | Path | None, read.by(_page)] = None

    _sms_path = webhook_path("/sms")

    @model_validator(mode="after")
    def _complete_sms(self) -> Self:
        missing = [env_name(field) for field in _NEEDED if not getattr(self, field)]
        if 0 < len(missing) < len(_NEEDED):
            raise ValueError(f"{' and '.join(missing)} must be set too: SMS needs all three Twilio settings")
        if self.sms_on and not self.public_url:
            raise ValueError("PUBLIC_URL must be set for SMS: it is where Twilio delivers players' texts")
        if self.twilio_from_number and not self.sms_countries:
            from service.channels.sms.numbers import own_country

            self.sms_countries = frozenset({own_country(self.twilio_from_number)})
        return self

    @property
    def sms_on(self) -> bool:
        return all(getattr(self, field) for field in _NEEDED)

    @property
    def sms_hash_key(self) -> str:
        """The key that phone numbers are hashed with. Opt-outs must outlast a new auth token."""
        return self.twilio_account_sid or ""

    def secrets(self) -> list[str]:
        return [*filter(None, (self.twilio_account_sid, self.twilio_auth_token)), *super().secrets()]
