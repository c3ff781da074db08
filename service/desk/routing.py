"""Which table a command is for."""

from service.chat.buttons import MAX_DATA
from service.chat.requests import Numbers, Parsed, Rematch, Request, Show
from service.chat.views import menus, overview
from service.desk.callers import Caller
from service.desk.records import Player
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


def group_table(caller: Caller) -> Table | None:
    """The latest table of the group and topic that the caller spoke in, finished or not."""
    group = caller.group
    code = group and group.tables.get(caller.said.topic or 0)
    table = caller.desk.records.table(code) if code else None
    return table if table and group and table.group == group.id else None


def find_table(caller: Caller, parsed: Parsed) -> Table | None:
    """If there is no one table to be found, the caller is told why."""
    if parsed.code:
        return _by_code(caller, parsed.code, isinstance(parsed.request, Join))
    if caller.in_private:
        return _among_own(caller, parsed.request)
    table = group_table(caller)
    is_seated = table is not None and table.code in caller.player.tables
    if isinstance(parsed.request, Away | Back) and not is_seated and caller.player.tables:
        return _among_own(caller, parsed.request)
    if table is None:
        text = caller.voice.say("There is no table here. /mia or /liars opens one.")
        caller.reply(text, may_post=False)
    return table


def recent_wrong_codes(player: Player, now: float) -> list[float]:
    return [at for at in player.wrong_codes if now - at < 3600]


def _by_code(caller: Caller, code: str, wants_to_join: bool) -> Table | None:
    player, now, voice = caller.player, caller.desk.now, caller.voice
    player.wrong_codes = recent_wrong_codes(player, now)
    if len(player.wrong_codes) >= WRONG_CODES_AN_HOUR and code not in player.tables:
        caller.hint(voice.say("That was too many wrong codes. Try again in an hour."))
        return None
    table = caller.desk.records.table(code)
    if table is None:
        player.wrong_codes.append(now)
        answer = caller.reply if wants_to_join else caller.hint
        answer(voice.say("There is no table {code}. Check the code with whoever opened it.", code=code))
    return table


def _among_own(caller: Caller, request: Request) -> Table | None:
    desk, player, voice = caller.desk, caller.player, caller.voice
    tables = desk.tables_of(player)
    latest = desk.records.table(player.past_tables[-1]) if player.past_tables else None
    if isinstance(request, Join):
        caller.hint(voice.say("Which table? Send /join and its code, as in /join K7QM."))
        return None
    if latest and (isinstance(request, Rematch) or not tables):
        return latest
    if not tables:
        text = voice.say(
            "You are not at any table. /mia or /liars opens one, and /join with a code gets you a seat."
        )
        caller.hint(text, menus.new_game_keyboard(voice))
        return None
    fitting = [table for table in tables if _fits(table, player.id, request)]
    if len(tables) == 1 or len(fitting) == 1 or isinstance(request, Away | Back):
        return (fitting or tables)[0]
    _ask_which(caller, request, fitting, tables)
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


def _ask_which(caller: Caller, request: Request, fitting: list[Table], tables: list[Table]) -> None:
    voice, command = caller.voice, " ".join(caller.said.text.split()).removeprefix("/")
    scenes = [caller.desk.scene(table, caller.player) for table in fitting or tables]
    listing = overview.table_list(scenes, caller.player.id)
    is_move = isinstance(request, MoveCommand) or (isinstance(request, Numbers) and not request.as_plan)
    if is_move and not fitting:
        caller.reply([*voice.say("No table is waiting for you."), "\n", *listing])
        return
    buttons = [[scene.button(scene.table.code, command)] for scene in scenes]
    fits_a_button = command.isascii() and all(len(row[0].data) <= MAX_DATA for row in buttons)
    question = voice.say(
        "Which table? Put its code first, as in {code} {command}.",
        code=scenes[0].table.code,
        command=command[:20],
    )
    caller.reply([*question, "\n", *listing], buttons if fits_a_button else None)
