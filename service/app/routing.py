"""Which table a command is for."""

from service.app.requester import Requester
from service.chat.buttons import MAX_DATA
from service.chat.commands import Command, Mute, Numbers, Open, Rematch, SendDraft, SetOptions, Show, Talk
from service.chat.views import menus, table_list
from service.chat.views.game_list import game_commands
from service.table.commands import (
    Away,
    Back,
    Join,
    LobbyCommand,
    MoveCommand,
    Poke,
    Resume,
)
from service.table.model import Table
from service.table.names import find_named


def find_table(requester: Requester) -> Table | None:
    """If there is no one table to be found, the requester is told why."""
    parsed = requester.parsed
    if isinstance(parsed.command, Talk) and requester.input.table and not requester.in_private:
        # A reply to the post of a table that is gone is just the group's own conversation.
        return requester.context.records.table(parsed.code or requester.input.table)
    if code := parsed.code or requester.input.table:
        return _by_code(requester, code, isinstance(parsed.command, Join))
    if requester.in_private:
        return _among_own(requester, parsed.command)
    table = requester.group_table
    if duel := _own_duel(requester, table):
        return duel
    if isinstance(parsed.command, Resume) and (table is None or table.ending):
        table = _stranded(requester) or table
    is_seated = table is not None and table.code in requester.player.tables
    if isinstance(parsed.command, Away | Back) and not is_seated and requester.player.tables:
        return _among_own(requester, parsed.command)
    if table is None:
        text = requester.tr.say(
            "There is no table here. {games} opens one.", games=game_commands(requester.tr)
        )
        requester.reply(text, may_post=False)
    return table


def _own_duel(requester: Requester, group_table: Table | None) -> Table | None:
    """What is typed in a group is for its table, unless it fits the player's duel there better."""
    player, command = requester.player, requester.parsed.command
    codes = [code for code in requester.group.duels if code in player.tables] if requester.group else []
    duels = [table for code in codes if (table := requester.context.records.table(code))]
    if not duels or isinstance(command, Join | Open | Rematch):
        return None
    if isinstance(command, Mute) or (isinstance(command, Show) and command.what in ("replay", "verify")):
        return None if group_table else duels[0]
    if group_table is None or group_table.code not in player.tables:
        return next((duel for duel in duels if _fits(duel, player.id, command)), duels[0])
    fitting = [table for table in (group_table, *duels) if _fits(table, player.id, command)]
    return fitting[0] if fitting and isinstance(command, MoveCommand | Numbers | Poke) else None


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


def _among_own(requester: Requester, command: Command) -> Table | None:
    context, player, tr = requester.context, requester.player, requester.tr
    tables = context.tables_of(player)
    latest = context.records.table(player.past_tables[-1]) if player.past_tables else None
    if isinstance(command, Join):
        requester.hint(tr.say("Which table? Send /join and its code, as in /join K7QM."))
        return None
    if latest and (isinstance(command, Rematch) or not tables):
        return latest
    if not tables:
        text = tr.say(
            "You are not at any table. {games} opens one, and /join with a code gets you a seat.",
            games=game_commands(tr),
        )
        requester.hint(text, menus.new_game_keyboard(tr))
        return None
    fitting = [table for table in tables if _fits(table, player.id, command)]
    if len(tables) == 1 or len(fitting) == 1 or isinstance(command, Away | Back):
        return (fitting or tables)[0]
    _ask_which(requester, command, fitting, tables)
    return None


def _fits(table: Table, player: str, command: Command) -> bool:
    seat = table.seat_of(player)
    if seat is None:
        return False
    if isinstance(command, LobbyCommand | SetOptions) or command == Show("options"):
        return table.game is None
    if isinstance(command, Talk | SendDraft):
        return True  # Whose turn it is says nothing of whom the words are for.
    if isinstance(command, Mute):
        return bool(
            find_named(command.name, [each.name for each in table.staying() if each.player != player])
        )
    if isinstance(command, Poke):
        return table.status == "playing" and any(turn.seat != seat for turn in table.turns)
    if isinstance(command, Away | Back):
        return bool(table.lives[seat]) and table.seats[seat].away == isinstance(command, Back)
    return table.paused if isinstance(command, Resume) else table.waits_for(player)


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
