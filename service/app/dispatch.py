"""The context's doors. A table's inbox is named by its code, and a chat's by its address."""

from service.app.chat_inbox import receive
from service.app.context import Context
from service.app.inputs import Envelope, PlayerInput
from service.app.requester import meet
from service.app.table_inbox import attend


def is_table_inbox(inbox: str) -> bool:
    return ":" not in inbox


def handle(context: Context, inbox: str, envelope: Envelope) -> None:
    context.envelope = envelope
    if isinstance(envelope.input, PlayerInput) and envelope.input.is_flood:
        requester = meet(context, envelope.input)
        requester.hint(requester.tr.say("That is too much at once. I will listen again in a minute."))
    elif is_table_inbox(inbox):
        attend(context, inbox, envelope.input)
    else:
        receive(context, envelope.input)


def apologise(context: Context, envelope: Envelope) -> None:
    """For an input that `handle` raised on."""
    context.envelope = envelope
    if isinstance(envelope.input, PlayerInput):
        requester = meet(context, envelope.input)
        text = requester.tr.say(
            "Sorry, that went wrong on my side, and nothing has changed. My host has been told."
        )
        requester.reply(text, may_post=False)
