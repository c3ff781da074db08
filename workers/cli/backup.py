"""`dicecup export` and `dicecup import`."""

import os
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

import click
from rich.console import Console
from rich.progress import Progress

from service.channels.registry import load_settings
from service.store import keys
from service.store.export import restore, take_export
from service.store.export_file import BadExport, Export, lines_of, read_export
from workers.cli.open_store import counted, open_store, printable

_PIPE = "-"


@click.command()
@click.argument("file")
def export(file: str) -> None:
    """Save every game to FILE, or with - to standard output. The service may keep running."""
    with open_store(load_settings()) as store, _progress() as progress:
        task = progress.add_task("Exporting", total=None)
        taken = take_export(store)
        lines = progress.track(lines_of(taken), len(taken.items) + 2, task_id=task)
        try:
            if file == _PIPE:
                sys.stdout.buffer.writelines(lines)
                sys.stdout.buffer.flush()
            else:
                _write_whole(Path(os.path.realpath(os.path.expanduser(file))), lines)
        except OSError as error:
            raise click.ClickException(printable(f"{file} was not written: {error.strerror}.")) from None
    click.echo(printable(f"Exported {_contents(taken)} to {file}. Keep it private."), err=file == _PIPE)


@click.command(name="import")
@click.argument("file")
def import_(file: str) -> None:
    """Restore an export into an empty store, all or nothing. With - it reads standard input."""
    settings = load_settings()
    with _progress() as progress:
        taken = _read(file, progress)
        with open_store(settings, to_change=True) as store:
            task = progress.add_task("Importing", total=len(taken.items))
            restore(store, taken, lambda done: progress.advance(task, done))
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


def _write_whole(path: Path, lines: Iterable[bytes]) -> None:
    """Readable by its owner alone. An earlier backup stays until this one is on the disk."""
    if path.exists() and not path.is_file():
        raise OSError(0, "it is a folder or a device; name a file, or - for standard output")
    descriptor, draft = tempfile.mkstemp(prefix=".dicecup-export-", dir=path.parent)
    try:
        with open(descriptor, "wb") as file:
            file.writelines(lines)
            file.flush()
            os.fsync(descriptor)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
