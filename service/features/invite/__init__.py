"""`/invite` and `/share`: the ways into my table or, if I have none, the ways to play with friends."""

from msgspec import Struct

from service.app.feature import CommandSpec, Feature
from service.app.requester import Requester
from service.chat.commands import ADDED_TO_GROUP, Ignore
from service.chat.parser.vocabulary import Word
from service.chat.text import Span, lines
from service.chat.translator import later
from service.chat.views import guides, lobby
from service.chat.views.game_list import game_buttons, game_commands
from service.chat.views.lobby_keys import share_button
from service.table.model import Table


class Invite(Struct, frozen=True):
    pass


def _has_table(requester: Requester, command: Invite) -> bool:
    if requester.in_private:
        return bool(requester.tables_in_hand)
    return (table := requester.group_table) is not None and not table.ending


def _invite_to_play(requester: Requester, command: Invite) -> None:
    tr, channel = requester.tr, requester.context.deployment.channel(requester.input.sender)
    text = tr.say("Open a table with {games}, and then invite your friends.", games=game_commands(tr))
    buttons = [*game_buttons(tr), *guides.add_me(tr, channel)]
    requester.reply_in_place(lines(text, guides.inline_hint(tr, channel)), buttons)


def _invite_to_table(requester: Requester, table: Table, command: Invite) -> None:
    ctx = requester.context.view_context(table, requester.player)
    tr, channel = ctx.tr, ctx.deployment.channel(requester.input.sender)
    text = lines(
        tr.say("Friends join with the code {code}.", code=Span(table.code, "code")),
        tr.say("Whoever joins now plays in the rematch.") if table.game else None,
        lobby.invitations(ctx),
    )
    share = share_button(ctx) if tr.can.edits else []
    requester.reply_in_place(text, [share, *guides.add_me(tr, channel)] if share else None)


_WORD = Word(
    later("/invite"),
    Invite(),
    deep_link=lambda payload: Ignore() if payload == ADDED_TO_GROUP else None,
    manner="looks",
    help=later("Invite friends"),
    topic="lobby",
)
FEATURE = Feature(
    commands=[
        CommandSpec(
            Invite,
            [_WORD],
            _invite_to_play,
            _invite_to_table,
            _has_table,
            fits=lambda table, player, command: table.game is None,
            is_request=True,
        )
    ]
)
