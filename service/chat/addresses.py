"""Where a message goes: `prefix:id`, in which the prefix names a channel."""


def address(prefix: str, local_id: int | str) -> str:
    return f"{prefix}:{local_id}"


def channel_of(address: str) -> str:
    return address.partition(":")[0]


def local_id(address: str) -> str:
    return address.partition(":")[2]
