"""Text that answers a visit with no `/today` before it: `true`, `T L L T L`, `65`, or a line of talk."""

from service.app import questions
from service.app.requester import Requester
from service.chat.commands import Answer, Unclear
from service.chat.parser import command_form, is_move
from service.features.today import people, visits
from service.features.today.commands import AddLine, Judge, LeaveClaim, read_claim, read_verdicts
from service.features.today.records import Bluffer


def overhear(requester: Requester) -> bool:
    """Obey the text if it is for the daily bluff. Returns whether it was.

    A table's moves are typed with the same words. They stay the table's, unless the daily bluff was the
    last thing that the player did; if a table waits for them then, they are asked which they mean.
    """
    context, player, command = requester.context, requester.player, requester.parsed.command
    question = questions.open_question(requester)
    awaited = question.command if question and question.awaits == "feature" else None
    is_tables_move = is_move(command)
    is_unclear = isinstance(command, Unclear) and command.why not in ("stop", "empty")
    if requester.parsed.code or requester.input.table or (question and question.awaits == "name"):
        return False
    if not (is_unclear or is_tables_move or (awaited and isinstance(command, Answer))):
        return False
    if is_tables_move and player.tables and not awaited:
        return False
    move = _move_in(requester.input.text, may_have_line=awaited == visits.AWAITS_MOVE)
    is_contested = is_tables_move and bool(requester.waiting_tables)
    if awaited == visits.AWAITS_LINE and not (is_contested or isinstance(move, LeaveClaim)):
        if command_form(requester.input.text) == "slash":
            return False
        visits.add_line(requester, AddLine(requester.input.text))
        return True
    if move is None or context.records.get(Bluffer, player.id) is None:
        return False
    visit = people.usual_place(context, player).visit
    if visit is None or (visit.is_over and is_contested):
        return False
    if is_contested and bool(visit.to_judge) != isinstance(move, Judge):
        return False
    if is_contested:
        _ask_which(requester)
    elif isinstance(move, Judge):
        visits.judge(requester, move)
    else:
        visits.leave_claim(requester, move)
    return True


def _move_in(text: str, may_have_line: bool) -> Judge | LeaveClaim | None:
    """A phone may add a signature below."""
    first_line = text.strip().partition("\n")[0]
    return read_verdicts(text) or read_verdicts(first_line) or read_claim(first_line, may_have_line)


def _ask_which(requester: Requester) -> None:
    text = requester.tr.say(
        "For the daily bluff, send /today {move}. For your table, send {code} {move}.",
        move=" ".join(requester.input.text.split()).removeprefix("/")[:20],
        code=requester.waiting_tables[0].code,
    )
    requester.reply(text)
