"""Where the `advance` job enters the app: with an input, or with a timer that is due."""

from service.app import chat_inbox, people, table_inbox
from service.app.context import Context
from service.app.inputs import Envelope, PlayerInput, is_table_inbox
from service.app.requester import requester_of
from service.app.table_step import ask_referee, tell
from service.table import clocks
from service.table.commands import Signal
from service.table.ruling import Order


def handle_input(context: Context, inbox: str, envelope: Envelope) -> None:
    context.envelope = envelope
    if isinstance(envelope.input, PlayerInput) and envelope.input.is_flood:
        requester = requester_of(context, envelope.input)
        requester.hint(requester.tr.say("That is too much at once. I will listen again in a minute."))
    elif is_table_inbox(inbox):
        table_inbox.handle(context, inbox, envelope.input)
    else:
        chat_inbox.handle(context, envelope.input)


def handle_timer(context: Context, code: str) -> None:
    table = context.records.table(code)
    if table and table.ending and context.now >= clocks.expires_at(table):
        people.delete_table(context, table)
    elif table:
        tell(context, *ask_referee(context, table, Order(Signal.TICK)))


def apologise(context: Context, envelope: Envelope) -> None:
    """For an input that `handle_input` raised on."""
    context.envelope = envelope
    if isinstance(envelope.input, PlayerInput):
        requester = requester_of(context, envelope.input)
        text = requester.tr.say(
            "Sorry, that went wrong on my side, and nothing has changed. My host has been told."
        )
        requester.reply(text, may_post=False)
