"""A player's command at a table: it goes to the referee, and they get their answer."""

from collections.abc import Sequence

from engine.events import Rolled
from service.chat.readers import Asker
from service.chat.text import Text, sentences
from service.chat.views import answers, menus, private, refusals
from service.chat.views.story import story_line
from service.desk import seating, shows
from service.desk.callers import Caller
from service.desk.inputs import ForSeat
from service.desk.steps import refusal_in, rule, tell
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


def obey(caller: Caller, table: Table, command: TableCommand, names_table: bool) -> None:
    desk, said, player = caller.desk, caller.said, caller.player
    if (
        isinstance(command, Join)
        and player.id not in table.players()
        and not seating.has_room(caller, table.code)
    ):
        seating.link(desk, table, [player.id])
        return
    order = Order(
        command,
        player.id,
        caller.name,
        is_admin=said.is_admin and caller.group is not None and caller.group.id == table.group,
        by_text=caller.voice.by_text,
        arrived=desk.arrived,
        sent=said.sent,
        for_turn=said.target.turn if said.target else None,
    )
    table, events = rule(desk, table, order)
    seating.note_presence(caller, table)
    refused = refusal_in(events)
    if isinstance(command, Join) and not refused:
        seating.welcome(caller, table)
        if not caller.name:
            player.chosen_name = clean_name(command.name)
    holds_here = refused is None or refused.why in (Why.ALREADY_AWAY, Why.NOT_AWAY)
    if isinstance(command, MoveCommand) or (holds_here and not names_table):
        _tell_other_tables(caller, table, command)
    tell(desk, table, events, Asker(player.id, _answer(caller, table, command, events), caller.in_private))


def _tell_other_tables(caller: Caller, table: Table, command: TableCommand) -> None:
    """Being away is the player's state, not one seat's."""
    player = caller.player
    if isinstance(command, Away | Back) or (player.away and isinstance(command, MoveCommand)):
        player.away = isinstance(command, Away)
        for code in player.tables:
            if code != table.code:
                caller.desk.forward(code, ForSeat(player=player.id, what="away" if player.away else "back"))


def _answer(caller: Caller, table: Table, command: TableCommand, events: Sequence[TableEvent]) -> Text:
    """Answer the caller, unless the answer is best left to lead their letter; then it is returned."""
    player, scene = caller.player, caller.desk.scene(table, caller.player)
    seat, refused = table.seat_of(player.id), refusal_in(events)
    account = answers.stand_in_account(scene, events)
    said = (
        refusals.refusal(scene, refused.why)
        if refused
        else answers.confirmation(scene, player.id, command, events)
    )
    is_new = isinstance(command, Join) and not refused
    text = sentences(account, said, seating.name_hint(caller) if is_new else None)
    has_rolled = seat is not None and Rolled(seat) in events
    if refused and refused.why is Why.KICK_WHOM:
        caller.reply(text, menus.kick_keyboard(scene), may_post=seat is not None)
    elif caller.said.tap and seat is not None and has_rolled:
        caller.pop_up(sentences(account, private.dice_report(scene, seat)), alert=True)
    elif caller.said.tap:
        first_news = next((line for event in news_in(events) if (line := story_line(scene, event))), [])
        caller.pop_up(text or first_news, alert=bool(refused or account))
    elif seat is not None and player.reachable and (caller.in_private or refused or account):
        return text
    elif isinstance(command, PlanCommand) and not refused:
        caller.confide(text, scene.voice.say("Noted. Next time, keep it secret: tap More… on the card."))
    elif has_rolled and not player.reachable:
        caller.reply(shows.tap_my_dice(caller))
    elif text and (caller.in_private or refused or table.is_booked(player.id) or table.ending):
        caller.reply(text)
    return []
