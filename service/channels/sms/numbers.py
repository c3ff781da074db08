"""Reading phone numbers, and what they tell us."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache

import phonenumbers
from babel.core import get_global
from phonenumbers import timezone

from service.config.values import items, matched, plain
from service.table.quiet import zone_info


def read_number(text: str) -> phonenumbers.PhoneNumber | None:
    """The parsed number, or None for a short code or a named sender, which we could not answer anyway."""
    if not (text.startswith("+") and text[1:].isascii() and text[1:].isdecimal()):
        return None
    try:
        return phonenumbers.parse(text)
    except phonenumbers.NumberParseException:
        return None


def region_of(number: phonenumbers.PhoneNumber) -> str:
    # A number too new for our tables is taken for one of its calling code's main country.
    region = phonenumbers.region_code_for_number(number)
    return region or phonenumbers.region_code_for_country_code(number.country_code or 0)


def own_country(own_number: str) -> str:
    return region_of(phonenumbers.parse(own_number))


def zone_of(number: phonenumbers.PhoneNumber) -> str | None:
    """The number's time zone, or None if it may be in several whose clocks differ."""
    return _common_zone(tuple(timezone.time_zones_for_number(number)), region_of(number))


@cache
def _common_zone(zones: tuple[str, ...], region: str) -> str | None:
    """One zone for several whose clocks agree all year, as for a British mobile: London and three islands."""
    if timezone.UNKNOWN_TIMEZONE in zones:
        return None
    today = datetime.now(UTC)
    weeks = [today + timedelta(weeks=n) for n in range(53)]
    clocks = {tuple(week.astimezone(zone_info(zone)).utcoffset() for week in weeks) for zone in zones}
    if len(clocks) != 1:
        return None
    return next((zone for zone in zones if get_global("zone_territories").get(zone) == region), zones[0])


def phone_number(text: str) -> str:
    """The number in E.164 form, as +12025550123."""
    refusal = "must be a phone number with its country code, such as +12025550123"
    text = matched(r"\(?\+[\d ()./-]+", re.sub(r"^00", "+", plain(text)), refusal)
    with suppress(phonenumbers.NumberParseException):
        number = phonenumbers.parse(text)
        if phonenumbers.is_possible_number_with_reason(number) == phonenumbers.ValidationResult.IS_POSSIBLE:
            return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
    raise ValueError(refusal)


def dialled(text: str, own_number: str | None) -> str | None:
    """The number in E.164 form. Without a country code it is read as dialled in our own number's country."""
    with suppress(ValueError):
        return phone_number(text)
    if own_number and re.fullmatch(r"[0-9 ()./-]+", text):
        with suppress(phonenumbers.NumberParseException):
            number = phonenumbers.parse(text, own_country(own_number))
            if phonenumbers.is_valid_number(number):
                return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
    return None


def countries(text: str) -> frozenset[str]:
    """The ISO region codes that the text lists. A calling code stands for every country that shares it."""
    found = [_regions(item) for item in items(text.upper())]
    if not found or not all(found):
        raise ValueError("must list two-letter country codes or calling codes, such as DE,US or +49")
    return frozenset().union(*found)


def _regions(item: str) -> set[str]:
    regions = {"GB" if item == "UK" else item}
    if calling_code := re.fullmatch(r"(?:\+|00)?([0-9]{1,3})", item):
        regions = set(phonenumbers.region_codes_for_country_code(int(calling_code[1])))
    return regions & phonenumbers.SUPPORTED_REGIONS
