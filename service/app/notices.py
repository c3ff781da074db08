"""How a feature tells or asks one person something, wherever they are, and takes it back."""

from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace

from service.app.context import Context
from service.app.feature import Step
from service.chat.messages import Post
from service.chat.narrator.notices import Notice, Words, mention, notice_messages, taken_back
from service.chat.narrator.who import Urgency
from service.chat.text import lines
from service.chat.translator import Translator
from service.table.model import Table

INVITATION = "invitation"


def notify(
    context: Context,
    player_id: str,
    words: Words,
    urgency: Urgency = Urgency.RING,
    table: Table | None = None,
    subject: str = "",
) -> None:
    """Send a notice to the device that suits its urgency. A ring waits for the end of quiet hours.

    `table` is the one that it is about. With a `subject` it can be taken back, and replaces an earlier one.
    """
    group = context.known_group(table.group) if table else None
    if table and subject == INVITATION:
        words = partial(_with_additions, context, table, player_id, words)
    reader, code = context.reader(player_id, group), table.code if table else None
    context.send(*notice_messages(reader, words, urgency, context.now, code, subject))
    if table and group and urgency is Urgency.RING and (to := reader.rung_at).uses_card:
        player = context.player(player_id)
        member = (player.marked(player.shown_name), to.address)
        text = mention([member], words(context.group_translator(group)).text)
        post = partial(Post, to=group.address, topic=table.topic, table=table.code, fleeting=True)
        context.send(post(text=text, silent=to.is_at_night(context.now)))


def _with_additions(context: Context, table: Table, player_id: str, words: Words, tr: Translator) -> Notice:
    """An invitation says what the features add to the lobby, as accepting it may deal at once."""
    notice, ctx = words(tr), context.view_in(tr, table, context.records.player(player_id))
    return replace(notice, text=lines(notice.text, ctx.additions.to_lobby(ctx)))


def take_back(context: Context, player_id: str, subject: str, table: Table | None = None) -> None:
    """Remove a notice from their chat and their screens. If it still waits for the morning, it never goes."""
    context.send(*taken_back(context.reader(player_id, None).devices, table.code if table else None, subject))


def invite(context: Context, player_ids: Iterable[str], table: Table, words: Words) -> None:
    """Ask people to a group's new lobby. Whoever is told things in that group has the lobby itself."""
    group = context.known_group(table.group)
    for player_id in player_ids:
        if player_id not in table.players() and not context.reader(player_id, group).rung_at.in_group:
            notify(context, player_id, words, Urgency.RING, table, INVITATION)


def end_invitations(context: Context, player_ids: Iterable[str], step: Step) -> None:
    """After a step in a lobby: take its invitation back from whoever has sat down, and at last from all."""
    before, table = step.before, step.table
    for player_id in player_ids if before.status == "lobby" else ():
        if player_id not in before.players() and (table.status != "lobby" or player_id in table.players()):
            take_back(context, player_id, INVITATION, table)
