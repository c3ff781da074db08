"""`/replay`: a game told again, in a chat or on the page."""

from msgspec import Struct

from service.app.feature import CommandSpec, Feature, Viewer
from service.app.requester import Requester
from service.chat.parser.numerals import read_number
from service.chat.parser.tokens import Tokens
from service.chat.parser.vocabulary import Word
from service.chat.translator import later
from service.chat.views import refusals
from service.features.replay.views import DrawnReplay, drawn_replay, replay
from service.table.events import Why
from service.table.model import Table


class Replay(Struct, frozen=True):
    page: int | None = None
    """Counted from the game's end. None asks for the opening."""


def _read_page(rest: Tokens) -> Replay | None:
    return Replay(page) if (page := read_number(rest)) else None


def _show(requester: Requester, table: Table, command: Replay) -> None:
    context, player = requester.context, requester.player
    ctx = context.view_context(table, player)
    if table.game is None:
        why = refusals.why_no_dice(table, table.seat_of(player.id))
        requester.reply(refusals.refusal(ctx, why or Why.NOT_BEGUN), may_post=False)
    else:
        text, buttons = replay(ctx, context.story(table), command.page)
        requester.reply_in_place(text, buttons, may_post=player.id in table.players())


def _screen(viewer: Viewer) -> DrawnReplay:
    ctx = viewer.view_context()
    return drawn_replay(ctx, viewer.context.story(ctx.table))


_WORD = Word(
    later("/replay"),
    Replay(),
    _read_page,
    manner="looks",
    help=later("Replay the game, and see the bluffs"),
    topic="friends",
)
FEATURE = Feature(
    commands=[
        CommandSpec(Replay, [_WORD], at_table=_show, seeks="shown", is_request=True, may_be_anonymous=True)
    ],
    screens={"tables/{code}/replay": _screen},
)
