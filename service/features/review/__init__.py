"""`/review`: my three costliest decisions in a game that is over, in private or in the page's replay."""

from msgspec import Struct

from service.app.context import Context
from service.app.feature import CommandSpec, Feature, Viewer
from service.app.requester import Requester
from service.chat.parser.vocabulary import Word
from service.chat.text import Text
from service.chat.translator import later
from service.chat.view_context import ViewContext
from service.features.review.views import review
from service.table.clocks import FINISHED_KEPT
from service.table.model import Table
from service.table.options import DAY


class Review(Struct, frozen=True):
    pass


def _review_or_why_not(context: Context, ctx: ViewContext, player: str) -> Text:
    table, tr, seat = ctx.table, ctx.tr, ctx.table.seat_of(player)
    if seat is None:
        return tr.say("You did not play in that game, and a review is of your own moves.")
    if table.ending is None:
        return tr.say("A review comes once the game is over.")
    if not table.seeds:
        return tr.say("That game began before I kept the moves that a review needs.")
    return review(ctx, context.history(table.code), seat)


def _show(requester: Requester, table: Table, command: Review) -> None:
    context, player = requester.context, requester.player
    if player.reachable:
        requester.reply(_review_or_why_not(context, context.view_context(table, player), player.id))
    else:
        requester.reply(requester.open_private_chat(), may_post=False)


def _has_a_table(requester: Requester, command: Review) -> bool:
    player, records = requester.player, requester.context.records
    if code := requester.input.table:
        return records.table(code) is not None
    if requester.parsed.code or not requester.in_private:
        return bool(requester.parsed.code or requester.group_table)
    return bool(player.tables or (player.past_tables and records.table(player.past_tables[-1])))


def _nothing_to_review(requester: Requester, command: Review) -> None:
    template = later("There is no game to review. One is kept for {n} days after it ends.")
    requester.reply(requester.tr.say(template, n=FINISHED_KEPT // DAY), may_post=False)


def _screen(viewer: Viewer) -> Text:
    return _review_or_why_not(viewer.context, viewer.view_context(), viewer.player.id)


_WORD = Word(
    later("/review"), Review(), manner="looks", help=later("See which moves cost you most"), topic="friends"
)
FEATURE = Feature(
    commands=[
        CommandSpec(
            Review,
            [_WORD],
            run=_nothing_to_review,
            at_table=_show,
            needs_table=_has_a_table,
            seeks="last",
            is_request=True,
        )
    ],
    screens={"tables/{code}/review": _screen},
)
