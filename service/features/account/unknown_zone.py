"""Asking a player for their time zone, once, when a game with other people first needs it."""

from functools import partial

from service.app import notices
from service.app.context import Context
from service.app.feature import Step
from service.chat.narrator.notices import Notice
from service.chat.narrator.who import Urgency
from service.chat.text import sentences
from service.chat.translator import Translator
from service.chat.views import menus
from service.table.events import TurnNotice


def after_step(context: Context, step: Step) -> None:
    """Everyone is asked at the deal, and whoever was missed then is asked with a turn of theirs.

    A group is never asked: its card has a button for a player with no private chat.
    """
    before, table, _, events = step
    seats = [table.seats[e.seat] for e in events if type(e) is TurnNotice] if before.cups else table.seats
    for seat in seats if table.cups and table.options.keeps_quiet_hours else ():
        player = context.records.player(seat.player) if seat.player else None
        if player is None or player.was_asked_for_zone:
            continue
        group = context.known_group(table.group)
        has_company = table.status == "playing" and len(table.players()) > 1
        is_needed = has_company and context.lacks_zone(player.id, group)
        if is_needed and not context.recipient(player.id, group).uses_card:
            player.was_asked_for_zone = True
            notices.notify(context, player.id, partial(_question, context.now), Urgency.NOW)


def _question(now: float, tr: Translator) -> Notice:
    why = tr.say("🌙 What time is it for you? Then your clock stops at night.")
    if tr.can.buttons:
        return Notice(why, menus.zone_keyboard(tr, now))
    return Notice(sentences(why, tr.say("Set it like this: /timezone Berlin.")))
