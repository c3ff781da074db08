"""What cannot be undone is asked about first, if it came as loose text or from a button that says so."""

from service.app import questions
from service.app.requester import Requester
from service.chat.commands import Command
from service.chat.parser import command_form
from service.table.model import Table


def asks_first(requester: Requester, command: Command, table: Table | None = None) -> bool:
    """Whether the command must wait for a yes. If so, the question has been sent."""
    spec = requester.context.features.specs[type(command)]
    if doubt := spec.doubt(requester, table, command) if spec.doubt else None:
        questions.ask(requester, doubt.text, doubt.command, table if spec.at_table else None, doubt.yes)
    return doubt is not None


def is_deliberate(requester: Requester, is_shouted: bool = False) -> bool:
    """Whether the input is too plainly a command to be asked about.

    By SMS a command in capitals is, unless what follows it `is_shouted` too.
    """
    if requester.is_button:
        return not requester.parsed.asks_first
    form = command_form(requester.input.text)
    # Our texts write a command in capitals where other channels have a slash.
    return form == "slash" or (form == "capitals" and requester.tr.can.metered and not is_shouted)
