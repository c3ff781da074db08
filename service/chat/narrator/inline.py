"""Words for a group that is one inline message: the lobby, then the card, then the result, all by edits.

An edit rings nobody, so it is no turn's notice. Whoever has a private chat is told everything there, as at
a table with no group. For the others the card also shows how the latest rounds ended.
"""

from collections.abc import Sequence
from functools import partial

from engine.events import AnyCall, AnyClaim
from service.chat.messages import Card, Message
from service.chat.narrator import parts
from service.chat.narrator.audience import Audience, Recipient
from service.chat.narrator.lessons import teach
from service.chat.text import Text, bold, lines, paragraphs
from service.chat.view_context import ViewContext
from service.chat.views import card, lobby
from service.chat.views.lobby_keys import lobby_keyboard, private_chat_button
from service.chat.views.story import round_report, story_line
from service.table.events import Finished, News, Restored, TableEvent, VoteFailed, ends_round

REVEALS_SHOWN = 2


def inline_messages(
    audience: Audience, ctx: ViewContext, group: Recipient, events: Sequence[TableEvent]
) -> list[Message]:
    table, state = ctx.table, ctx.read_state
    edit = partial(Card, to=group.address, table=table.code)
    if table.ending:  # Only once: by a later step the message may show the rematch.
        return [_result(ctx, group)] if Finished() in events else []
    if table.game is None:
        text = paragraphs(_last_result(ctx), lobby.lobby_text(ctx))
        return [edit(text=text, buttons=lobby_keyboard(ctx, in_group=True))]
    state.is_card_stale = audience.is_mid_visit and not ctx.card_users
    if state.is_card_stale:
        return []
    for turn in table.turns if table.status == "playing" else ():
        seat = table.seats[turn.seat]
        if seat.player and seat.player in ctx.card_users and not seat.away:
            teach(ctx.for_cup(turn.cup), turn.seat, audience.players[seat.player])
    rules = ctx.button(ctx.tr.words("Rules"), "rules")
    offer = [rules, *private_chat_button(ctx)] if ctx.card_users else []
    buttons = [*card.card_keyboard(ctx), *filter(None, [offer])]
    return [edit(text=paragraphs(_news(ctx), card.card_text(ctx)), buttons=buttons)]


def _result(ctx: ViewContext, group: Recipient) -> Card:
    table, result = ctx.table, parts.result(ctx, None)
    if table.game is None:
        return Card(to=group.address, table=table.code, text=card.card_text(ctx), is_last=True)
    story = ctx.read_state.story
    last_round = story[_round_ends(story)[-1] :] if table.places and _round_ends(story) else []
    return Card(
        to=group.address,
        table=table.code,
        text=paragraphs(result.text, round_report(ctx, last_round)),
        buttons=result.buttons,
        is_last=True,
        preview=ctx.deployment.channel(group.address).result_link(ctx.tr, table) if table.places else None,
    )


def _last_result(ctx: ViewContext) -> Text:
    """A rematch's lobby replaces the result, which some will not have seen yet."""
    seats = (seat for seat in ctx.table.staying() if (seat.uid or seat.name) in ctx.read_state.last_winners)
    names: list[Text] = [[bold(seat.marked_name)] for seat in seats]
    if not names or len(names) < len(ctx.read_state.last_winners):
        return []
    return ctx.tr.count(
        "🏆 {names} wins!", "🏆 {names} share the win!", len(names), names=ctx.tr.listed(names)
    )


def _news(ctx: ViewContext) -> Text:
    """What a group would have been posted, until all who play on the card have moved again."""
    table, story = ctx.table, ctx.read_state.story
    moved_at = {_mover(event): n for n, event in enumerate(story)}
    moved_at.pop(None, None)
    readers = [seat for seat in table.present_humans() if table.seats[seat].player in ctx.card_users]
    unseen = story[min([max(moved_at.values(), default=0), *(moved_at.get(seat, 0) for seat in readers)]) :]
    ends = _round_ends(unseen)[-REVEALS_SHOWN:]
    others = (story_line(ctx, event) for event in unseen if isinstance(event, Restored | VoteFailed))
    return lines(round_report(ctx, unseen[ends[0] :]) if ends else None, *others)


def _round_ends(news: Sequence[News]) -> list[int]:
    return [n for n, event in enumerate(news) if ends_round(event)]


def _mover(event: News) -> int | None:
    if isinstance(event, AnyCall):
        return event.caller
    return event.seat if isinstance(event, AnyClaim) else None
