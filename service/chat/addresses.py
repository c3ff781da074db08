"""Where a message goes: `prefix:id`, in which the prefix names a channel."""

from functools import lru_cache


def address(prefix: str, local_id: int | str) -> str:
    return f"{prefix}:{local_id}"


@lru_cache(maxsize=1024)  # A move asks some thirty times.
def channel_of(address: str) -> str:
    return address.partition(":")[0]


def local_id(address: str) -> str:
    return address.partition(":")[2]
