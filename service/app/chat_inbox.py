"""A chat's inbox: answer what needs no table, and forward the rest to the table that it is for."""

from service.app import reachability, routing
from service.app.context import Context
from service.app.general_commands import run_general_command
from service.app.inputs import GroupChange, Input, PlayerInput, ReachChange
from service.app.requester import Requester, requester_of
from service.chat.commands import Forget, Ignore, Show, Unclear
from service.table.commands import Abandon, Join, Kick


def handle(context: Context, what: Input) -> None:
    match what:
        case ReachChange():
            reachability.note_player(context, what)
        case GroupChange():
            reachability.note_group(context, what)
        case PlayerInput(target=None):
            _handle_command(requester_of(context, what))
        case PlayerInput(target=target) if target:
            # It queued here only to stay behind what its chat had sent before.
            context.forward(target.code, what)


def _handle_command(requester: Requester) -> None:
    command, player = requester.parsed.command, requester.player
    is_for_another_bot = command == Unclear("unknown") and not requester.input.is_addressed
    is_unheard = player.opted_out and not isinstance(command, Forget)
    if is_unheard or isinstance(command, Ignore) or is_for_another_bot:
        return
    if requester.input.is_anonymous and not isinstance(command, Show | Kick | Abandon | Unclear):
        requester.reply(
            requester.tr.say("I can't tell who you are while you post as the group. Tap a button instead.")
        )
    elif not run_general_command(requester, command) and (table := routing.find_table(requester)):
        if isinstance(command, Join) and table.code not in player.tables:
            # For now, so that their next command finds the table. The table corrects it if they are refused.
            player.tables.append(table.code)
        requester.context.forward(table.code, requester.input)
