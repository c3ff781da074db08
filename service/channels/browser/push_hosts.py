"""Where a push may be sent. Any visitor can name an endpoint, and we would post to it from inside."""

import re
from collections.abc import Iterable

from service.config import values as read

KNOWN_HOSTS = (
    "fcm.googleapis.com",
    "android.googleapis.com",
    "jmt17.google.com",
    "updates.push.services.mozilla.com",
    "*.push.apple.com",
    "*.notify.windows.com",
)

_NAME, _PORT = r"[a-z0-9-]+(?:\.[a-z0-9-]+)*", r"(?::([1-9][0-9]{0,4}))?"
# Stricter than any URL parser, so that the client that sends cannot read another host into it.
_ENDPOINT = re.compile(rf"(https?)://({_NAME}){_PORT}/[!-\[\]-~]*")


def read_hosts(text: str) -> tuple[str, ...]:
    hosts = tuple(read.items(text.lower()))
    if not hosts or not all(re.fullmatch(rf"(?:\*\.)?{_NAME}{_PORT}", each) for each in hosts):
        raise ValueError("must list host names, such as push.example.org,*.push.example.net:8443")
    return hosts


def allowed_origin(endpoint: str, hosts: Iterable[str]) -> str | None:
    """The endpoint's origin, if its host is listed. Only loopback may use plain HTTP or an unlisted port."""
    found = _ENDPOINT.fullmatch(endpoint)
    if not found:
        return None
    scheme, name, port = found.groups()
    is_local = read.is_loopback(name)
    for listed, _, listed_port in (each.partition(":") for each in hosts):
        is_named = name.endswith(listed[1:]) if listed.startswith("*") else name == listed
        is_right_port = (port or "443") == (listed_port or "443") or (is_local and not listed_port)
        if is_named and is_right_port and (scheme == "https" or is_local):
            return f"{scheme}://{name}" + (f":{port}" if port else "")
    return None
