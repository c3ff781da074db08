"""A chat's inbox: answer what needs no table, and forward the rest to the table that it is for."""

from service.app import confirming, consent, interpreting, questions, reachability, routing
from service.app.context import Context
from service.app.inputs import GroupChange, Input, PlayerInput, ReachChange, TableSignal, Withdrawal
from service.app.requester import Requester, requester_of
from service.chat.commands import Answer, Forget, Ignore, Unclear
from service.table.commands import Join, Signal


def handle(context: Context, what: Input) -> None:
    match what:
        case ReachChange():
            reachability.note_player(context, what)
        case Withdrawal():
            consent.reapply(context, what)
        case TableSignal(signal=Signal.RESTORED):
            for hook in filter(None, (feature.on_restore for feature in context.features)):
                hook(context)
        case GroupChange():
            reachability.note_group(context, what)
        case PlayerInput(target=None):
            _handle_input(requester_of(context, what))
        case PlayerInput(target=target) if target:
            # It queued here only to stay behind what its chat had sent before.
            context.forward(target.code, what)


def _handle_input(requester: Requester) -> None:
    context, command = requester.context, requester.parsed.command
    is_for_another_bot = command == Unclear("unknown") and not requester.input.is_addressed
    is_unheard = requester.player.opted_out and requester.in_private and not isinstance(command, Forget)
    is_only_opened = requester.input.vouched_by and not requester.input.text  # A Mini App, now linked.
    if is_unheard or isinstance(command, Ignore) or is_for_another_bot or is_only_opened:
        return
    if _is_overheard(requester):
        return
    asked_in_group = interpreting.asked_in_group(requester)
    if meant := interpreting.meant_instead(requester):
        requester.player.question = None
        requester = requester_of(context, meant)
    elif not isinstance(command, Answer):
        questions.drop_question(requester)
    _handle_command(requester)
    if asked_in_group:
        _handle_command(requester_of(context, asked_in_group))


def _is_overheard(requester: Requester) -> bool:
    hooks = requester.context.features.overhearing
    return requester.in_private and not requester.is_button and any(hook(requester) for hook in hooks)


def _handle_command(requester: Requester) -> None:
    command, player = requester.parsed.command, requester.player
    spec = requester.context.features.specs[type(command)]
    if requester.input.is_anonymous and not spec.may_be_anonymous:
        requester.reply(
            requester.tr.say("I can't tell who you are while you post as the group. Tap a button instead.")
        )
    elif confirming.asks_first(requester, command):
        pass
    elif spec.run and not spec.needs_table(requester, command):
        spec.run(requester, command)
        questions.await_name(requester, command)
    elif table := routing.find_table(requester, spec):
        if isinstance(command, Join) and table.code not in player.tables:
            # For now, so that their next command finds the table. The table corrects it if they are refused.
            player.tables.append(table.code)
        requester.context.forward(table.code, requester.input)
