"""Keeping players' and groups' records in step with the tables that they sit at."""

from collections.abc import Iterable

from service.chat.messages import Post
from service.chat.text import Text
from service.desk.callers import Caller
from service.desk.desk import Desk
from service.table.model import Table

TABLES_PER_PLAYER = 10


def has_room(caller: Caller, joining: str | None = None) -> bool:
    """If the caller may not sit at one more table, they are told so."""
    if sum(code != joining for code in caller.player.tables) < TABLES_PER_PLAYER:
        return True
    text = caller.voice.say(
        "You are at {n} tables, which is the limit. /leave one first.", n=TABLES_PER_PLAYER
    )
    caller.reply(text, may_post=False)
    return False


def welcome(caller: Caller, table: Table) -> None:
    """For a player who has just sat down."""
    player = caller.player
    note_presence(caller, table)
    if caller.voice.by_text and player.language is None:
        # A phone tells us no language, so it takes that of the first table that it joins.
        player.language = _language_at(caller.desk, table)
    if player.reachable is None:
        # Only trying shows whether they ever started the bot. If not, we learn it well before the deal.
        player.reachable = True
        text = caller.voice.say("You are seated at table {code}. Your dice will come here.", code=table.code)
        caller.desk.send(Post(to=player.id, text=text, silent=True))


def _language_at(desk: Desk, table: Table) -> str | None:
    if group := desk.known_group(table.group):
        return group.language
    first = desk.records.player(table.seats[0].player or "")
    return (first.chosen_language or first.language) if first else None


def name_hint(caller: Caller) -> Text:
    """A phone number comes with no name."""
    return [] if caller.name else caller.voice.say("Choose a name like this: /name Dave.")


def note_presence(caller: Caller, table: Table) -> None:
    player, group = caller.player, caller.desk.known_group(caller.said.group)
    if group and group.id == table.group and group.id not in player.groups and player.id in table.players():
        player.groups.append(group.id)


def link(desk: Desk, table: Table, others: Iterable[str | None] = ()) -> None:
    """Make each player's lists of tables true of this one."""
    concerned = table.players()
    named = {seat.player for seat in (*table.seats, *table.booked)}
    for player_id in {*named, *others}:
        if player_id is None or (player := desk.records.player(player_id)) is None:
            continue
        is_current = player_id in concerned and not table.ending
        _keep(player.tables, table.code, is_current)
        _keep(player.past_tables, table.code, player_id in named and not is_current)


def clear_away(desk: Desk, table: Table) -> None:
    """Delete a table that has been finished for long enough."""
    named = [seat.player for seat in (*table.seats, *table.booked)]
    table.seats, table.booked = [], []
    link(desk, table, named)
    if (group := desk.known_group(table.group)) and group.tables.get(table.topic or 0) == table.code:
        del group.tables[table.topic or 0]
    desk.records.drop(table)


def _keep(codes: list[str], code: str, wanted: bool) -> None:
    if wanted and code not in codes:
        codes.append(code)
    elif not wanted and code in codes:
        codes.remove(code)
