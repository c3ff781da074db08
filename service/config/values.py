"""Reading each kind of setting. A refusal follows the setting's name, and never repeats its value."""

import ipaddress
import os
import re
import time
import unicodedata
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

import phonenumbers

from service.chat.parser.zones import find_zone

Reader = Callable[[str], object]

_SWITCH = dict.fromkeys(("on", "true", "yes", "y", "1", "enabled"), True) | dict.fromkeys(
    ("off", "false", "no", "n", "0", "disabled"), False
)
_HOST_NAME = re.compile(r"[\w-]+(\.[\w-]+)*\.?")


def _matching(pattern: str, text: str, refusal: str) -> str:
    if not re.fullmatch(pattern, text, re.ASCII):
        raise ValueError(refusal)
    return text


def _plain(text: str) -> str:
    """With full-width digits and typographic dashes as ASCII."""
    return re.sub("[‐‑‒–—−]", "-", unicodedata.normalize("NFKC", text))


def _items(text: str) -> list[str]:
    return re.findall(r"""[^\s,;\[\]"']+""", _plain(text))


def switch(text: str) -> bool:
    if text.lower() not in _SWITCH:
        raise ValueError("must be on or off")
    return _SWITCH[text.lower()]


def count(text: str) -> int:
    # Nobody means a fraction of a text, so `1.000` and `1,000` are both a thousand.
    digits = r"\d{1,9}|[1-9]\d{0,2}([,. _']\d{3}){1,2}"
    return int(re.sub(r"\D", "", _matching(digits, _plain(text), "must be a whole number, such as 500")))


def port(text: str) -> int:
    text = _plain(text)
    if not re.fullmatch(r"[0-9]{1,5}", text) or int(text) > 65535:
        raise ValueError("must be a number up to 65535, such as 8000")
    return int(text)


def host(text: str) -> str:
    try:
        return str(ipaddress.ip_address(text.strip("[]")))
    except ValueError:
        if _HOST_NAME.fullmatch(text) and re.search("[A-Za-z]", text):
            return text.lower()
    raise ValueError("must be an address to listen on, without a port, such as 127.0.0.1 or 0.0.0.0")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def folder(text: str) -> Path:
    # A Windows path in double quotes ends up like this: its `\n` and `\t` are read as escapes.
    if re.search(r"[\x00-\x1f]", text):
        raise ValueError("holds a control character; write the path in single quotes or none")
    try:
        os.fsencode(text)
    except UnicodeEncodeError:
        raise ValueError("has letters that this locale cannot put in a path; set LANG=C.UTF-8") from None
    return Path(os.path.expanduser(os.path.expandvars(text)))


def _url(text: str, schemes: tuple[str, ...], refusal: str) -> SplitResult:
    try:
        url = urlsplit(text)
        reachable = url.path if url.scheme == "unix" else url.hostname and url.port != 0
    except ValueError:
        raise ValueError(refusal) from None
    if url.scheme not in schemes or not reachable or url.fragment or re.search(r"[\s<>]", text):
        raise ValueError(refusal)
    return url


def redis_url(text: str) -> str:
    refusal = (
        "must read like redis://:password@host:6379/0, with any / ? # or space in the password %-encoded"
    )
    url = _url(text, ("redis", "rediss", "unix"), refusal)
    # redis-py would silently take a path that is no number for database 0.
    if (url.scheme != "unix" and not re.fullmatch(r"/?[0-9]*/?", url.path)) or "://" not in text:
        raise ValueError(refusal)
    return url.scheme + text[len(url.scheme) :]


def _web_url(text: str, refusal: str) -> SplitResult:
    url = _url(text, ("http", "https"), refusal)
    if url.query or "@" in url.netloc:
        raise ValueError(refusal)
    return url._replace(netloc=url.netloc.lower(), path=url.path.rstrip("/"))


def public_url(text: str) -> str:
    url = _web_url(text, "must be this service's address, such as https://dice.example.org")
    if url.scheme == "http" and not is_loopback(url.hostname or ""):
        raise ValueError("must start with https:// (http:// is for loopback only)")
    if url.path.endswith(("/telegram", "/sms")):
        raise ValueError("must not end in /telegram or /sms: dicecup adds those itself")
    return url.geturl()


def api_url(text: str) -> str:
    refusal = "must be a scheme and host alone, such as http://127.0.0.1:8081"
    url = _web_url(text, refusal)
    if url.path:
        raise ValueError(refusal)
    return url.geturl()


def bot_token(text: str) -> str:
    refusal = "must be the whole token from @BotFather: digits, a colon, then letters and digits"
    # Copied from an API address, it has `bot` in front.
    return _matching(r"\d+:[\w-]+", text.removeprefix("bot"), refusal)


def webhook_secret(text: str) -> str:
    return _matching(r"[\w-]{1,256}", text, "must be 1 to 256 letters, digits, _ or -; or leave it unset")


def account_sid(text: str) -> str:
    return _matching(r"AC\w+", text, "must be the Account SID from Twilio's console, which starts with AC")


def header_token(text: str) -> str:
    return _matching(r"[!-~]+", text, "must be ASCII letters, digits or punctuation, without spaces")


def phone_number(text: str) -> str:
    """In E.164."""
    refusal = "must be a phone number with its country code, such as +12025550123"
    text = _matching(r"\(?\+[\d ()./-]+", re.sub(r"^00", "+", _plain(text)), refusal)
    try:
        number = phonenumbers.parse(text)
    except phonenumbers.NumberParseException:
        raise ValueError(refusal) from None
    if phonenumbers.is_possible_number_with_reason(number) != phonenumbers.ValidationResult.IS_POSSIBLE:
        raise ValueError(refusal)
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def region_of(e164: str) -> str:
    number = phonenumbers.parse(e164)
    main_region = phonenumbers.region_code_for_country_code(number.country_code or 0)
    return phonenumbers.region_code_for_number(number) or main_region


def countries(text: str) -> frozenset[str]:
    """A calling code stands for every country that shares it."""
    found = [_regions(item) for item in _items(text.upper())]
    if not found or not all(found):
        raise ValueError("must list two-letter country codes or calling codes, such as DE,US or +49")
    return frozenset().union(*found)


def _regions(item: str) -> set[str]:
    regions = {"GB" if item == "UK" else item}
    if calling_code := re.fullmatch(r"(?:\+|00)?([0-9]{1,3})", item):
        regions = set(phonenumbers.region_codes_for_country_code(int(calling_code[1])))
    return regions & phonenumbers.SUPPORTED_REGIONS


def chat_ids(text: str) -> frozenset[str]:
    ids = [item.removeprefix("tg:") for item in _items(text.lower())]
    # A part of three digits or fewer after a longer one is an id with thousands separators.
    grouped = re.search(r"(?<!\d)\d{1,3}([,\s]\d{3}){2}(?!\d)", text)
    if not ids or grouped or not all(re.fullmatch(r"-?[0-9]{1,19}", each) for each in ids):
        raise ValueError("must list Telegram chat ids, such as -1001234567890,123456789")
    return frozenset(str(int(each)) for each in ids)


def zone(text: str) -> str:
    """An IANA name, from that name in any case or from a place that has just one."""
    names = {name.lower(): name for name in files("tzdata").joinpath("zones").read_text("utf-8").split()}
    if name := names.get(text.lower().replace(" ", "_")):
        return name
    # An offset or a time of day would be wrong for half the year.
    found = [] if re.search(r"\d", text) else find_zone(text, time.time())
    if isinstance(found, str):
        return found
    raise ValueError(f"must name a time zone, such as {' or '.join(found) or 'Europe/Berlin'}")
