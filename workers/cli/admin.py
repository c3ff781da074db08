"""`dicecup tables`, `close`, `block` and `unblock`."""

import logging
import re
import sys
import time
import unicodedata

import click

from service.app.storage import Records
from service.channels.channel import having
from service.channels.host_tools import HostTools, Identity, IdForm
from service.channels.registry import Settings, channels_for, load_settings
from service.chat.addresses import channel_of
from service.config.values import plain
from service.intake import Intake
from service.logs import set_up_logging
from service.queues import Queues
from service.table.model import Table
from service.web.listing import public_facts, recent_tables
from workers.cli.open_store import open_store, read_store
from workers.cli.printing import counted, printable

CLOSE_WITHIN = 10.0

_COLUMNS = "{:<7}{:<7}{:<10}{:<7}{:<7}{:<16}{}"
_HEADINGS = ("CODE", "GAME", "STATUS", "ROUND", "CLAIM", "DEADLINE (UTC)", "SEATS (LIVES)")
_TAKES_ANY_WORDS = {"ignore_unknown_options": True}


@click.command()
@click.option("--ids", is_flag=True, help="Show Telegram and browser ids, for `dicecup block`.")
def tables(ids: bool) -> None:
    """List open tables and those finished in the last day. Never shows dice."""
    settings, total = load_settings(), 0
    set_up_logging(settings, logging.WARNING)  # The log names each table that cannot be read.
    listed = {each.prefix for each, form in _id_forms(settings).items() if ids and form.is_listed}
    with read_store(settings) as store:
        for total, table in enumerate(recent_tables(store), 1):
            if total == 1:
                click.echo(_COLUMNS.format(*_HEADINGS))
            click.echo(printable(_row(table, _ids(store.directory.records(), table, listed))))
    click.echo(f"{counted(total, 'table')}." if total else "No tables.")


def _ids(records: Records, table: Table, listed: set[str]) -> list[list[str]]:
    """By seat, its player's addresses on the channels whose prefixes are `listed`."""
    players = (records.player(seat.player) if seat.player and listed else None for seat in table.seats)
    devices = (player.devices if player else [] for player in players)
    return [
        [each.address for each in own if channel_of(each.address) in listed and not each.part_of]
        for own in devices
    ]


def _row(table: Table, ids: list[list[str]]) -> str:
    facts = public_facts(table)
    deadline = time.strftime("%b %d %H:%M", time.gmtime(facts["deadline"])) if facts["deadline"] else "-"
    return _COLUMNS.format(
        *(facts[name] or "-" for name in ("code", "game", "status", "round", "claim")),
        deadline,
        ", ".join(_seat(table, number, ids[number]) for number in range(len(table.seats))),
    )


def _seat(table: Table, number: int, ids: list[str]) -> str:
    seat = table.seats[number]
    marks = {"on turn": table.turn_of(number) is not None, "away": seat.away, "won": number in table.winners}
    notes = [str(table.lives[number]), *(mark for mark, applies in marks.items() if applies), *ids]
    return f"{seat.name} ({', '.join(notes)})"


@click.command()
@click.argument("code", nargs=-1, required=True, metavar="CODE")
def close(code: tuple[str, ...]) -> None:
    """End a table, and tell its players. Exits with 1 if that has yet to happen."""
    settings = load_settings()
    name = "".join(filter(str.isalnum, _plain(code))).upper()
    with open_store(settings, to_change=True) as store:
        table = store.directory.records().table(name)
        if table is None:
            raise click.ClickException(printable(f"There is no table {name}. `dicecup tables` lists them."))
        if table.ending:
            click.echo(f"Table {name} was already over.")
            return
        Intake(store, Queues(store.redis), settings.rate_limits).close_table(name)
        give_up = time.monotonic() + CLOSE_WITHIN
        while (table := store.directory.records().table(name)) and not table.ending:
            is_working = store.heartbeat.is_alive("worker")
            if not is_working or time.monotonic() > give_up:
                why = "the workers are behind" if is_working else "no worker is running"
                click.echo(f"Table {name} is not closed yet: {why}. The order is stored, and will be obeyed.")
                sys.exit(1)
            time.sleep(0.05)
    by_us = table is not None and table.ending == "closed"
    click.echo(f"Table {name} is closed." if by_us else f"Table {name} ended before it could be closed.")


@click.command(context_settings=_TAKES_ANY_WORDS)
@click.argument("sender", nargs=-1, required=True, metavar="SENDER")
def block(sender: tuple[str, ...]) -> None:
    """Ignore the player with that Telegram id, browser id or phone number, on all their devices."""
    settings = load_settings()
    with open_store(settings, to_change=True) as store:
        who = _identify(_plain(sender), settings)
        is_new = store.blocks.block(who.address)
        store.backend.save()
        is_known = store.directory.records().player(who.address)
        note = "" if is_known else " Nobody by that id or number has been seen here."
    click.echo(f"{who.description} {'is now' if is_new else 'was already'} blocked.{note}")


@click.command(context_settings=_TAKES_ANY_WORDS)
@click.argument("sender", nargs=-1, required=True, metavar="SENDER")
def unblock(sender: tuple[str, ...]) -> None:
    """Listen to a blocked sender again."""
    settings = load_settings()
    with open_store(settings, to_change=True) as store:
        who = _identify(_plain(sender), settings)
        was_blocked = store.blocks.unblock(who.address)
        store.backend.save()
    click.echo(f"{who.description} {'is no longer' if was_blocked else 'was not'} blocked.")


def _plain(words: tuple[str, ...]) -> str:
    """Without the invisible marks and typographic dashes that come with a number copied from a phone."""
    visible = "".join(
        char for char in plain(" ".join(words)) if unicodedata.category(char) not in ("Cf", "Cs")
    )
    return visible.strip(" \t\r\n\"'“”‘’<>.,;")


def _id_forms(settings: Settings) -> dict[HostTools, IdForm]:
    return {each: each.id_form for each in having(HostTools, channels_for(settings).values()) if each.id_form}


def _identify(text: str, settings: Settings) -> Identity:
    """Digits that could belong to two channels are refused, not guessed at."""
    forms = _id_forms(settings)
    label = re.match(rf"(?i)(?:{'|'.join(f'({form.label})' for form in forms.values())})?[:\s]*", text)
    assert label
    found = {}
    for (channel, form), is_labelled in zip(forms.items(), label.groups(), strict=True):
        try:
            who = channel.identify(text[label.end() :])
        except ValueError as advice:
            raise click.ClickException(str(advice)) from None
        if who and (is_labelled or not any(label.groups())):
            found[form.kind] = who
    if not found:
        examples = ", or ".join(f"{form.kind} {form.example}" for form in forms.values())
        raise click.ClickException(f"SENDER must be {examples}.")
    if len(found) > 1:
        choices = " or ".join(who.unambiguous for who in found.values())
        raise click.ClickException(f"That could be {' or '.join(found)}. Write {choices}.")
    return next(iter(found.values()))
