"""Keeping players' and groups' records in step with the tables that they sit at."""

from collections.abc import Iterable

from service.app import access, withdrawals
from service.app.context import Context
from service.app.records import STRANGER_KEPT, Career, Player
from service.app.requester import Requester
from service.chat.messages import Post
from service.chat.text import Text
from service.table.model import Table

TABLES_PER_PLAYER = 10


def has_room(requester: Requester, joining: str | None = None) -> bool:
    """If the requester may not sit at one more table, they are told so."""
    player = requester.player
    # A table that the store has lost never tells its players that it is over.
    player.tables = [table.code for table in requester.context.tables_of(player)]
    if sum(code != joining for code in player.tables) < TABLES_PER_PLAYER:
        return True
    text = requester.tr.say(
        "You are at {n} tables, which is the limit. /leave one first.", n=TABLES_PER_PLAYER
    )
    requester.reply(text, may_post=False)
    return False


def welcome(requester: Requester, table: Table) -> None:
    """For a player who has just sat down."""
    player = requester.player
    note_presence(requester, table)
    if requester.tr.can.metered and player.language is None:
        # A phone tells us no language, so it takes that of the first table that it joins.
        player.language = _language_at(requester.context, table)
    if player.reachable is None:
        # Only trying shows whether they ever started the bot. If not, we learn it well before the deal.
        player.reachable = True
        text = requester.tr.say("You are seated at table {code}. Your dice will come here.", code=table.code)
        requester.context.send(Post(to=player.address, text=text, silent=True))


def _language_at(context: Context, table: Table) -> str | None:
    if group := context.known_group(table.group):
        return group.language
    first = context.records.player(table.seats[0].player or "")
    return (first.chosen_language or first.language) if first else None


def name_hint(requester: Requester) -> Text:
    """A phone number comes with no name."""
    return (
        []
        if requester.name
        else requester.tr.say("What is your name? Reply with just that, or as in /name Dave.")
    )


def note_presence(requester: Requester, table: Table) -> None:
    player, group = requester.player, requester.context.known_group(requester.input.group)
    if group and group.id == table.group and group.id not in player.groups and player.id in table.players():
        player.groups.append(group.id)


def update_table_lists(context: Context, table: Table, others: Iterable[str | None]) -> None:
    """Make each player's lists of tables true of this one."""
    concerned, invites = table.players(), access.belongs_to_allowed_chat(context, table)
    named = {seat.player for seat in table.all_seats()}
    if table.duel and table.duel.player:
        note_visit(context, context.player(table.duel.player), table.code)
    for player_id in {*named, *others}:
        if player_id is None or (player := context.records.player(player_id)) is None:
            continue
        is_current = player_id in concerned and not table.ending
        _keep(player.tables, table.code, is_current)
        _keep(player.past_tables, table.code, player_id in named and not is_current)
        note_visit(context, player, table.code)
        # Noted with invitations off too, as the table will be gone by the time that a host turns them on.
        player.invited |= invites and table.seat_of(player_id) is not None


def delete_table(context: Context, table: Table) -> None:
    if (group := context.known_group(table.group)) and group.tables.get(table.topic or 0) == table.code:
        del group.tables[table.topic or 0]
    # An inline message is a group only for as long as it has a table.
    ends_group = context.deployment.is_inline(table.group) and not (group and group.tables)
    if group and ends_group:
        context.records.drop(group)
    for seat in table.all_seats():
        if seat.player and (player := context.records.player(seat.player)):
            _keep(player.tables, table.code, False)
            _keep(player.past_tables, table.code, False)
            note_visit(context, player, table.code)
            if ends_group and table.group in player.groups:
                player.groups.remove(table.group)
    withdrawals.note_deleted(context, table)
    context.records.drop(table)


def note_visit(context: Context, player: Player, code: str) -> None:
    """Remember a table that is on neither of the player's lists, so that erasing them will reach it."""
    if code not in player.tables and code not in player.past_tables:
        career = context.records.get(Career, player.id) or Career(player.id)
        recent = context.now - STRANGER_KEPT
        kept = {each: at for each, at in career.tables.items() if at > recent or context.records.table(each)}
        career.tables = kept | {code: context.now}
        context.records.put(career)


def _keep(codes: list[str], code: str, wanted: bool) -> None:
    if wanted and code not in codes:
        codes.append(code)
    elif not wanted and code in codes:
        codes.remove(code)
