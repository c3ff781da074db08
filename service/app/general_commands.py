"""Commands that need no table. Either inbox may get one, as a table's buttons hold some."""

from service.app import opening, preferences, queries
from service.app.requester import Requester
from service.chat.commands import Command, Forget, Open, SetPreference, Show, Unclear
from service.chat.views import guides, menus, refusals


def run_general_command(requester: Requester, command: Command) -> bool:
    """False if the command is one for a table."""
    tr = requester.tr
    match command:
        case Unclear("unknown" | "empty") if requester.player.is_stranger and requester.in_private:
            requester.hint(guides.welcome(tr, in_group=False), menus.new_game_keyboard(tr))
        case Unclear():
            requester.hint(refusals.unclear(tr, command))
        case SetPreference():
            preferences.change(requester, command)
        case Forget():
            preferences.forget(requester, command.confirmed)
        case Show():
            return queries.show_without_table(requester, command)
        case Open() if requester.group_table is None:
            opening.open_table(requester, command)
        case _:
            return False
    return True
