"""Input that names no table: answer it here, or find its table and forward it."""

from service.chat.parser import parse
from service.chat.requests import Forget, Ignore, Open, Request, Set, Show, Unclear
from service.chat.views import guides, menus, refusals
from service.desk import routing
from service.desk.callers import Caller, meet
from service.desk.desk import Desk
from service.desk.inputs import GroupNews, Input, Reach, Said
from service.desk.opening import open_table
from service.desk.settings import change_setting, forget
from service.desk.shows import show_without_table
from service.desk.signals import note_group, note_reach
from service.table.commands import Abandon, Join, Kick


def receive(desk: Desk, what: Input) -> None:
    match what:
        case Reach():
            note_reach(desk, what)
        case GroupNews():
            note_group(desk, what)
        case Said(target=None):
            _hear(meet(desk, what))
        case Said(target=target) if target:
            # It queued here only to stay behind what its chat had sent before.
            desk.forward(target.code, what)


def _hear(caller: Caller) -> None:
    said, parsed = caller.said, parse(caller.said.text)
    request = parsed.request
    if (
        caller.player.opted_out
        or isinstance(request, Ignore)
        or (request == Unclear("unknown") and not said.is_addressed)
    ):
        return
    if said.is_anonymous and not isinstance(request, Show | Kick | Abandon | Unclear):
        caller.reply(
            caller.voice.say("I can't tell who you are while you post as the group. Tap a button instead.")
        )
    elif not answer_without_table(caller, request) and (table := routing.find_table(caller, parsed)):
        if isinstance(request, Join) and table.code not in caller.player.tables:
            # For now, so that their next command finds the table. The table corrects it if they are refused.
            caller.player.tables.append(table.code)
        caller.desk.forward(table.code, said)


def answer_without_table(caller: Caller, request: Request) -> bool:
    """Deal with a request if it needs no table's inbox."""
    voice = caller.voice
    match request:
        case Unclear() if (
            caller.player.is_stranger and caller.in_private and request.why in ("unknown", "empty")
        ):
            caller.hint(guides.welcome(voice, in_group=False), menus.new_game_keyboard(voice))
        case Unclear():
            caller.hint(refusals.unclear(voice, request))
        case Set():
            change_setting(caller, request)
        case Forget():
            forget(caller, request.confirmed)
        case Show():
            return show_without_table(caller, request)
        case Open() if routing.group_table(caller) is None:
            open_table(caller, request)
        case _:
            return False
    return True
