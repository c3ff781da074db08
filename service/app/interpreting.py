"""Text whose meaning depends on what came before: yes, no, a name, `start` and `/dudo`."""

from msgspec.structs import replace

from service.app import questions
from service.app.inputs import PlayerInput
from service.app.requester import Requester
from service.chat.commands import Answer, Numbers, Open, Show, Unclear
from service.chat.parser import command_form
from service.chat.parser.names import read_bare_name
from service.games import game_of
from service.table.commands import Join


def meant_instead(requester: Requester) -> PlayerInput | None:
    """The input as if they had typed the slash command that it stands for."""
    command = requester.parsed.command
    if name := _name_given(requester):
        return _as_typed(requester, f"name {name}")
    match command:
        case Answer(is_yes):
            question = questions.open_question(requester, command)
            if question and question.awaits == "yes" and (is_yes or question.if_no):
                code = question.about.code if question.about else None
                meant = _as_typed(requester, question.command if is_yes else question.if_no, code)
                return replace(meant, admin_of=question.admin_of, is_confirmed=is_yes)
        case Show("start") if command_form(requester.input.text) != "slash" and not requester.is_button:
            if len(lobbies := [table for table in requester.tables_in_hand if not table.game]) == 1:
                return _as_typed(requester, "begin", lobbies[0].code)
            if requester.tr.can.metered and requester.player.tables:
                return _as_typed(requester, "status")
        case Open(game, or_call=True):
            tables = [each for each in requester.tables_in_hand if each.game and game_of(each).name == game]
            waiting = [table for table in tables if table.waits_for(requester.player.id)]
            if tables:
                return _as_typed(requester, "liar", None if len(waiting) > 1 else (waiting or tables)[0].code)
    return None


def asked_in_group(requester: Requester) -> PlayerInput | None:
    """What they asked in a group and could not be told, now that they have opened a private chat."""
    question, command = questions.open_question(requester), requester.parsed.command
    if not (question and question.awaits == "private_chat" and requester.in_private):
        return None
    requester.player.question = None
    if not (command == Show("start") or isinstance(command, Join)):
        return None  # They have moved on to something else.
    return _as_typed(requester, question.command, question.about.code if question.about else None)


def _name_given(requester: Requester) -> str:
    question, command = questions.open_question(requester), requester.parsed.command
    if not (question and question.awaits == "name") or requester.name or requester.is_button:
        return ""
    is_unknown = isinstance(command, Unclear) and command.why == "unknown"
    # Until the deal, Mia and Rolf are names rather than a claim and a mistyped roll.
    may_be_move = isinstance(command, Numbers) or (isinstance(command, Unclear) and command.why == "typo")
    is_free = is_unknown or (may_be_move and not any(table.game for table in requester.tables_in_hand))
    text = requester.input.text
    return read_bare_name(text) if is_free and command_form(text) != "slash" else ""


def _as_typed(requester: Requester, command: str, table: str | None = None) -> PlayerInput:
    received = requester.input
    return replace(
        received, text=f"/{command}", table=table or received.table, replies_to_card=False, is_addressed=True
    )
