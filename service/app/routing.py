"""Which table a command is for."""

from service.app.records import Player
from service.app.requester import Requester
from service.chat.buttons import MAX_DATA
from service.chat.commands import Numbers, Parsed, Rematch, Request, Show
from service.chat.views import menus, overview
from service.table.commands import (
    Away,
    Back,
    Join,
    LobbyCommand,
    MoveCommand,
    Resume,
)
from service.table.model import Table

WRONG_CODES_AN_HOUR = 5


def group_table(requester: Requester) -> Table | None:
    """The latest table of the group and topic that the requester spoke in, finished or not."""
    group = requester.group
    code = group and group.tables.get(requester.said.topic or 0)
    table = requester.context.records.table(code) if code else None
    return table if table and group and table.group == group.id else None


def find_table(requester: Requester, parsed: Parsed) -> Table | None:
    """If there is no one table to be found, the requester is told why."""
    if parsed.code:
        return _by_code(requester, parsed.code, isinstance(parsed.request, Join))
    if requester.in_private:
        return _among_own(requester, parsed.request)
    table = group_table(requester)
    is_seated = table is not None and table.code in requester.player.tables
    if isinstance(parsed.request, Away | Back) and not is_seated and requester.player.tables:
        return _among_own(requester, parsed.request)
    if table is None:
        text = requester.tr.say("There is no table here. /mia or /liars opens one.")
        requester.reply(text, may_post=False)
    return table


def recent_wrong_codes(player: Player, now: float) -> list[float]:
    return [at for at in player.wrong_codes if now - at < 3600]


def _by_code(requester: Requester, code: str, wants_to_join: bool) -> Table | None:
    player, now, tr = requester.player, requester.context.now, requester.tr
    player.wrong_codes = recent_wrong_codes(player, now)
    if len(player.wrong_codes) >= WRONG_CODES_AN_HOUR and code not in player.tables:
        requester.hint(tr.say("That was too many wrong codes. Try again in an hour."))
        return None
    table = requester.context.records.table(code)
    if table is None:
        player.wrong_codes.append(now)
        answer = requester.reply if wants_to_join else requester.hint
        answer(tr.say("There is no table {code}. Check the code with whoever opened it.", code=code))
    return table


def _among_own(requester: Requester, request: Request) -> Table | None:
    context, player, tr = requester.context, requester.player, requester.tr
    tables = context.tables_of(player)
    latest = context.records.table(player.past_tables[-1]) if player.past_tables else None
    if isinstance(request, Join):
        requester.hint(tr.say("Which table? Send /join and its code, as in /join K7QM."))
        return None
    if latest and (isinstance(request, Rematch) or not tables):
        return latest
    if not tables:
        text = tr.say(
            "You are not at any table. /mia or /liars opens one, and /join with a code gets you a seat."
        )
        requester.hint(text, menus.new_game_keyboard(tr))
        return None
    fitting = [table for table in tables if _fits(table, player.id, request)]
    if len(tables) == 1 or len(fitting) == 1 or isinstance(request, Away | Back):
        return (fitting or tables)[0]
    _ask_which(requester, request, fitting, tables)
    return None


def _fits(table: Table, player: str, request: Request) -> bool:
    seat = table.seat_of(player)
    if seat is None:
        return False
    if isinstance(request, LobbyCommand) or request == Show("options"):
        return table.game is None
    if isinstance(request, Away | Back):
        return bool(table.lives[seat]) and table.seats[seat].away == isinstance(request, Back)
    return table.paused if isinstance(request, Resume) else table.waits_for(player)


def _ask_which(requester: Requester, request: Request, fitting: list[Table], tables: list[Table]) -> None:
    tr, command = requester.tr, " ".join(requester.said.text.split()).removeprefix("/")
    contexts = [requester.context.ctx(table, requester.player) for table in fitting or tables]
    listing = overview.table_list(contexts, requester.player.id)
    is_move = isinstance(request, MoveCommand) or (isinstance(request, Numbers) and not request.as_plan)
    if is_move and not fitting:
        requester.reply([*tr.say("No table is waiting for you."), "\n", *listing])
        return
    buttons = [[ctx.button(ctx.table.code, command)] for ctx in contexts]
    fits_a_button = command.isascii() and all(len(row[0].data) <= MAX_DATA for row in buttons)
    question = tr.say(
        "Which table? Put its code first, as in {code} {command}.",
        code=contexts[0].table.code,
        command=command[:20],
    )
    requester.reply([*question, "\n", *listing], buttons if fits_a_button else None)
