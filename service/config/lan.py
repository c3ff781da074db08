"""This machine's addresses on the local network, read from its interfaces: nothing is sent to find them."""

import ipaddress
import re
from collections.abc import Iterable

_VIRTUAL = re.compile(
    r"docker|br-|bridge|virbr|veth|vmnet|vmware|vbox|virtual|hyper-v|lxc|lxd|cni|u?tun|tap|wg|tailscale|zt",
    re.IGNORECASE,
)


def lan_addresses() -> list[str]:
    import ifaddr

    # An IPv6 address comes as a tuple. Nobody would type one into a phone.
    adapters = ifaddr.get_adapters()
    return best_first(
        (each.nice_name, ip.ip) for each in adapters for ip in each.ips if isinstance(ip.ip, str)
    )


def best_first(interfaces: Iterable[tuple[str, str]]) -> list[str]:
    """The addresses of (name, IPv4 address) pairs, with a container's bridge or a VPN last."""
    found = [(name, ipaddress.IPv4Address(text)) for name, text in interfaces]
    ranked = sorted(
        (ip.is_link_local, bool(_VIRTUAL.search(name)), not ip.is_private, ip.packed[0] != 192, str(ip))
        for name, ip in found
        if not ip.is_loopback
    )
    return list(dict.fromkeys(each[-1] for each in ranked))
