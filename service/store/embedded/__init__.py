"""The embedded store's data folder: which form it has, and who holds it."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from service.store.backend import Backend, StoreError
from service.store.embedded import in_process, server
from service.store.embedded.in_process import InProcessStore
from service.store.embedded.lock import try_lock

_INSTALL = "install Redis (apt install redis-server, or brew install redis)"
_LARGEST_IMPORTS = {"inprocess": 50_000_000, "private": 200_000_000}
_LOCK, _SERVER = "dicecup.lock", "redis"


@contextmanager
def open_folder(folder: Path, visiting: bool) -> Iterator[Backend]:
    folder = folder.absolute()
    with ExitStack() as stack:
        with _explained(folder):
            backend = _open(folder, visiting, stack)
            # No copy keeps the moment at which a file last changed, and nothing writes to the lock.
            backend.folder_id = str((folder / _LOCK).stat().st_ctime_ns)
        yield backend


@contextmanager
def read_folder(folder: Path) -> Iterator[Backend]:
    """Open a data folder only to read it. No store is made or migrated, and the disk may be read-only."""
    folder = folder.absolute()
    with ExitStack() as stack:
        with _explained(folder):
            backend = _read(folder, stack)
        yield backend


def largest_import(folder: Path) -> int:
    """The size in bytes of the largest export that the folder's store takes, as it shares our memory."""
    with _explained(folder):
        return _LARGEST_IMPORTS[_form(folder) or ("private" if server.find_program() else "inprocess")]


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = "it is a file" if os.path.isfile(folder) else error.strerror
        raise StoreError(
            f"The data folder {folder} cannot be used: {reason}. See DICECUP_DATA_DIR."
        ) from None


def _open(folder: Path, visiting: bool, stack: ExitStack) -> Backend:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    is_owner = _lock(folder, stack)
    if not is_owner and not visiting:
        raise StoreError(f"Another dicecup is using {folder}. Stop it, or set another DICECUP_DATA_DIR.")
    form = _form(folder)
    if not is_owner:
        return _copy_of(folder, is_shared=True) if form == "inprocess" else _visit_server(folder, stack)
    program = None if form == "inprocess" else server.find_program()
    if form == "private" or program:
        return _run_server(folder, program, stack)
    store = InProcessStore(folder, read_only=False)
    stack.callback(store.close)
    description = (
        f"an in-process store saved to {store.file}, which suits a few groups. For more, {_INSTALL}, "
        "then move to a new data folder with dicecup export and dicecup import"
    )
    return Backend("inprocess", description, store.options, store.save)


def _read(folder: Path, stack: ExitStack) -> Backend:
    if folder.is_file():
        raise NotADirectoryError
    form = _form(folder)
    if form is None:
        from service.store.embedded.memory import Memory

        return Backend("inprocess", f"{folder}, where there is no store", Memory().options, read_only=True)
    is_writable = os.access(folder, os.W_OK)
    with ExitStack() as held:
        if (is_writable or (folder / _LOCK).exists()) and not _lock(folder, held):
            return _copy_of(folder, is_shared=True) if form == "inprocess" else _visit_server(folder, stack)
        # Redis writes wherever it runs, and so does SQLite to recover from a crash.
        if not is_writable and (form == "private" or in_process.has_log(folder)):
            folder = _writable_copy(folder, stack)
        if form == "inprocess":
            return _copy_of(folder, is_shared=False)
        stack.push(held.pop_all())
        return _run_server(folder, server.find_program(), stack)


def _lock(folder: Path, stack: ExitStack) -> bool:
    lock = try_lock(folder / _LOCK)
    if lock is not None:
        stack.callback(os.close, lock)
    return lock is not None


def _form(folder: Path) -> str | None:
    """The kind of store in a folder, if any. It goes by the data, with which a marker could disagree."""
    is_in_process, is_private = in_process.has_data(folder), server.has_data(folder / _SERVER)
    if is_in_process and is_private:
        raise StoreError(f"{folder} holds two stores, store.* and redis/. Move away the one you don't want.")
    return "inprocess" if is_in_process else "private" if is_private else None


def _copy_of(folder: Path, is_shared: bool) -> Backend:
    store = InProcessStore(folder, read_only=True, is_shared=is_shared)
    description = f"a read-only copy of {store.file}"
    return Backend(
        "inprocess", description, store.options, store.save, read_only=True, is_held_elsewhere=is_shared
    )


def _run_server(folder: Path, program: str | None, stack: ExitStack) -> Backend:
    if program is None:
        raise StoreError(f"{folder} was made with Redis, and none is on the PATH: {_INSTALL}.")
    private = stack.enter_context(server.PrivateServer(folder / _SERVER))
    private.run(program)
    return Backend("private", f"a private Redis in {folder}", private.options)


def _visit_server(folder: Path, stack: ExitStack) -> Backend:
    private = stack.enter_context(server.PrivateServer(folder / _SERVER))
    private.visit()
    return Backend("private", f"a private Redis in {folder}", private.options)


def _writable_copy(folder: Path, stack: ExitStack) -> Path:
    files = [file for pattern in ("store.*", f"{_SERVER}/**/*") for file in folder.glob(pattern)]
    try:
        copy = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="dicecup-")))
        for file in filter(Path.is_file, files):
            target = copy / file.relative_to(folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
    except OSError as error:
        raise StoreError(
            f"{folder} is read-only, and could not be copied to a temporary folder: {error.strerror}. "
            "TMPDIR chooses that folder."
        ) from None
    return copy
