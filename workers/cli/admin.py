"""`dicecup tables`, `close`, `block` and `unblock`."""

import re
import sys
import time
import unicodedata

import click
import phonenumbers

from service.channels.registry import Settings, load_settings
from service.channels.sms import SMS
from service.channels.telegram import TELEGRAM
from service.chat.addresses import address, channel_of, local_id
from service.config.values import phone_number, region_of
from service.intake import Intake
from service.queues import Queues
from service.store.store import Store
from service.table.model import Table
from service.web.listing import public_facts, recent_tables
from workers.cli.open_store import counted, open_store, printable

CLOSE_WITHIN = 10.0

_COLUMNS = "{:<7}{:<7}{:<10}{:<7}{:<7}{:<16}{}"
_EXAMPLES = "a Telegram id such as 123456789, or a phone number with its country code such as +12025550123"
_TAKES_ANY_WORDS = {"ignore_unknown_options": True}


@click.command()
@click.option("--ids", is_flag=True, help="Show Telegram players' ids, for `dicecup block`.")
def tables(ids: bool) -> None:
    """List open tables and those finished in the last day. Never shows dice."""
    total = 0
    with open_store(load_settings()) as store:
        for total, table in enumerate(recent_tables(store), 1):
            if total == 1:
                heads = ("CODE", "GAME", "STATUS", "ROUND", "CLAIM", "DEADLINE (UTC)", "SEATS (LIVES)")
                click.echo(_COLUMNS.format(*heads))
            click.echo(printable(_row(table, ids)))
    click.echo(f"{counted(total, 'table')}." if total else "No tables.")


def _row(table: Table, with_ids: bool) -> str:
    facts, seats = public_facts(table), []
    for seat, shown in zip(table.seats, facts["seats"], strict=True):
        marks = {
            "on turn": seat.name == facts["turn"],
            "away": seat.away,
            "won": seat.name in facts["winners"],
        }
        notes = [str(shown["lives"]), *(mark for mark, applies in marks.items() if applies)]
        if with_ids and seat.player and channel_of(seat.player) == TELEGRAM:
            notes.append(seat.player)
        seats.append(f"{seat.name} ({', '.join(notes)})")
    deadline = time.strftime("%b %d %H:%M", time.gmtime(facts["deadline"])) if facts["deadline"] else "-"
    return _COLUMNS.format(
        *(facts[name] or "-" for name in ("code", "game", "status", "round", "claim")),
        deadline,
        ", ".join(seats),
    )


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
    """Ignore everything from a Telegram id or a phone number."""
    settings = load_settings()
    with open_store(settings, to_change=True) as store:
        who = _read_sender(_plain(sender), settings)
        is_new = store.directory.block(who)
        store.backend.save()
        note = "" if _is_known(store, who) else " Nobody by that id or number has been seen here."
    click.echo(f"{_described(who)} {'is now' if is_new else 'was already'} blocked.{note}")


@click.command(context_settings=_TAKES_ANY_WORDS)
@click.argument("sender", nargs=-1, required=True, metavar="SENDER")
def unblock(sender: tuple[str, ...]) -> None:
    """Listen to a blocked sender again."""
    settings = load_settings()
    with open_store(settings, to_change=True) as store:
        who = _read_sender(_plain(sender), settings)
        was_blocked = store.directory.unblock(who)
        store.backend.save()
    click.echo(f"{_described(who)} {'is no longer' if was_blocked else 'was not'} blocked.")


def _plain(words: tuple[str, ...]) -> str:
    """Without the invisible marks and typographic dashes that come with a number copied from a phone."""
    text = unicodedata.normalize("NFKC", " ".join(words))
    visible = "".join(char for char in text if unicodedata.category(char) not in ("Cf", "Cs"))
    return re.sub("[‐‑‒–—−]", "-", visible).strip(" \t\r\n\"'“”‘’<>.,;")


def _read_sender(text: str, settings: Settings) -> str:
    """The sender's address. Digits that could be either kind are refused, not guessed at."""
    label = re.match(r"(?i)(?:(tg://user\?id=|telegram(?: id)?|tg|id)|(sms|tel|phone))?[:\s]*", text)
    assert label
    text, is_id, is_number = text[label.end() :], bool(label[1]), bool(label[2])
    if text.startswith("@"):
        raise click.ClickException("dicecup keeps no user names. `dicecup tables --ids` shows players' ids.")
    if re.fullmatch(r"-[0-9]+", text):
        raise click.ClickException("That is a group's id. To keep groups out, set DICECUP_ALLOWED_CHATS.")
    number = None if is_id else _number(text, settings)
    if is_number or not re.fullmatch(r"[1-9][0-9]{0,18}", text):
        if number is None:
            raise click.ClickException(f"SENDER must be {_EXAMPLES}.")
        return address(SMS, number)
    if number:
        raise click.ClickException(
            f"That could be a Telegram id or a phone number. Write tg:{text} or {number}."
        )
    return address(TELEGRAM, text)


def _number(text: str, settings: Settings) -> str | None:
    """Without a country code it is read as someone in the country of our own number would dial it."""
    try:
        return phone_number(text)
    except ValueError:
        if not (settings.twilio_from_number and re.fullmatch(r"[0-9 ()./-]+", text)):
            return None
    try:
        number = phonenumbers.parse(text, region_of(settings.twilio_from_number))
    except phonenumbers.NumberParseException:
        return None
    is_valid = phonenumbers.is_valid_number(number)
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164) if is_valid else None


def _is_known(store: Store, sender: str) -> bool:
    return store.directory.records().player(sender) is not None


def _described(sender: str) -> str:
    name = local_id(sender)
    return f"Telegram user {name}" if channel_of(sender) == TELEGRAM else f"The number ending in {name[-4:]}"
