"""`dicecup export` and `dicecup import`. Both go a line at a time, and never hold a store in memory."""

import io
import math
import os
import shutil
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import IO

import click
from rich.console import Console
from rich.progress import Progress

from service.app.withdrawals import standing
from service.channels.registry import Settings, load_settings
from service.store import keys
from service.store.export import exporting
from service.store.export_file import BadExport, Contents, lines_of, read_store_id, reading
from service.store.importing import restore
from service.store.store import Store
from workers.cli.open_store import open_store, read_store
from workers.cli.printing import counted, printable

_PIPE = "-"


@click.command()
@click.argument("file")
@click.option(
    "--force", is_flag=True, help="Replace FILE even if the store is empty, missing or another one."
)
def export(file: str, force: bool) -> None:
    """Save every game to FILE, or with - to standard output. The service may keep running."""
    path, kept = None if file == _PIPE else _path(file), None
    # A pipe gets a draft too, so that a slow reader does not keep the export open in Redis.
    with _progress() as progress, _writing(file), _draft(path) as draft:
        progress.add_task("Exporting", total=None)
        with read_store(load_settings()) as store:
            contents, source = _save(store, draft), store.backend.description
        emptiness = f"The store is empty ({source}). It may have been wiped, or the settings name another."
        if path is None:
            draft.seek(0)
            shutil.copyfileobj(draft, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        else:
            is_guarded = not force and path.is_file() and path.stat().st_size > 0
            if is_guarded and contents.is_empty:
                raise click.ClickException(
                    printable(f"{emptiness} {file} was not replaced; --force does so.")
                )
            if is_guarded and _holds_more(path, Path(draft.name)):
                os.replace(path, kept := _beside(path, "kept", path.stat().st_mtime))
            os.replace(draft.name, path)
    click.echo(printable(f"Exported {_listed(contents)} to {file}. Keep it private."), err=file == _PIPE)
    if contents.is_empty:
        click.echo(printable(emptiness), err=True)
    if kept:
        why = "came from another store, or from before a wipe, an import or an upgrade"
        click.echo(
            printable(f"The earlier file {why}, and holds what this one lacks. It is now {kept}."), err=True
        )


@click.command(name="import")
@click.argument("file")
@click.option("--replace", is_flag=True, help="Restore over a store in use, after saving it beside FILE.")
def import_(file: str, replace: bool) -> None:
    """Restore an export into an empty store, all or nothing. With - it reads standard input."""
    settings, contents = load_settings(), Contents()
    with _progress() as progress, ExitStack() as stack:
        task = progress.add_task("Checking", total=None)
        with _refusing(file):
            source = stack.enter_context(_checked(file, contents, _largest_import(settings)))
        progress.update(task, description="Importing", total=contents.counts[""])
        with open_store(settings, to_change=True) as store, _refusing(file), reading(source) as taken:
            save_held = partial(_save_held, store, file) if replace else None
            withdrawn = standing(store.directory.players()) if replace else ()
            restore(store, taken, partial(progress.advance, task), save_held, withdrawn)
    when = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(taken.taken_ms / 1000))
    click.echo(f"Imported {_listed(contents)}, as of {when}. No turn is charged for the time since.")


def _progress() -> Progress:
    """Drawn on a terminal only, so that a log or a cron mail holds just the outcome."""
    console = Console(stderr=True)
    return Progress(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)


def _listed(contents: Contents) -> str:
    kinds = {keys.TABLE: "table", keys.PLAYER: "player", keys.GROUP: "group"}
    return "{}, {} and {}".format(*(counted(contents.counts[prefix], noun) for prefix, noun in kinds.items()))


def _largest_import(settings: Settings) -> float:
    if settings.redis_url or os.name != "posix":
        return math.inf
    from service.store.embedded import largest_import  # Late, as in `open_backend`.

    return largest_import(settings.data_dir)


@contextmanager
def _checked(file: str, contents: Contents, largest: float) -> Iterator[io.BufferedReader]:
    """The file, found whole and ready to be read again. What comes through a pipe is copied for that."""

    def check_size(size: int) -> None:
        if size > largest:
            limit = f"{largest / 1e6:.0f} MB, the most that this embedded store takes"
            raise BadExport(f"it has over {limit}; set REDIS_URL to use a Redis server")

    with open(sys.stdin.fileno() if file == _PIPE else os.path.expanduser(file), "rb") as source:
        check_size(os.fstat(source.fileno()).st_size)
        if source.seekable():
            start = source.tell()
            with reading(source) as taken:
                deque(contents.counting(taken.items), maxlen=0)
            source.seek(start)
            yield source
            return
        with reading(source) as taken, _draft(None) as copy:
            for line in lines_of(replace(taken, items=contents.counting(taken.items))):
                copy.write(line)
                check_size(copy.tell())
            copy.seek(0)
            with open(copy.fileno(), "rb", closefd=False) as again:
                yield again


@contextmanager
def _refusing(file: str) -> Iterator[None]:
    try:
        yield
    except (BadExport, OSError) as error:
        why = error.strerror if isinstance(error, OSError) else error
        name = "standard input" if file == _PIPE else file
        raise click.ClickException(printable(f"Nothing was imported from {name}: {why}.")) from None


def _holds_more(earlier: Path, later: Path) -> bool:
    """Whether a file is the backup of another store, with records that the later one lacks."""
    try:
        earlier_id, later_id = map(_store_id, (earlier, later))
    except BadExport:
        return False
    if earlier_id and earlier_id == later_id:
        return False
    with suppress(BadExport):
        return not _records(earlier) <= _records(later)
    return True


def _store_id(path: Path) -> str:
    with path.open("rb") as file:
        return read_store_id(file)


def _records(path: Path) -> set[str]:
    with path.open("rb") as file, reading(file) as taken:
        return {item.key for item in taken.items if item.is_record}


def _save_held(store: Store, file: str) -> None:
    """Save the store that is about to be replaced."""
    path = _beside(_path("dicecup.jsonl" if file == _PIPE else file), "replaced", time.time())
    with _writing(f"Nothing was imported, as {path}"), _draft(path) as draft:
        if (held := _save(store, draft)).counts:
            os.replace(draft.name, path)
            click.echo(printable(f"The store held {_listed(held)}. They are saved in {path}."))


def _save(store: Store, file: IO[bytes]) -> Contents:
    contents = Contents()
    with exporting(store) as taken:
        file.writelines(lines_of(replace(taken, items=contents.counting(taken.items))))
    file.flush()
    os.fsync(file.fileno())
    return contents


def _path(file: str) -> Path:
    return Path(os.path.realpath(os.path.expanduser(file)))


def _beside(path: Path, label: str, moment: float) -> Path:
    """An unused file name beside `path`, so that no kept backup is ever replaced."""
    stem = f"{path.stem}.{label}-{time.strftime('%Y%m%d-%H%M%S', time.gmtime(moment))}"
    names = (path.with_name(f"{stem}{f'-{n}' if n > 1 else ''}{path.suffix}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


@contextmanager
def _writing(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise click.ClickException(printable(f"{name} was not written: {error.strerror}.")) from None


@contextmanager
def _draft(path: Path | None) -> Iterator[IO[bytes]]:
    """A file that only its owner can read: beside `path`, to be renamed once it is whole, or nameless."""
    if path is None:
        with tempfile.TemporaryFile() as nameless:
            yield nameless
        return
    if path.exists() and not path.is_file():
        raise OSError(0, "it is a folder or a device; name a file, or - for standard output")
    with tempfile.NamedTemporaryFile(prefix=".dicecup-export-", dir=path.parent, delete=False) as draft:
        try:
            yield draft
        finally:
            Path(draft.name).unlink(missing_ok=True)
