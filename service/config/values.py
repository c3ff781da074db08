"""Reading each kind of setting. A refusal follows the setting's name, and never repeats its value."""

import ipaddress
import os
import re
import time
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

from pydantic import BeforeValidator

from service.chat.parser.zones import find_zone

_SWITCH = dict.fromkeys(("on", "true", "yes", "y", "1", "enabled"), True) | dict.fromkeys(
    ("off", "false", "no", "n", "0", "disabled"), False
)


def by(reader: Callable[[str], object]) -> BeforeValidator:
    """Reads text as a host would write it. Other values already have the field's type."""
    return BeforeValidator(lambda value: reader(value) if isinstance(value, str) else value)


def matching(pattern: str, refusal: str) -> BeforeValidator:
    return by(lambda text: matched(pattern, text, refusal))


HEADER_TOKEN = matching(r"[!-~]+", "must be ASCII letters, digits or punctuation, without spaces")


def matched(pattern: str, text: str, refusal: str) -> str:
    if not re.fullmatch(pattern, text, re.ASCII):
        raise ValueError(refusal)
    return text


def plain(text: str) -> str:
    """The text with full-width digits and typographic dashes as ASCII."""
    return re.sub("[‐‑‒–—−]", "-", unicodedata.normalize("NFKC", text))


def items(text: str) -> list[str]:
    return re.findall(r"""[^\s,;\[\]"']+""", plain(text))


def switch(text: str) -> bool:
    if text.lower() not in _SWITCH:
        raise ValueError("must be on or off")
    return _SWITCH[text.lower()]


def count(text: str) -> int:
    # Nobody means a fraction of a text, so `1.000` and `1,000` are both a thousand.
    digits = r"\d{1,9}|[1-9]\d{0,2}([,. _']\d{3}){1,2}"
    return int(re.sub(r"\D", "", matched(digits, plain(text), "must be a whole number, such as 500")))


def port(text: str) -> int:
    text = plain(text)
    if not re.fullmatch(r"[0-9]{1,5}", text) or int(text) > 65535:
        raise ValueError("must be a number up to 65535, such as 8000")
    return int(text)


def host(text: str) -> str:
    with suppress(ValueError):
        return str(ipaddress.ip_address(text.strip("[]")))
    if re.fullmatch(r"[\w-]+(\.[\w-]+)*\.?", text) and re.search("[A-Za-z]", text):
        return text.lower()
    raise ValueError("must be an address to listen on, without a port, such as 127.0.0.1 or 0.0.0.0")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def is_local_url(url: str) -> bool:
    """Whether it works only on this machine."""
    return is_loopback(urlsplit(url).hostname or "")


def folder(text: str) -> Path:
    # A Windows path in double quotes ends up like this: its `\n` and `\t` are read as escapes.
    if re.search(r"[\x00-\x1f]", text):
        raise ValueError("holds a control character; write the path in single quotes or none")
    try:
        os.fsencode(text)
    except UnicodeEncodeError:
        raise ValueError("has letters that this locale cannot put in a path; set LANG=C.UTF-8") from None
    return Path(os.path.expanduser(os.path.expandvars(text)))


def _url(text: str, refusal: str, *schemes: str) -> SplitResult:
    with suppress(ValueError):
        url = urlsplit(text)
        reachable = url.path if url.scheme == "unix" else url.hostname and url.port != 0
        if url.scheme in schemes and reachable and not url.fragment and not re.search(r"[\s<>]", text):
            return url
    raise ValueError(refusal)


def redis_url(text: str) -> str:
    refusal = (
        "must read like redis://:password@host:6379/0, with any / ? # or space in the password %-encoded"
    )
    url = _url(text, refusal, "redis", "rediss", "unix")
    # redis-py would silently take a path that is no number for database 0.
    if (url.scheme != "unix" and not re.fullmatch(r"/?[0-9]*/?", url.path)) or "://" not in text:
        raise ValueError(refusal)
    return url.scheme + text[len(url.scheme) :]


def _web_url(text: str, refusal: str) -> SplitResult:
    url = _url(text, refusal, "http", "https")
    if url.query or "@" in url.netloc:
        raise ValueError(refusal)
    return url._replace(netloc=url.netloc.lower(), path=url.path.rstrip("/"))


def public_url(text: str) -> str:
    url = _web_url(text, "must be this service's address, such as https://dice.example.org")
    if url.scheme == "http" and not is_loopback(url.hostname or ""):
        raise ValueError("must start with https:// (http:// is for loopback only)")
    return url.geturl()


def api_url(text: str) -> str:
    refusal = "must be a scheme and host alone, such as http://127.0.0.1:8081"
    url = _web_url(text, refusal)
    if url.path:
        raise ValueError(refusal)
    return url.geturl()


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
