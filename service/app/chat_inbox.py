"""Input that names no table: answer it here, or find its table and forward it."""

from service.app import routing
from service.app.context import Context
from service.app.inputs import GroupChange, Input, PlayerInput, ReachChange
from service.app.opening import open_table
from service.app.preferences import change_setting, forget
from service.app.queries import show_without_table
from service.app.reachability import note_group, note_reach
from service.app.requester import Requester, meet
from service.chat.commands import Forget, Ignore, Open, Request, Set, Show, Unclear
from service.chat.parser import parse
from service.chat.views import guides, menus, refusals
from service.table.commands import Abandon, Join, Kick


def receive(context: Context, what: Input) -> None:
    match what:
        case ReachChange():
            note_reach(context, what)
        case GroupChange():
            note_group(context, what)
        case PlayerInput(target=None):
            _hear(meet(context, what))
        case PlayerInput(target=target) if target:
            # It queued here only to stay behind what its chat had sent before.
            context.forward(target.code, what)


def _hear(requester: Requester) -> None:
    said, parsed = requester.said, parse(requester.said.text)
    request = parsed.request
    if (
        requester.player.opted_out
        or isinstance(request, Ignore)
        or (request == Unclear("unknown") and not said.is_addressed)
    ):
        return
    if said.is_anonymous and not isinstance(request, Show | Kick | Abandon | Unclear):
        requester.reply(
            requester.tr.say("I can't tell who you are while you post as the group. Tap a button instead.")
        )
    elif not answer_without_table(requester, request) and (table := routing.find_table(requester, parsed)):
        if isinstance(request, Join) and table.code not in requester.player.tables:
            # For now, so that their next command finds the table. The table corrects it if they are refused.
            requester.player.tables.append(table.code)
        requester.context.forward(table.code, said)


def answer_without_table(requester: Requester, request: Request) -> bool:
    """Deal with a request if it needs no table's inbox."""
    tr = requester.tr
    match request:
        case Unclear() if (
            requester.player.is_stranger and requester.in_private and request.why in ("unknown", "empty")
        ):
            requester.hint(guides.welcome(tr, in_group=False), menus.new_game_keyboard(tr))
        case Unclear():
            requester.hint(refusals.unclear(tr, request))
        case Set():
            change_setting(requester, request)
        case Forget():
            forget(requester, request.confirmed)
        case Show():
            return show_without_table(requester, request)
        case Open() if routing.group_table(requester) is None:
            open_table(requester, request)
        case _:
            return False
    return True
