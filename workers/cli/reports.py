"""`dicecup usage` and `dicecup failed`."""

import time

import click

from service.channels.registry import load_settings
from service.logs import redact
from service.store.set_aside import failures
from service.store.usage import COLUMNS
from workers.cli.open_store import read_store
from workers.cli.printing import counted, printable

_USAGE = "{:<12}{:>7}{:>9}{:>10}{:>14}"
_FAILED = "{:<20} {:<10} {:<7} {:<6} {:<38} {}"
_LONGEST_CELL = 80


@click.command()
def usage() -> None:
    """Show games begun, players, messages and SMS segments for each of the last 30 days."""
    with read_store(load_settings()) as store:
        days = store.usage.by_day(store.clock())
    click.echo(_USAGE.format("DAY (UTC)", "GAMES", "PLAYERS", "MESSAGES", "SMS SEGMENTS"))
    for day, counts in days.items():
        click.echo(_USAGE.format(day.isoformat(), *(f"{counts[name]:,}" for name in COLUMNS)))
    totals = {name: f"{sum(counts[name] for counts in days.values()):,}" for name in COLUMNS}
    # Nobody is recognised from one day to the next, so players cannot be added up.
    click.echo(_USAGE.format("Total", *(totals | {"players": "-"}).values()))


@click.command()
def failed() -> None:
    """List the inputs that raised an error and were set aside. Never shows their text or sender."""
    with read_store(load_settings()) as store:
        found = failures(store.redis)
    if not found:
        click.echo("No input has been set aside.")
        return
    click.echo(_FAILED.format("ARRIVED (UTC)", "KIND", "CHANNEL", "TABLE", "ID", "ERROR"))
    for each in found:
        when = "" if each.arrived is None else time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(each.arrived))
        cells = (each.kind, each.channel, each.table, each.id, each.error)
        click.echo(_FAILED.format(when or "-", *map(_cell, cells)))
    click.echo(
        f"{counted(len(found), 'input')} set aside. The log has each traceback, under `input set aside`."
    )


def _cell(text: str) -> str:
    # Cut with room to spare first, so that the end of a phone number is still recognised.
    return printable(redact(text[: 2 * _LONGEST_CELL])[:_LONGEST_CELL]) or "-"
