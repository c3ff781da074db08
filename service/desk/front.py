"""The desk's doors. A table's inbox is named by its code, and a chat's by its address."""

from service.desk.callers import meet
from service.desk.desk import Desk
from service.desk.inputs import Envelope, Said
from service.desk.reception import receive
from service.desk.tableside import attend


def is_table_inbox(inbox: str) -> bool:
    return ":" not in inbox


def handle(desk: Desk, inbox: str, envelope: Envelope) -> None:
    desk.envelope = envelope
    if isinstance(envelope.input, Said) and envelope.input.is_flood:
        caller = meet(desk, envelope.input)
        caller.hint(caller.voice.say("That is too much at once. I will listen again in a minute."))
    elif is_table_inbox(inbox):
        attend(desk, inbox, envelope.input)
    else:
        receive(desk, envelope.input)


def apologise(desk: Desk, envelope: Envelope) -> None:
    """For an input that `handle` raised on."""
    desk.envelope = envelope
    if isinstance(envelope.input, Said):
        caller = meet(desk, envelope.input)
        text = caller.voice.say(
            "Sorry, that went wrong on my side, and nothing has changed. My host has been told."
        )
        caller.reply(text, may_post=False)
