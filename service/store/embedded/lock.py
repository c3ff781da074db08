"""Locks that end with their holder, so that a crash leaves none behind."""

import fcntl
import os
from pathlib import Path


def try_lock(path: Path) -> int | None:
    """A descriptor that holds the lock until every copy of it is closed; None if the lock is taken."""
    # NFS locks only a file that is open for writing, and a read-only disk opens none that way.
    is_read_only = path.exists() and not os.access(path, os.W_OK)
    descriptor = os.open(path, os.O_RDONLY if is_read_only else os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        os.close(descriptor)
        if isinstance(error, BlockingIOError):
            return None
        raise
    return descriptor
