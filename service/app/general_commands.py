"""Commands that need no table. Either inbox may get one, as a table's buttons hold some."""

from service.app import (
    daily,
    devices,
    duels,
    learning,
    linking,
    opening,
    overview,
    preferences,
    queries,
    talk,
)
from service.app.requester import Requester
from service.app.unclear import answer_unclear, answer_without_command
from service.chat.commands import (
    Answer,
    Challenge,
    Command,
    Devices,
    Forget,
    Learn,
    Link,
    Mute,
    Open,
    OptOut,
    Overview,
    SetDaily,
    SetPreference,
    Show,
    Unclear,
)


def run_general_command(requester: Requester, command: Command) -> bool:
    """False if the command is one for a table."""
    match command:
        case Unclear():
            answer_unclear(requester, command)
        case OptOut():
            answer_unclear(requester, Unclear("stop"))
        case Answer():
            answer_without_command(requester, command)
        case Overview():
            overview.show(requester, command)
        case SetPreference():
            preferences.change(requester, command)
        case Forget():
            preferences.forget(requester, command.confirmed)
        case Learn():
            learning.start(requester, command)
        case Link():
            linking.run(requester, command)
        case Devices():
            devices.run(requester, command)
        case Mute(name=""):
            talk.mute_all(requester, command.is_on)
        case Challenge():
            duels.challenge(requester, command)
        case SetDaily():
            daily.change(requester, command)
        case Show():
            return queries.show_without_table(requester, command)
        case Open() if requester.group_table is None:
            opening.open_table(requester, command)
        case _:
            return False
    return True
