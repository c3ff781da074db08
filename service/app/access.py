"""Who may open a table, and where."""

from service.app.context import Context
from service.app.records import Player
from service.app.requester import Requester
from service.chat.addresses import local_id
from service.table.model import Table


def may_open_tables(requester: Requester) -> bool:
    """If not, the requester is told why."""
    context, tr, deployment = requester.context, requester.tr, requester.context.deployment
    chat = requester.input.group or requester.input.sender
    known_as = {chat, requester.group.id} if requester.group else {chat}
    if deployment.invite_only:
        if deployment.is_allowed_chat(*known_as) or _is_invited(context, requester.player):
            return True
        text = tr.say(
            "You can open tables here once you have sat at one in my host's own chats. "
            "/join with a friend's code gets you a seat."
        )
    elif deployment.channel(chat).allows_tables_in(known_as):
        return True
    else:
        text = tr.say("My host has not allowed tables in this chat. Its id is {id}.", id=local_id(chat))
    requester.reply(text, may_post=False)
    return False


def note_seated(context: Context, player: Player, table: Table) -> None:
    """Noted with invitations off too, as the table will be gone by the time that a host turns them on."""
    player.invited = player.invited or _belongs_to_allowed_chat(context, table)


def _is_invited(context: Context, player: Player) -> bool:
    # A seat taken before its chat was allowed, or in format 1, shows only in these lists.
    tables = filter(None, map(context.records.table, [*player.tables, *player.past_tables]))
    player.invited = (
        player.invited
        or any(_is_allowed_group(context, group) for group in (*player.groups, *player.ranked_in))
        or any(
            _belongs_to_allowed_chat(context, table) and any(seat.player == player.id for seat in table.seats)
            for table in tables
        )
    )
    return player.invited


def _belongs_to_allowed_chat(context: Context, table: Table) -> bool:
    if table.group:
        return _is_allowed_group(context, table.group)
    # With no group, it belongs to the private chat of whoever opened it.
    opener = context.records.player(table.seats[0].player or "") if table.seats else None
    return any(
        context.deployment.is_allowed_chat(each.address) for each in (opener.devices if opener else ())
    )


def _is_allowed_group(context: Context, group_id: str) -> bool:
    group = context.known_group(group_id)
    return context.deployment.is_allowed_chat(group_id, group.address if group else group_id)
