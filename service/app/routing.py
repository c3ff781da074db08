"""Which table a command is for."""

from typing import Any

from service.app.feature import CommandSpec
from service.app.requester import Requester
from service.chat.buttons import MAX_DATA
from service.chat.commands import Command, Numbers
from service.chat.views import menus, table_list
from service.chat.views.game_list import game_commands
from service.table.commands import (
    Away,
    Back,
    Join,
    Leave,
    MoveCommand,
    Poke,
    Resume,
)
from service.table.model import Table


def find_table(requester: Requester, spec: CommandSpec[Any]) -> Table | None:
    """If there is no one table to be found, the requester is told why."""
    parsed = requester.parsed
    if spec.seeks == "replied_to" and requester.input.table and not (requester.in_private or parsed.code):
        # A reply to the post of a table that is gone is just the group's own conversation.
        return requester.context.records.table(requester.input.table)
    if code := parsed.code or requester.input.table:
        return _by_code(requester, code, isinstance(parsed.command, Join))
    if requester.in_private:
        return _among_own(requester, spec)
    table = requester.group_table
    if side_table := _challenge_answered(requester) or _own_side_table(requester, spec):
        return side_table
    if isinstance(parsed.command, Resume) and (table is None or table.ending):
        table = _stranded(requester) or table
    is_seated = table is not None and table.code in requester.player.tables
    if isinstance(parsed.command, Away | Back) and not is_seated and requester.player.tables:
        return _among_own(requester, spec)
    if table is None and requester.is_inline:
        requester.reply(requester.tr.say("That table is gone."), may_post=False)
    elif table is None:
        text = requester.tr.say(
            "There is no table here. {games} opens one.", games=game_commands(requester.tr)
        )
        requester.reply(text, may_post=False)
    return table


def _challenge_answered(requester: Requester) -> Table | None:
    """The duel that a bare `/join` or `/leave` answers: one that names the player, if no table is open."""
    group, main = requester.group, requester.group_table
    if not (group and isinstance(requester.parsed.command, Join | Leave)) or (main and not main.ending):
        return None
    sides = filter(None, map(requester.context.records.table, group.side_tables))
    return next((each for each in sides if each.duel and each.duel.player == requester.player.id), None)


def _own_side_table(requester: Requester, spec: CommandSpec[Any]) -> Table | None:
    """What is typed in a group is for its table, unless it fits the player's duel there better."""
    player, group, main = requester.player, requester.group, requester.group_table
    codes = [code for code in group.side_tables if code in player.tables] if group else []
    sides = [table for code in codes if (table := requester.context.records.table(code))]
    if not sides or spec.seeks in ("main", "last"):
        return None
    if spec.seeks == "shown":
        return None if main else sides[0]
    if main is None or main.code not in player.tables:
        return (_fitting(requester, spec, sides) or sides)[0]
    fitting = _fitting(requester, spec, [main, *sides])
    is_about_a_turn = isinstance(requester.parsed.command, MoveCommand | Numbers | Poke)
    return fitting[0] if fitting and is_about_a_turn else None


def _fitting(requester: Requester, spec: CommandSpec[Any], tables: list[Table]) -> list[Table]:
    """Those of the tables at which the player has a seat and the command makes sense."""
    player, command = requester.player.id, requester.parsed.command
    return [each for each in tables if each.seat_of(player) is not None and spec.fits(each, player, command)]


def _stranded(requester: Requester) -> Table | None:
    """A table of theirs that was paused in another topic of this group, as we could not post there."""
    tables = requester.context.tables_of(requester.player)
    return next((t for t in tables if requester.is_in_group_of(t) and t.has_lost_its_group), None)


def _by_code(requester: Requester, code: str, wants_to_join: bool) -> Table | None:
    player, now, tr = requester.player, requester.context.now, requester.tr
    if code not in player.tables and not requester.may_guess_code():
        return None
    table = requester.context.records.table(code)
    if table is None:
        player.wrong_codes.append(now)
        answer = requester.reply if wants_to_join else requester.hint
        answer(tr.say("There is no table {code}. Check the code with whoever opened it.", code=code))
    return table


def _among_own(requester: Requester, spec: CommandSpec[Any]) -> Table | None:
    context, player, tr, command = requester.context, requester.player, requester.tr, requester.parsed.command
    tables = context.tables_of(player)
    latest = context.records.table(player.past_tables[-1]) if player.past_tables else None
    if isinstance(command, Join):
        if len(asking := [table for table in tables if table.is_asked(player.id)]) == 1:
            return asking[0]
        requester.hint(tr.say("Which table? Send /join and its code, as in /join K7QM."))
        return None
    if latest and (spec.seeks == "last" or not tables):
        return latest
    if not tables:
        text = tr.say(
            "You are not at any table. {games} opens one, and /join with a code gets you a seat.",
            games=game_commands(tr),
        )
        requester.hint(text, menus.new_game_keyboard(tr))
        return None
    fitting = _fitting(requester, spec, tables)
    if len(tables) == 1 or len(fitting) == 1 or isinstance(command, Away | Back):
        return (fitting or tables)[0]
    _ask_which(requester, command, fitting, tables)
    return None


def _ask_which(requester: Requester, command: Command, fitting: list[Table], tables: list[Table]) -> None:
    tr, typed = requester.tr, " ".join(requester.input.text.split()).removeprefix("/")
    contexts = [requester.context.view_context(table, requester.player) for table in fitting or tables]
    listing = table_list.table_list(contexts, requester.player.id)
    is_move = isinstance(command, MoveCommand) or (isinstance(command, Numbers) and not command.as_plan)
    if is_move and not fitting:
        requester.reply([*tr.say("No table is waiting for you."), "\n", *listing])
        return
    buttons = [[ctx.button(ctx.table.code, typed)] for ctx in contexts]
    fits_a_button = typed.isascii() and all(len(row[0].data) <= MAX_DATA for row in buttons)
    question = tr.say(
        "Which table? Put its code first, as in {code} {command}.",
        code=contexts[0].table.code,
        command=typed[:20],
    )
    if requester.tap and fits_a_button:
        question = tr.say("Which table?")
    requester.reply([*question, "\n", *listing], buttons if fits_a_button else None)
