"""What a phone number tells us."""

import phonenumbers
from phonenumbers import timezone


def read_number(text: str) -> phonenumbers.PhoneNumber | None:
    """None for short codes and senders with a name, which we could not answer anyway."""
    if not (text.startswith("+") and text[1:].isascii() and text[1:].isdecimal()):
        return None
    try:
        return phonenumbers.parse(text)
    except phonenumbers.NumberParseException:
        return None


def is_in(number: phonenumbers.PhoneNumber, countries: frozenset[str]) -> bool:
    # A number too new for our tables is taken for one of its calling code's main country.
    region = phonenumbers.region_code_for_number(number)
    return (region or phonenumbers.region_code_for_country_code(number.country_code or 0)) in countries


def zone_of(number: phonenumbers.PhoneNumber) -> str | None:
    zones = timezone.time_zones_for_number(number)
    return zones[0] if len(zones) == 1 and zones[0] != timezone.UNKNOWN_TIMEZONE else None
