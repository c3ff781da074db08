"""The answer to a command at a table: a pop-up, a reply, or the start of the player's direct message."""

from collections.abc import Sequence

from engine.events import AnyClaim, Rolled
from engine.moves import Call, Illegal
from service.app.requester import Requester, fits_pop_up
from service.chat.text import Text, lines, sentences
from service.chat.view_context import ViewContext
from service.chat.views import alerts, confirmations, cups, menus, private, refusals
from service.chat.views.story import story_line
from service.games import game_of
from service.table.commands import (
    Away,
    Back,
    HoldQuantity,
    MoveCommand,
    PlanCommand,
    Play,
    Poke,
    TableCommand,
)
from service.table.events import Seated, TableEvent, Why, news_in, refusal_in
from service.table.model import Table


def answer(requester: Requester, table: Table, command: TableCommand, events: Sequence[TableEvent]) -> Text:
    """Answer the requester, or return the answer if it should lead their direct message."""
    player, refused = requester.player, refusal_in(events)
    if Seated in map(type, events) and not (requester.in_private or requester.tap or table.ending):
        return []  # The group's card shows who has sat down.
    seat, ctx = table.seat_of(player.id), requester.context.view_context(table, player)
    ctx = ctx.briefly() if requester.tap else ctx
    account = confirmations.stand_in_account(ctx, events)
    has_moved = isinstance(command, MoveCommand) and not (refused or isinstance(command, HoldQuantity))
    if has_moved and requester.tap and seat is not None:
        # With no private chat, a pop-up is the only place for a secret.
        bluff = None if player.reachable else alerts.got_through(ctx, seat)
        _answer_move(requester, ctx, seat, sentences(account, bluff), events)
        return []
    footnote = None if refused else _which_tables(requester, table, command)
    if refused:
        text = sentences(account, refusals.refusal(ctx, refused.why))
        if refused.why is Illegal.NOT_YOUR_TURN and command == Play(Call()) and seat is not None:
            text = sentences(text, ctx.additions.to_early_call(ctx, seat))
    else:
        confirmation = confirmations.confirmation(ctx, player.id, command, events)
        text = sentences(account, confirmation, footnote)
    if refused and refused.why is Why.KICK_WHOM:
        requester.reply(
            text, menus.kick_keyboard(ctx, seat, requester.is_admin_at(table)), may_post=seat is not None
        )
    elif requester.tap:
        requester.pop_up(text or _first_news(ctx, events), alert=bool(refused or account))
    elif seat is not None and player.reachable and (requester.in_private or refused or account):
        return text
    elif isinstance(command, Poke) and player.reachable:
        requester.acknowledge(text)
    elif isinstance(command, PlanCommand) and not refused:
        instead = ctx.tr.say("Noted. Next time, keep it secret: tap More… on the card.")
        requester.reply_in_secret(text, instead)
    elif Rolled in map(type, events) and not player.reachable:
        requester.reply(private.tap_my_dice(requester.tr))
    elif text and (requester.in_private or refused or table.is_booked(player.id) or table.ending or footnote):
        requester.reply(text)
    return []


def _first_news(ctx: ViewContext, events: Sequence[TableEvent]) -> Text:
    return next((line for event in news_in(events) if (line := story_line(ctx, event))), [])


def _which_tables(requester: Requester, table: Table, command: TableCommand) -> Text:
    """Says whether `/away` or `/back` holds for one of the player's tables or for all."""
    if (tables := len(requester.player.tables)) > 1 and isinstance(command, Away | Back):
        tr = requester.tr
        if requester.parsed.code:
            return tr.say("This goes for table {code} only.", code=table.code)
        return tr.say("This goes for all {n} of your tables.", n=tables)
    return []


def _answer_move(
    requester: Requester, ctx: ViewContext, seat: int, account: Text, events: Sequence[TableEvent]
) -> None:
    """In private the prompt itself changes. On a group's card, the pop-up must say what comes next."""
    news, turn = news_in(events), ctx.table.turn_of(seat)
    if isinstance(claim := news[0], AnyClaim):
        label = game_of(ctx.table).claim_label(ctx.tr, claim)
        outcome = cups.signed(ctx, claim.cup, ctx.tr.say("You say {claim}.", claim=label))
    else:
        outcome = _first_news(ctx, events)
    has_rolled = isinstance(news[-1], Rolled)
    if turn is None or requester.in_private:
        outcome = (
            private.next_step(ctx, seat, with_situation=False, with_choices=False) if has_rolled else outcome
        )
        is_done = ctx.table.has_several_cups and not (requester.in_private or ctx.table.ending)
        done = ctx.tr.say("That was your last cup for now.") if is_done else None
        requester.pop_up(lines(account, outcome, done), alert=bool(account))
        return
    requester.pop_up(_what_next(ctx, seat, account, outcome, with_situation=not has_rolled), alert=True)


def _what_next(ctx: ViewContext, seat: int, account: Text, outcome: Text, with_situation: bool) -> Text:
    """In the fullest wording that fits a pop-up."""
    full = private.next_step(ctx, seat, with_situation, with_choices=True)
    if fits_pop_up(text := lines(account, outcome, full)):
        return text
    short = private.next_step(ctx, seat, with_situation, with_choices=False)
    return next(filter(fits_pop_up, [lines(account, outcome, short), lines(outcome, short), full]), short)
