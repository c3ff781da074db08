"""Where a message goes: `prefix:id`, in which the prefix names a channel."""

from hashlib import sha256


def address(prefix: str, local_id: int | str) -> str:
    return f"{prefix}:{local_id}"


def channel_of(address: str) -> str:
    return address.partition(":")[0]


def local_id(address: str) -> str:
    return address.partition(":")[2]


def digest(address: str) -> str:
    """Stands for an address in a key that would outlast its player's erasure."""
    return sha256(address.encode()).hexdigest()[:16]
