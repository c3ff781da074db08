"""A player's command at a table: it goes to the referee, and they get their answer."""

from collections.abc import Sequence

from engine.events import Rolled
from service.app import people
from service.app.requester import Requester
from service.app.table_step import ask_referee, tell
from service.chat.narrator.audience import Reply
from service.chat.text import Text, sentences
from service.chat.views import answers, menus, private, refusals
from service.chat.views.story import story_line
from service.table.commands import (
    Away,
    Back,
    Join,
    MoveCommand,
    PlanCommand,
    Signal,
    TableCommand,
)
from service.table.events import TableEvent, Why, news_in, refusal_in
from service.table.model import Table
from service.table.names import clean_name
from service.table.ruling import Order


def run_table_command(requester: Requester, table: Table, command: TableCommand) -> None:
    context, received, player = requester.context, requester.input, requester.player
    if (
        isinstance(command, Join)
        and player.id not in table.players()
        and not people.has_room(requester, table.code)
    ):
        people.update_table_lists(context, table, [player.id])
        return
    order = Order(
        command,
        player.id,
        requester.name,
        is_admin=(received.is_admin and requester.is_in_group_of(table)) or table.group in received.admin_of,
        by_sms=requester.tr.can.metered,
        arrived=context.arrived,
        sent=received.sent,
        for_turn=received.target.turn if received.target else None,
    )
    table, events = ask_referee(context, table, order)
    people.note_presence(requester, table)
    refused = refusal_in(events)
    if isinstance(command, Join) and not refused:
        people.welcome(requester, table)
        if not requester.name:
            player.chosen_name = clean_name(command.name)
    holds_here = refused is None or refused.why in (Why.ALREADY_AWAY, Why.NOT_AWAY)
    if isinstance(command, MoveCommand) or (holds_here and requester.parsed.code is None):
        _tell_other_tables(requester, table, command)
    tell(
        context,
        table,
        events,
        Reply(player.id, _answer(requester, table, command, events), requester.in_private),
    )


def _tell_other_tables(requester: Requester, table: Table, command: TableCommand) -> None:
    """Being away is the player's state, not one seat's."""
    player = requester.player
    if isinstance(command, Away | Back) or (player.away and isinstance(command, MoveCommand)):
        player.away = isinstance(command, Away)
        others = [code for code in player.tables if code != table.code]
        requester.context.signal_seats(others, player, Signal.AWAY if player.away else Signal.BACK)


def _answer(requester: Requester, table: Table, command: TableCommand, events: Sequence[TableEvent]) -> Text:
    """Answer the requester, or return the answer if it should lead their direct message."""
    player, ctx = requester.player, requester.context.view_context(table, requester.player)
    seat, refused = table.seat_of(player.id), refusal_in(events)
    account = answers.stand_in_account(ctx, events)
    outcome = (
        refusals.refusal(ctx, refused.why)
        if refused
        else answers.confirmation(ctx, player.id, command, events)
    )
    is_new = isinstance(command, Join) and not refused
    text = sentences(account, outcome, people.name_hint(requester) if is_new else None)
    has_rolled = seat is not None and Rolled(seat) in events
    if refused and refused.why is Why.KICK_WHOM:
        requester.reply(text, menus.kick_keyboard(ctx), may_post=seat is not None)
    elif requester.tap and seat is not None and has_rolled:
        requester.pop_up(sentences(account, private.dice_report(ctx, seat)), alert=True)
    elif requester.tap:
        first_news = next((line for event in news_in(events) if (line := story_line(ctx, event))), [])
        requester.pop_up(text or first_news, alert=bool(refused or account))
    elif seat is not None and player.reachable and (requester.in_private or refused or account):
        return text
    elif isinstance(command, PlanCommand) and not refused:
        requester.reply_in_secret(
            text, ctx.tr.say("Noted. Next time, keep it secret: tap More… on the card.")
        )
    elif has_rolled and not player.reachable:
        requester.reply(private.tap_my_dice(requester.tr))
    elif text and (requester.in_private or refused or table.is_booked(player.id) or table.ending):
        requester.reply(text)
    return []
