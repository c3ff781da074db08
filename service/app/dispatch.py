"""Where the `advance` job enters the app: with an input, or with a timer that is due."""

from service.app import chat_inbox, consent, daily, merging, people, table_inbox
from service.app.context import Context
from service.app.inputs import Envelope, Input, PlayerInput, is_table_inbox
from service.app.requester import requester_of
from service.app.table_step import ask_referee, tell
from service.chat.commands import Ignore
from service.chat.parser import parse
from service.table import clocks
from service.table.commands import Signal
from service.table.ruling import Order


def handle_input(context: Context, inbox: str, envelope: Envelope) -> None:
    context.envelope = envelope
    if isinstance(envelope.input, PlayerInput):
        _handle_player_input(context, inbox, envelope.input)
    else:
        _pass_to_inbox(context, inbox, envelope.input)


def _handle_player_input(context: Context, inbox: str, said: PlayerInput) -> None:
    if said.vouched_by and not _came_through_chat_inbox(inbox, said):
        merging.add_vouched(context, said.sender, said.vouched_by)
    if not is_table_inbox(inbox) and consent.is_only_an_opt_in(context, said):
        return
    consent.opt_in_by_command(context, said)
    player = context.known_player_at(said.sender)
    if player is None and (_came_through_chat_inbox(inbox, said) or context.has_opted_out(said.sender)):
        # They have been forgotten meanwhile, or have opted out. Hearing them would store who they are.
        return
    unanswerable, forwards = player.unanswerable if player else 0, len(context.effects.forwards)
    if said.is_flood:
        requester = requester_of(context, said)
        requester.hint(requester.tr.say("That is too much at once. I will listen again in a minute."))
    else:
        _pass_to_inbox(context, inbox, said)
    if player and unanswerable and player.unanswerable == unanswerable:
        # It was a command, unless its table has yet to read it.
        is_passed_on = any(each.input is said for _, each in context.effects.forwards[forwards:])
        if not (is_passed_on or isinstance(parse(said.text).command, Ignore)):
            player.unanswerable = 0


def _came_through_chat_inbox(inbox: str, said: PlayerInput) -> bool:
    """Its sender was given a record there."""
    return is_table_inbox(inbox) and not (said.target or said.is_anonymous)


def _pass_to_inbox(context: Context, inbox: str, what: Input) -> None:
    if is_table_inbox(inbox):
        table_inbox.handle(context, inbox, what)
    else:
        chat_inbox.handle(context, what)


def handle_timer(context: Context, inbox: str) -> None:
    if not is_table_inbox(inbox):
        if group := context.records.group(inbox):
            daily.open_if_due(context, group)
        return
    table = context.records.table(inbox)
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
