"""`/today 09:00`: the one ring of the daily bluff, for those who ask for it."""

from functools import partial

from service.app import notices, withdrawals
from service.app.context import Context
from service.app.records import Player
from service.app.requester import Requester
from service.chat.buttons import Keyboard, loose_button
from service.chat.narrator.notices import Notice
from service.chat.parser.zones import clock_label, zone_label
from service.chat.text import Text, sentences
from service.chat.translator import Translator
from service.chat.views import menus
from service.features.today import people
from service.features.today.commands import play_button
from service.features.today.records import Bluffer, Reminder
from service.table.options import HOUR
from service.table.quiet import Quiet, next_time

_SUBJECT = "today-reminder"
_MOST_UNANSWERED = 7
_TOO_LATE = 3 * HOUR
"""After an outage, a reminder this far past its time would be a surprise."""


def change(requester: Requester, minute: int | None) -> None:
    context, player, tr = requester.context, requester.player, requester.tr
    zone = _zone_of(context, player)
    if minute is None:
        stop(context, player)
        withdrawals.note_for(context, player, "unreminded")
        requester.reply(tr.say("I won't remind you of the daily bluff."), may_post=False)
    elif not player.reachable:
        requester.reply(requester.open_private_chat(), may_post=False)
    elif zone is None and tr.can.buttons:
        text = tr.say("I need a clock to go by. Tap what time it is for you now, then choose the hour again.")
        requester.reply(text, menus.zone_keyboard(tr, context.now))
    elif zone is None:
        requester.reply(tr.say("I need your time zone first, as in /timezone Berlin."))
    else:
        next_at = next_time(minute, zone, context.now)
        people.bluffer_of(context, player).reminder = Reminder(minute, next_at)
        withdrawals.note_for(context, player, "unreminded", stands=False)
        is_quiet = player.quiet_hours and Quiet(zone, *player.quiet_hours).covers(next_at)
        text = sentences(
            tr.say(
                "🔔 I'll remind you at {time} ({zone}), unless you have played.",
                time=clock_label(minute),
                zone=zone_label(zone),
            ),
            tr.say("It will wait for the end of your quiet hours.") if is_quiet else None,
            None if tr.can.buttons else tr.say("/today off stops that."),
        )
        requester.reply(text, [[loose_button(tr.words("Stop the reminder"), "today off")]])


def stop(context: Context, player: Player) -> None:
    if bluffer := context.records.get(Bluffer, player.id):
        note_answer(context, player)
        bluffer.reminder = None


def note_answer(context: Context, player: Player) -> None:
    """The player has come, so a reminder that still stands is taken back."""
    reminder = people.bluffer_of(context, player).reminder
    if reminder and reminder.unanswered:
        reminder.unanswered = 0
        notices.take_back(context, player.id, _SUBJECT)


def remind(context: Context, bluffer: Bluffer) -> None:
    """The timer's hook. After a week with no answer, the reminder says that it is the last."""
    reminder, player = bluffer.reminder, context.records.player(bluffer.id)
    if not (reminder and player and (zone := _zone_of(context, player))):
        bluffer.reminder = None
        return
    is_late = context.now - reminder.next_at > _TOO_LATE
    reminder.next_at = next_time(reminder.minute, zone, context.now)
    if not (is_late or people.usual_place(context, player).is_done):
        reminder.unanswered += 1
        if is_last := reminder.unanswered >= _MOST_UNANSWERED:
            bluffer.reminder = None
        notices.notify(context, player.id, partial(_notice, is_last), subject=_SUBJECT)


def with_way_to_play(tr: Translator, text: Text) -> tuple[Text, Keyboard]:
    if tr.can.buttons:
        return text, [[play_button(tr.words("Play today's"))]]
    return sentences(text, tr.say("/today plays today's.")), []


def _notice(is_last: bool, tr: Translator) -> Notice:
    last = tr.say("This is my last reminder.") if is_last else None
    return Notice(*with_way_to_play(tr, sentences(tr.say("🎲 Your daily bluff is ready."), last)))


def _zone_of(context: Context, player: Player) -> str | None:
    return context.translator(player, people.usual_place(context, player).group).zone
