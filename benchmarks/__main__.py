"""`make bench`, or `python -m benchmarks`."""

import os
import shutil
import tempfile
from functools import partial
from importlib import import_module
from pathlib import Path

import click

from benchmarks.chaos.setups import SETUPS
from service.channels.registry import Settings
from service.config.sources import env_name
from tests.support.machine import installed
from tests.support.redis_server import REDIS_PROGRAMS

SPEED = ("starts", "joins", "taps", "history", "deadlines", "distance", "messages", "turns", "size", "saves")
_MODULES = {"chaos": "benchmarks.chaos.report", "words": "benchmarks.words"}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice([*SPEED, "words", "pictures", "waiting", "chaos"]))
@click.option("--scale", type=click.FloatRange(0.02), default=1.0, help="Run a share of the full size.")
@click.option("--seed", default=1, help="For the chaos run's players and faults.")
@click.option(
    "--setup",
    "only",
    multiple=True,
    type=click.Choice([each.name for each in SETUPS]),
    help="Limit the chaos run to these.",
)
@click.option(
    "--minutes",
    type=click.FloatRange(0, min_open=True),
    help="Stop the chaos run after that long, as Ctrl-C does, and check what it has played.",
)
@click.option(
    "--evidence",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep the chaos run's files in this new folder. If it holds a run already, check that again.",
)
def main(
    names: tuple[str, ...],
    scale: float,
    seed: int,
    only: tuple[str, ...],
    minutes: float | None,
    evidence: Path | None,
) -> None:
    """Run the named benchmarks, or else those of speed and words. Exits with 1 if a target is missed."""
    if not installed(*REDIS_PROGRAMS):
        raise SystemExit("The benchmarks need redis-server or valkey-server on the PATH.")
    _forget_real_settings()
    all_met = True
    for name in names or (*SPEED, "words"):
        module = import_module(_MODULES.get(name, f"benchmarks.speed.{name}"))
        measure = (
            partial(module.measure, seed=seed, only=only, minutes=minutes)
            if name == "chaos"
            else module.measure
        )
        click.echo(f"{name}: {module.__doc__.splitlines()[0]} (load before: {os.getloadavg()[0]:.1f})")
        kept = evidence and evidence.absolute() if name == "chaos" else None
        folder, is_met = kept or Path(tempfile.mkdtemp(prefix=f"dicecup-{name}-")), False
        try:
            figures = measure(folder, scale)
            click.echo("\n".join(map(str, figures)))
            is_met = all(figure.is_met for figure in figures)
        finally:
            shutil.rmtree(folder) if is_met and not kept else click.echo(f"  Its files are kept in {folder}")
        all_met &= is_met
    raise SystemExit(not all_met)


def _forget_real_settings() -> None:
    """A host's own Redis, bot or phone number must never be used."""
    ours = set(map(env_name, Settings.model_fields))
    for name in list(os.environ):
        if name.upper() in ours or name.upper().startswith("DICECUP_"):
            del os.environ[name]


if __name__ == "__main__":
    main()
