"""`dicecup export` and `dicecup import`."""

import os
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import click
from rich.console import Console
from rich.progress import Progress

from service.channels.registry import load_settings
from service.intake import STORE_ERRORS, Intake
from service.queues import Queues
from service.store import keys
from service.store.export import restore, take_export
from service.store.export_file import BadExport, Export, lines_of, read_export, read_store_id
from service.store.store import Store
from workers.cli.open_store import counted, open_store, printable, read_store

_PIPE = "-"


@click.command()
@click.argument("file")
@click.option(
    "--force", is_flag=True, help="Replace FILE even if the store is empty, missing or another one."
)
def export(file: str, force: bool) -> None:
    """Save every game to FILE, or with - to standard output. The service may keep running."""
    kept = None
    with _progress() as progress:
        task = progress.add_task("Exporting", total=None)
        with read_store(load_settings()) as store:
            taken, source = take_export(store), store.backend.description
        emptiness = f"The store is empty ({source}). It may have been wiped, or the settings name another."
        lines = progress.track(lines_of(taken), len(taken.items) + 2, task_id=task)
        with _writing(file):
            if file == _PIPE:
                sys.stdout.buffer.writelines(lines)
                sys.stdout.buffer.flush()
            else:
                path = _path(file)
                is_guarded = not force and path.is_file() and path.stat().st_size > 0
                if is_guarded and taken.is_empty:
                    advice = f"{file} was not replaced; --force does so."
                    raise click.ClickException(printable(f"{emptiness} {advice}"))
                if is_guarded and _holds_more(path, taken):
                    kept = _beside(path, "kept", path.stat().st_mtime)
                _write_whole(path, lines, kept)
    click.echo(printable(f"Exported {_contents(taken)} to {file}. Keep it private."), err=file == _PIPE)
    if taken.is_empty:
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
    settings = load_settings()
    with _progress() as progress:
        taken = _read(file, progress)
        with open_store(settings, to_change=True) as store:
            task = progress.add_task("Importing", total=len(taken.items))
            restore(
                store,
                taken,
                lambda done: progress.advance(task, done),
                (lambda: _save_held(store, file)) if replace else None,
            )
            intake = Intake(store, Queues(store.redis), settings.rate_limits)
            # The import stands whatever happens here: the service's clock tells the tables that are left.
            with suppress(*STORE_ERRORS):
                while intake.continue_announcing():
                    pass
            progress.update(task, completed=len(taken.items))
    when = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(taken.taken_ms / 1000))
    click.echo(f"Imported {_contents(taken)}, as of {when}. No turn is charged for the time since.")


def _progress() -> Progress:
    """Drawn on a terminal only, so that a log or a cron mail holds just the outcome."""
    console = Console(stderr=True)
    return Progress(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)


def _contents(taken: Export) -> str:
    kinds = {keys.TABLE: "table", keys.PLAYER: "player", keys.GROUP: "group"}
    return "{}, {} and {}".format(*(counted(taken.count(prefix), noun) for prefix, noun in kinds.items()))


def _read(file: str, progress: Progress) -> Export:
    task = progress.add_task("Checking", total=None)
    try:
        with open(sys.stdin.fileno() if file == _PIPE else os.path.expanduser(file), "rb") as source:
            taken = read_export(source)
    except (BadExport, OSError) as error:
        why = error.strerror if isinstance(error, OSError) else error
        name = "standard input" if file == _PIPE else file
        raise click.ClickException(printable(f"Nothing was imported from {name}: {why}.")) from None
    progress.remove_task(task)
    return taken


def _holds_more(earlier: Path, taken: Export) -> bool:
    """Whether a file is the backup of another store, with records that this export lacks."""
    try:
        with earlier.open("rb") as file:
            store_id = read_store_id(file)
    except BadExport:
        return False
    if store_id and store_id == taken.store_id:
        return False
    with earlier.open("rb") as file, suppress(BadExport):
        return not read_export(file).records <= taken.records
    return True


def _save_held(store: Store, file: str) -> None:
    held = take_export(store)
    if held.items:
        path = _beside(_path("dicecup.jsonl" if file == _PIPE else file), "replaced", time.time())
        with _writing(f"Nothing was imported, as {path}"):
            _write_whole(path, lines_of(held))
        click.echo(printable(f"The store held {_contents(held)}. They are saved in {path}."))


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


def _write_whole(path: Path, lines: Iterable[bytes], keep_as: Path | None = None) -> None:
    """Write a file that only its owner can read. An earlier one stays until this one is on the disk."""
    if path.exists() and not path.is_file():
        raise OSError(0, "it is a folder or a device; name a file, or - for standard output")
    descriptor, draft = tempfile.mkstemp(prefix=".dicecup-export-", dir=path.parent)
    try:
        with open(descriptor, "wb") as file:
            file.writelines(lines)
            file.flush()
            os.fsync(descriptor)
        if keep_as:
            os.replace(path, keep_as)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
