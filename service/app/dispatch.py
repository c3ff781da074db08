"""Where the `advance` job enters the app: with an input, or with a timer that is due."""

from service.app import chat_inbox, consent, identity, people, table_inbox
from service.app.context import Context
from service.app.inputs import Envelope, Input, PlayerInput, is_table_inbox
from service.app.records import Player
from service.app.requester import Requester, requester_of
from service.app.step import ask_referee, tell
from service.app.storage import next_look
from service.chat.commands import Answer, Forget, Ignore, OptOut, Unclear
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
        identity.add_vouched(context, said.sender, said.vouched_by)
    if not is_table_inbox(inbox) and consent.is_only_an_opt_in(context, said):
        return
    consent.opt_in_by_command(context, said)
    player = context.known_player_at(said.sender)
    if player is None and (_came_through_chat_inbox(inbox, said) or context.has_opted_out(said.sender)):
        # They have been forgotten meanwhile, or have opted out. Hearing them would store who they are.
        return
    unanswerable, forwards = player.unanswerable if player else 0, len(context.effects.forwards)
    if player and player.linked:
        identity.free_id(context, player)  # Format 2 left an unlinked address there.
    order_to_keep = player.devices if player and _keeps_device_order(context, player, said) else []
    if said.is_flood:
        requester = requester_of(context, said)
        requester.hint(requester.tr.say("That is too much at once. I will listen again in a minute."))
    else:
        _pass_to_inbox(context, inbox, said)
    if player and order_to_keep:
        player.restore_order(order_to_keep)
    if player and unanswerable and player.unanswerable == unanswerable:
        # It earned no hint, so it ends the row of nonsense. If it was passed on, its table decides that.
        is_passed_on = any(each.input is said for _, each in context.effects.forwards[forwards:])
        if not (is_passed_on or isinstance(parse(said.text).command, Ignore)):
            player.unanswerable = 0


def _keeps_device_order(context: Context, player: Player, said: PlayerInput) -> bool:
    """Whether the input must not make its device the one used last, to which the player's dice go.

    Nonsense, an opt-out and `/forget` do not, as they may come from a phone number's new owner.
    """
    if player.address == said.sender or said.vouched_by:
        return False
    command = Requester(context, said, player, context.known_group(said.group)).parsed.command
    is_idle = isinstance(command, Unclear | Ignore | OptOut | Forget)
    return is_idle or (isinstance(command, Answer) and player.question is None)


def _came_through_chat_inbox(inbox: str, said: PlayerInput) -> bool:
    """Whether a chat's inbox has forwarded the input, and so has given its sender a record."""
    return is_table_inbox(inbox) and not (said.target or said.is_anonymous)


def _pass_to_inbox(context: Context, inbox: str, what: Input) -> None:
    if is_table_inbox(inbox):
        table_inbox.handle(context, inbox, what)
    else:
        chat_inbox.handle(context, what)


def handle_timer(context: Context, inbox: str) -> None:
    fire = _tick_table if is_table_inbox(inbox) else _fire_record_timer
    context.effects.next_timer = fire(context, inbox)


def _tick_table(context: Context, code: str) -> float | None:
    """Returns when the table's timer is next due."""
    table = context.records.table(code)
    if table and table.ending and context.now >= clocks.expires_at(table):
        people.delete_table(context, table)
    elif table:
        tell(context, *ask_referee(context, table, Order(Signal.TICK)))
    table = context.records.table(code)
    return next_look(table, context.records.read_state(code)) if table else None


def _fire_record_timer(context: Context, timer: str) -> float | None:
    """Returns when it is next due. A timer that no record claims any more is dropped."""
    for kind, hook in context.features.timers.items():
        record = context.records.get(kind, timer.removeprefix(f"{kind.kind}:"))
        if record and record.timer == timer:
            if record.due_at is not None and context.now >= record.due_at:
                hook(context, record)
            return record.due_at if context.records.get(kind, record.id) else None
    return None


def apologise(context: Context, envelope: Envelope) -> None:
    """For an input that `handle_input` raised on."""
    context.envelope = envelope
    if isinstance(envelope.input, PlayerInput):
        requester = requester_of(context, envelope.input)
        text = requester.tr.say(
            "Sorry, that went wrong on my side, and nothing has changed. My host has been told."
        )
        requester.reply(text, may_post=False)
