"""The limit on trying codes over HTTP. It goes by network, as a new cookie costs nothing."""

import hashlib
import ipaddress

from starlette.requests import Request

from service.config import Settings
from service.store.store import Store
from service.table.options import HOUR

WRONG_CODES_A_NETWORK = 20
"""In one hour of the clock, over every route that takes a code."""

_Ip = ipaddress.IPv4Address | ipaddress.IPv6Address


def spend_this_hour(store: Store, amount: int, *budgets: tuple[str, int]) -> bool:
    """Book an amount against each named budget. Returns False, and books none, if one would be exceeded."""
    return store.channel_state.spend(f"web:{int(store.clock() // HOUR)}", amount, budgets) is None


def may_guess(store: Store, network: str, is_right: bool) -> bool:
    """Count a try. Past the limit even a right code is refused, or a refusal would mark it as wrong."""
    budget = (f"codes:{network}", WRONG_CODES_A_NETWORK)
    if not spend_this_hour(store, 1, budget):
        return False
    if is_right:
        spend_this_hour(store, -1, budget)
    return True


def network_of(request: Request, settings: Settings) -> str:
    """What the limits count by: a hash of the client's IPv4 address or IPv6 /64."""
    client = visitor_ip(request, settings)
    network = int(client) >> 64 if isinstance(client, ipaddress.IPv6Address) else client
    return hashlib.sha256(str(network).encode()).hexdigest()[:32]


def visitor_ip(request: Request, settings: Settings) -> _Ip | None:
    client = read_ip(request.client.host if request.client else "")
    is_guest = client and (client.is_global or (settings.lan_urls and not client.is_loopback))
    if settings.public_url and not is_guest:
        # The peer is the host's proxy. It appends the address that it saw; the rest is the client's word.
        forwarded = ",".join(request.headers.getlist("x-forwarded-for"))
        client = read_ip(forwarded.rpartition(",")[2].strip()) or client
    return client


def read_ip(text: str) -> _Ip | None:
    try:
        found = ipaddress.ip_address(text)
    except ValueError:
        return None
    return getattr(found, "ipv4_mapped", None) or found
