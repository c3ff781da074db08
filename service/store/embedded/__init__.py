"""The embedded store's data folder: which form it has, and who holds it."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from service.store.backend import Backend, StoreError
from service.store.embedded.lock import try_lock
from service.store.embedded.server import PrivateServer, find_program, has_data
from service.store.embedded.snapshot import Snapshot

_INSTALL = "install Redis (apt install redis-server, or brew install redis)"


@contextmanager
def open_folder(folder: Path, visiting: bool) -> Iterator[Backend]:
    folder = folder.absolute()
    with ExitStack() as stack:
        try:
            backend = _open(folder, visiting, stack)
        except OSError as error:
            reason = "it is a file" if folder.is_file() else error.strerror
            raise StoreError(
                f"The data folder {folder} cannot be used: {reason}. See DICECUP_DATA_DIR."
            ) from None
        yield backend


def _open(folder: Path, visiting: bool, stack: ExitStack) -> Backend:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = try_lock(folder / "dicecup.lock")
    if lock is not None:
        stack.callback(os.close, lock)
    elif not visiting:
        raise StoreError(f"Another dicecup is using {folder}. Stop it, or set another DICECUP_DATA_DIR.")
    owner = lock is not None

    # The data itself says which form the folder has, so no marker can disagree with it.
    snapshot_file, server_folder = folder / "store.json", folder / "redis"
    if snapshot_file.exists() and has_data(server_folder):
        raise StoreError(
            f"{folder} holds two stores, store.json and redis/. Move away the one you don't want."
        )
    if snapshot_file.exists():
        return _in_process(snapshot_file, owner, stack)
    program = find_program()
    if program is None and owner:
        if has_data(server_folder):
            raise StoreError(f"{folder} was made with Redis, and none is on the PATH: {_INSTALL}.")
        return _in_process(snapshot_file, owner, stack)

    server = stack.enter_context(PrivateServer(server_folder))
    if program and owner:
        server.run(program)
    else:
        server.visit()
    return Backend("private", f"a private Redis in {folder}", server.options)


def _in_process(file: Path, owner: bool, stack: ExitStack) -> Backend:
    snapshot = Snapshot(file, read_only=not owner)
    if not owner:
        return Backend(
            "inprocess", f"a read-only copy of {file}", snapshot.options, snapshot.save, read_only=True
        )
    stack.callback(snapshot.close)
    snapshot.save()
    description = (
        f"an in-process store saved to {file}, which suits a few groups. For more, {_INSTALL}, "
        "then move to a new data folder with dicecup export and dicecup import"
    )
    return Backend("inprocess", description, snapshot.options, snapshot.save)
