"""A player's command at a table: it goes to the referee, and they get their answer."""

from collections.abc import Sequence

from engine.events import Rolled
from service.app import people, queries
from service.app.inputs import SeatSignal
from service.app.requester import Requester
from service.app.steps import refusal_in, rule, tell
from service.chat.narrator.audience import Asker
from service.chat.text import Text, sentences
from service.chat.views import answers, menus, private, refusals
from service.chat.views.story import story_line
from service.table.commands import (
    Away,
    Back,
    Join,
    MoveCommand,
    PlanCommand,
    TableCommand,
)
from service.table.events import TableEvent, Why, news_in
from service.table.model import Table
from service.table.names import clean_name
from service.table.ruling import Order


def obey(requester: Requester, table: Table, command: TableCommand, names_table: bool) -> None:
    context, said, player = requester.context, requester.said, requester.player
    if (
        isinstance(command, Join)
        and player.id not in table.players()
        and not people.has_room(requester, table.code)
    ):
        people.link(context, table, [player.id])
        return
    order = Order(
        command,
        player.id,
        requester.name,
        is_admin=said.is_admin and requester.group is not None and requester.group.id == table.group,
        by_text=requester.tr.can.metered,
        arrived=context.arrived,
        sent=said.sent,
        for_turn=said.target.turn if said.target else None,
    )
    table, events = rule(context, table, order)
    people.note_presence(requester, table)
    refused = refusal_in(events)
    if isinstance(command, Join) and not refused:
        people.welcome(requester, table)
        if not requester.name:
            player.chosen_name = clean_name(command.name)
    holds_here = refused is None or refused.why in (Why.ALREADY_AWAY, Why.NOT_AWAY)
    if isinstance(command, MoveCommand) or (holds_here and not names_table):
        _tell_other_tables(requester, table, command)
    tell(
        context,
        table,
        events,
        Asker(player.id, _answer(requester, table, command, events), requester.in_private),
    )


def _tell_other_tables(requester: Requester, table: Table, command: TableCommand) -> None:
    """Being away is the player's state, not one seat's."""
    player = requester.player
    if isinstance(command, Away | Back) or (player.away and isinstance(command, MoveCommand)):
        player.away = isinstance(command, Away)
        for code in player.tables:
            if code != table.code:
                requester.context.forward(
                    code, SeatSignal(player=player.id, what="away" if player.away else "back")
                )


def _answer(requester: Requester, table: Table, command: TableCommand, events: Sequence[TableEvent]) -> Text:
    """Answer the requester, unless the answer is best left to lead their letter; then it is returned."""
    player, ctx = requester.player, requester.context.ctx(table, requester.player)
    seat, refused = table.seat_of(player.id), refusal_in(events)
    account = answers.stand_in_account(ctx, events)
    said = (
        refusals.refusal(ctx, refused.why)
        if refused
        else answers.confirmation(ctx, player.id, command, events)
    )
    is_new = isinstance(command, Join) and not refused
    text = sentences(account, said, people.name_hint(requester) if is_new else None)
    has_rolled = seat is not None and Rolled(seat) in events
    if refused and refused.why is Why.KICK_WHOM:
        requester.reply(text, menus.kick_keyboard(ctx), may_post=seat is not None)
    elif requester.said.tap and seat is not None and has_rolled:
        requester.pop_up(sentences(account, private.dice_report(ctx, seat)), alert=True)
    elif requester.said.tap:
        first_news = next((line for event in news_in(events) if (line := story_line(ctx, event))), [])
        requester.pop_up(text or first_news, alert=bool(refused or account))
    elif seat is not None and player.reachable and (requester.in_private or refused or account):
        return text
    elif isinstance(command, PlanCommand) and not refused:
        requester.confide(text, ctx.tr.say("Noted. Next time, keep it secret: tap More… on the card."))
    elif has_rolled and not player.reachable:
        requester.reply(queries.tap_my_dice(requester))
    elif text and (requester.in_private or refused or table.is_booked(player.id) or table.ending):
        requester.reply(text)
    return []
