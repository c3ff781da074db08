"""`/mia` and the other games' commands, which open a lobby."""

from functools import partial

from msgspec.structs import replace

from service.app import notices, people
from service.app.opening import (
    begin_against,
    group_of,
    may_open,
    read_options,
    seat_latecomers,
    seat_opener,
    table_in,
    take_latecomers,
)
from service.app.requester import Requester
from service.app.step import repost_card, tell
from service.chat.commands import Open
from service.chat.narrator.audience import Reply
from service.chat.narrator.notices import Notice, invitation
from service.chat.text import Text, bold, sentences
from service.chat.translator import Translator
from service.chat.views import menus
from service.chat.views.game_list import game_commands
from service.features.play.orders import run_table_command
from service.games import GAMES, game_of
from service.table.commands import AddBot, Join, Signal
from service.table.events import Redraw
from service.table.model import Table
from service.table.options import Options

_SOLO = "solo"
"""Among the options, it skips the lobby for a game against the computer."""


def open_table(requester: Requester, command: Open) -> None:
    tr = requester.tr
    if command.game is None:
        text = tr.say("Which game: {games}?", games=game_commands(tr))
        requester.reply_in_place(text, menus.new_game_keyboard(tr))
    elif may_open(requester):
        remembered = requester.group.options.get(command.game) if requester.group else None
        base = remembered or GAMES[command.game].defaults
        words = [word for word in command.options if word.lower() != _SOLO]
        if options := read_options(requester, base, words, requester.context.is_texted(requester.player.id)):
            _open_lobby(requester, options, command.country, deals_at_once=len(words) < len(command.options))


def _open_lobby(requester: Requester, options: Options, country: str, deals_at_once: bool) -> None:
    context, previous, group = requester.context, requester.group_table, group_of(requester)
    table = table_in(context, options, group, requester.input.topic)
    context.records.read_state(table.code).offered_rules = country
    if requester.in_private and not deals_at_once:
        # They may mean to play with other friends, so a latecomer is asked, and not seated.
        waiting = take_latecomers(context, _last_with_latecomers(requester), table)
        table = replace(table, booked=waiting[: options.rules.max_seats - 1])
    table, events = seat_opener(requester, table)
    for latecomer in filter(None, (seat.player for seat in table.asked)):
        notices.notify(
            context, latecomer, partial(_invitation, table), table=table, subject=notices.INVITATION
        )
    table, latecomers = seat_latecomers(context, previous, table)
    bots = AddBot("easy"), AddBot("hard")
    table, dealt = begin_against(requester, table, *bots) if deals_at_once else (table, [])
    reply = Reply(requester.player.id, [], requester.in_private, question=people.name_hint(requester))
    tell(context, table, [*events, *latecomers, *dealt, Redraw(fresh=True)], reply)


def _last_with_latecomers(requester: Requester) -> Table | None:
    """Their latest game, if it had no group and someone else came too late for it."""
    player = requester.player
    table = requester.context.records.table(player.past_tables[-1]) if player.past_tables else None
    has_played = table and table.ending and table.seat_of(player.id) is not None
    return table if table and has_played and table.booked and not table.group else None


def _invitation(table: Table, tr: Translator) -> Notice:
    name, game = bold(table.seats[0].marked_name), tr.words(game_of(table).title)
    text = tr.say("{name} has opened the next table, for {game}.", name=name, game=game)
    return invitation(tr, table, text, tr.say("You are asked to a rematch."))


def _show_open_table(requester: Requester, table: Table, command: Open) -> None:
    tr, is_same_game = requester.tr, command.game in (None, table.options.rules.name)
    if table.game or not is_same_game:
        requester.reply_in_place(_one_at_a_time(requester, table), may_post=False)
    elif command.options:
        requester.reply(tr.say("This table is open already. /set changes its options."), may_post=False)
    elif rider := requester.parsed.rider:
        if run := requester.context.features.specs[type(rider.command)].at_table:
            run(requester, table, rider.command)
        return
    elif requester.tap:
        requester.pop_up(tr.say("Table {code} is open here. Its card is in the chat.", code=table.code))
    if is_same_game or table.game is None:
        repost_card(requester, table)


def _one_at_a_time(requester: Requester, table: Table) -> Text:
    """Why a group gets no second table, and what works instead."""
    tr, is_seated = requester.tr, requester.player.id in table.players()
    if requester.tap:
        here = None
    elif is_seated:
        here = tr.say("/abandon asks to end it.")
    elif table.game:
        here = tr.say("/join books you a seat in the next game.")
    else:
        here = tr.say("/join gets you a seat.")
    why = tr.say(
        "{game} is on here, and a group has one table at a time.", game=tr.words(game_of(table).title)
    )
    return sentences(why, here, tr.say("You can open another in a private chat with me."))


def _join_on_message(requester: Requester, table: Table) -> None:
    """Seat someone whose Join on an inline message was to open its table, which another has just opened."""
    if requester.tap or (table.status == "lobby" and requester.player.id not in table.players()):
        run_table_command(requester, table, Join())


def open_in_group(requester: Requester, table: Table, command: Open) -> None:
    """A group has one table at a time, so the next is opened in the inbox of the last."""
    context, current = requester.context, requester.group_table
    if current and requester.is_inline:
        _join_on_message(requester, table)
    elif current is None or current.ending:
        open_table(requester, command)
    elif current.code == table.code:
        _show_open_table(requester, table, command)
    else:
        requester.pop_up([])
        if context.records.read_state(current.code).may_repost(context.now):
            context.signal_tables([current], Signal.REPOST_CARD)
