"""Asking a player something, and knowing later whether a yes still answers it."""

from msgspec.structs import replace

from service.app.requester import Requester
from service.chat.buttons import Keyboard, Style, Target, loose_button
from service.chat.commands import Answer, Command, Open
from service.chat.parser import is_move, parse
from service.chat.question import IN_LOBBY, OFF_TURN, Question
from service.chat.text import Text, sentences
from service.table.commands import Join
from service.table.model import Table
from service.table.options import DAY


def ask(requester: Requester, text: Text, command: str, table: Table | None, yes: str) -> None:
    """Before something that cannot be undone. `yes` labels the button that does it."""
    question = requester.player.question = _question(requester, command, table)
    requester.reply(sentences(text, _how_to_answer(requester)), _buttons(requester, question, yes, "danger"))


def await_yes(requester: Requester, command: str, table: Table | None) -> Text:
    """For a question that has buttons of its own. Returns how to answer it where there are none."""
    requester.player.question = _question(requester, command, table)
    return _how_to_answer(requester)


def offer_guess(requester: Requester, text: Text, command: str, table: Table | None) -> None:
    """Ask whether unclear text meant that command. It counts as a hint, so it may not be sent."""
    question, tr = _question(requester, command, table), requester.tr
    if _is_move(command):
        question = replace(question, lasts=7 * DAY)  # As long as any turn.
    text = sentences(text, _how_to_answer(requester))
    if requester.hint(text, _buttons(requester, question, tr.words("Yes"), "primary")):
        requester.player.question = question


def await_name(requester: Requester, command: Command) -> None:
    """After any command. Whoever has just sat down with no name has been asked for one."""
    if isinstance(command, Join | Open) and requester.player.tables and not requester.name:
        requester.player.question = Question("name", requester.context.now, awaits="name", lasts=DAY)


def open_question(requester: Requester, answer: Answer | None = None) -> Question | None:
    """Our last question, if it still makes sense."""
    question = requester.player.question
    if question is None or requester.context.now - question.asked_at > question.lasts:
        return None
    on_button = answer.number if answer else None
    if on_button not in (None, question.number):
        return None
    if question.about is None or question.awaits != "yes":
        return question
    table = requester.context.records.table(question.about.code)
    if table is None or table.ending or table.stamp != question.about.stamp:
        return None
    # A button says what it answers, so only a move needs the turn to be the same.
    needs_turn = on_button is None or _is_move(question.command)
    return None if needs_turn and _moment(requester, table) != question.about else question


def drop_question(requester: Requester) -> None:
    """They have said something else since, so a later yes would not be about this."""
    question = requester.player.question
    if question and question.awaits != "private_chat" and question.asked_at <= requester.context.arrived:
        requester.player.question = None


def _is_move(command: str) -> bool:
    return is_move(parse(f"/{command}").command)


def _question(requester: Requester, command: str, table: Table | None) -> Question:
    received, group = requester.input, requester.group
    admin_of = (group.id,) if group and received.is_admin else received.admin_of
    about = _moment(requester, table) if table else None
    return Question(command, requester.context.now, about=about, admin_of=admin_of)


def _moment(requester: Requester, table: Table) -> Target:
    turn = table.turn_of(table.seat_of(requester.player.id))
    return Target(table.code, table.stamp, turn.number if turn else OFF_TURN if table.game else IN_LOBBY)


def _how_to_answer(requester: Requester) -> Text:
    return [] if requester.tr.can.buttons else requester.tr.say("Reply YES or NO.")


def _buttons(requester: Requester, question: Question, yes: str, style: Style) -> Keyboard:
    no = loose_button(requester.tr.words("No"), f"yesno 0 {question.number}")
    return [[no, loose_button(yes, f"yesno 1 {question.number}", style)]]
