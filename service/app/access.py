"""Who may open a table, and where."""

from collections.abc import Sequence

from service.app.context import Context
from service.app.records import Player
from service.app.requester import Requester
from service.chat.addresses import local_id
from service.chat.commands import Open
from service.chat.text import Text
from service.chat.translator import Translator
from service.table.model import Table


def may_open_tables(requester: Requester, is_rematch: bool = False) -> bool:
    """If not, the requester is told why. An inline message's chat is unknown, so it goes by the person."""
    received, tr, group = requester.input, requester.tr, requester.group
    is_lobby = isinstance(requester.parsed.command, Open)
    if requester.is_inline and not (is_lobby or is_rematch):
        # No button of ours on such a message holds this command.
        requester.reply(tr.say("That can't be done on this message."), may_post=False)
        return False
    chats = [received.sender] if requester.is_inline else [received.group or received.sender]
    chats += [group.id] if group and not requester.is_inline else []
    if is_allowed(requester.context, requester.player, chats):
        return True
    if requester.is_inline and is_lobby:
        text = tr.say("Whoever sent this must tap Join first.")
    elif requester.context.deployment.invite_only:
        text = tr.say(
            "You can open tables here once you have sat at one in my host's own chats. "
            "/join with a friend's code gets you a seat."
        )
    elif requester.is_inline:
        text = not_allowed(tr)
    else:
        text = tr.say("My host has not allowed tables in this chat. Its id is {id}.", id=local_id(chats[0]))
    requester.reply(text, may_post=False)
    return False


def is_allowed(context: Context, player: Player, chat: Sequence[str]) -> bool:
    """Whether the host lets the player open tables in the chat that has these addresses."""
    deployment = context.deployment
    if deployment.invite_only:
        return deployment.is_allowed_chat(*chat) or _is_invited(context, player)
    return deployment.channel(chat[0]).allows_tables_in(chat)


def not_allowed(tr: Translator) -> Text:
    return tr.say("My host has not allowed you to open tables.")


def _is_invited(context: Context, player: Player) -> bool:
    # A seat taken before its chat was allowed, or in format 1, shows only in these lists.
    tables = filter(None, map(context.records.table, [*player.tables, *player.past_tables]))
    player.invited = (
        player.invited
        or any(_is_allowed_group(context, group) for group in (*player.groups, *player.ranked_in))
        or any(
            belongs_to_allowed_chat(context, table) and any(seat.player == player.id for seat in table.seats)
            for table in tables
        )
    )
    return player.invited


def belongs_to_allowed_chat(context: Context, table: Table) -> bool:
    if table.group and not context.deployment.is_inline(table.group):
        return _is_allowed_group(context, table.group)
    # With no group that a host could list, it belongs to the private chat of whoever opened it.
    opener = context.records.player(table.seats[0].player or "") if table.seats else None
    return any(
        context.deployment.is_allowed_chat(each.address) for each in (opener.devices if opener else ())
    )


def _is_allowed_group(context: Context, group_id: str) -> bool:
    group = context.known_group(group_id)
    return context.deployment.is_allowed_chat(group_id, group.address if group else group_id)
