"""How many event streams one process holds open."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from starlette.exceptions import HTTPException

MOST_IN_ALL = 1000
MOST_A_NETWORK = 60
_DESCRIPTORS_A_PAGE = 2
"""Its stream, and the connection that it keeps for its moves."""
_OTHER_DESCRIPTORS = 128
"""For the store, the providers, webhooks and health checks."""


def streams_that_fit() -> int:
    """Raises the process's limit on file descriptors as far as is needed and allowed."""
    if sys.platform == "win32":
        return MOST_IN_ALL
    import resource

    wanted = _OTHER_DESCRIPTORS + MOST_IN_ALL * _DESCRIPTORS_A_PAGE
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    limit, ceiling = (
        wanted if each == resource.RLIM_INFINITY else min(each, wanted) for each in (soft, hard)
    )
    if limit < ceiling:
        with suppress(ValueError, OSError):  # macOS may allow less than it reports.
            resource.setrlimit(resource.RLIMIT_NOFILE, (ceiling, hard))
            limit = ceiling
    return (limit - min(_OTHER_DESCRIPTORS, limit // 2)) // _DESCRIPTORS_A_PAGE


class StreamLimits:
    def __init__(self, most: int, by_network: bool) -> None:
        self._most, self._most_a_network = most, MOST_A_NETWORK if by_network else most
        self._open = Counter[str]()

    @contextmanager
    def admit(self, network: str) -> Iterator[None]:
        """Checks and counts in one step, so that requests that come together cannot all find room."""
        if self._open[network] >= self._most_a_network or self._open.total() >= self._most:
            # Kept alive, a refused connection would hold a descriptor just as a stream does.
            raise HTTPException(503, "Too many pages are open.", {"Connection": "close"})
        self._open[network] += 1
        try:
            yield
        finally:
            self._open -= Counter([network])
