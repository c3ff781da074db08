"""What `dicecup doctor` finds at PUBLIC_URL. It calls that address as the channels' watches do."""

import asyncio
import ssl
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

import aiohttp
import msgspec

from service.channels import connections
from service.channels.host_tools import Finding, HostTools
from service.channels.registry import Settings
from service.web.whoami import WHOAMI, Seen
from workers.cli.open_store import read_store

_TIMEOUT = 10.0
_MADE_UP_VISITOR = "192.0.2.1"
"""From a range that is kept for documentation, so no real visitor has it."""


def address_findings(settings: Settings, channels: Iterable[HostTools]) -> Iterator[Finding]:
    """Nothing if PUBLIC_URL is unset. Raises `STORE_ERRORS`."""
    if not (url := settings.public_url):
        return
    seen = _seen_at(url)
    if isinstance(seen, Finding):
        yield seen
        return
    # Opened only now: of an in-process store we get a copy, and an earlier one would lack the name.
    with read_store(settings) as store:
        is_ours = store.heartbeat.is_store_named(seen.store)
    if not is_ours:
        advice = "Point it at this one, and stop the other."
        yield Finding("FAIL", "address", f"{url} reaches another dicecup, with a store of its own. {advice}")
        return
    yield Finding("ok", "address", f"{url} reaches this service.")
    if url.startswith("https:"):
        yield from _proxy_faults(url, seen)
    for channel in channels:
        yield from channel.check_address(url)


def _seen_at(url: str) -> Seen | Finding:
    """What the dicecup at that address saw of our request, or why none answered."""
    headers = {"X-Forwarded-For": _MADE_UP_VISITOR}
    try:
        answer = asyncio.run(connections.ask("GET", url + WHOAMI, _TIMEOUT, headers=headers))
    except aiohttp.ClientSSLError as error:
        cause = error.__cause__
        reason = cause.verify_message if isinstance(cause, ssl.SSLCertVerificationError) else "no handshake"
        return Finding("FAIL", "address", f"{url} has no valid certificate ({reason}). See the proxy's log.")
    except aiohttp.ClientConnectorDNSError:
        return Finding("FAIL", "address", f"The name in {url} is unknown. Check its spelling and its DNS.")
    except connections.NO_ANSWER:
        # Only a warning, as in the browser's watch, which reports an address that used to answer.
        advice = "Check the proxy or tunnel. Some routers let no machine call its own address: try a phone."
        return Finding("warn", "address", f"{url} does not answer from here. {advice}")
    try:
        return msgspec.json.decode(answer.body, type=Seen)
    except (msgspec.DecodeError, UnicodeDecodeError):
        target = answer.headers.get("Location")
        found = f"redirects to {target}" if target else f"answers {answer.status}, but not as dicecup does"
        advice = "Point the proxy or tunnel at dicecup's port, or mend PUBLIC_URL."
        return Finding("FAIL", "address", f"{url}{WHOAMI} {found}. {advice}")


def _proxy_faults(url: str, seen: Seen) -> Iterator[Finding]:
    if seen.host.lower().rsplit(":", 1)[0] != urlsplit(url).netloc.rsplit(":", 1)[0]:
        risk = "so the page's cookie is not marked Secure"
        yield Finding("warn", "proxy", f"It changes the Host header to {seen.host}, {risk}. Pass it on.")
    if seen.visitor == _MADE_UP_VISITOR:
        risk = "so visitors share one limit, or choose their own"
        yield Finding("warn", "proxy", f"It does not add the visitor to X-Forwarded-For, {risk}. Add it.")
