"""The same players again, with the same options or others."""

from msgspec import Struct

from service.app import alerts, opening
from service.app.context import Context
from service.app.feature import CommandSpec, Feature
from service.app.requester import Requester
from service.app.step import ask_referee, tell
from service.chat.narrator.audience import Reply
from service.chat.parser import words
from service.chat.parser.options import is_option
from service.chat.parser.spelling import fold
from service.chat.parser.vocabulary import Word, with_table_code
from service.chat.translator import later
from service.chat.views import refusals
from service.games import game_of
from service.table.commands import Begin, Signal
from service.table.events import Redraw, Why
from service.table.model import Table
from service.table.opening import as_rematch, followed_by
from service.table.options import Options
from service.table.ruling import Order


class Rematch(Struct, frozen=True):
    options: tuple[str, ...] = ()
    in_lobby: bool = False
    """Wait with the deal, so that the options can be changed by button."""


def _read(value: str, is_meant: bool) -> Rematch | None:
    if words.COMMANDS.get(fold(value)) == "set":
        return Rematch(in_lobby=True)
    return Rematch(tuple(value.split())) if is_option(value) or "=" in value else None


def _rematch(requester: Requester, old: Table, command: Rematch) -> None:
    context = requester.context
    ctx, group = context.view_context(old, requester.player), context.known_group(old.group)
    current = (
        context.records.table(group.tables.get(old.topic or 0, ""))
        if group and not old.is_side_table
        else None
    )
    if not old.ending:
        requester.reply(ctx.tr.say("This game is not over yet."), may_post=False)
    elif old.game is None or requester.player.id not in old.players():
        requester.reply(refusals.refusal(ctx, Why.NOT_SEATED if old.game else Why.FINISHED), may_post=False)
    elif code := _successor(context, old) or (current.code if current and not current.ending else None):
        requester.reply(refusals.next_game(ctx.tr, code), may_post=False)
    elif opening.may_open(requester):
        by_sms = any(seat.by_sms for seat in old.staying())
        was_practice = context.records.read_state(old.code).practice is not None
        base = game_of(old).defaults if was_practice else old.options
        if options := opening.read_options(requester, base, command.options, by_sms):
            _open(requester, old, options, command.in_lobby)


def _successor(context: Context, old: Table) -> str | None:
    """The code of the table that has followed this one. A lobby that closed without a game is none."""
    table = context.records.table(old.rematch) if old.rematch else None
    return table.code if table and table.circle == old.circle and (table.game or not table.ending) else None


def _open(requester: Requester, old: Table, options: Options, in_lobby: bool) -> None:
    context, player, group = requester.context, requester.player, requester.context.known_group(old.group)
    table = as_rematch(opening.table_in(context, options, group, old.topic), old, _absent(requester, old))
    context.records.put(followed_by(old, table.code))
    requester.pop_up([])
    deals = len(table.seats) > 1 and not in_lobby
    order = Order(Begin(), player.id, arrived=context.arrived) if deals else Order(Signal.LOOK)
    table, events = ask_referee(context, table, order)
    alerts.tell_of_rematch(context, table, player.id)
    reply = Reply(player.id, [], requester.in_private, wants_table=table.game is None and not table.group)
    tell(context, table, [*events, Redraw(fresh=True)], reply)


def _absent(requester: Requester, old: Table) -> set[str]:
    """The players who start with a stand-in, so that the rematch does not wait for them all over again."""
    looked = {old.seats[seat].player for seat in requester.context.records.read_state(old.code).looked}
    were_away = {seat.player for seat in old.seats if seat.away}
    return {
        player.id
        for player in filter(None, map(requester.context.records.player, old.players()))
        if player is not requester.player
        and (
            (player.id in were_away and player.id not in looked)
            or (player.away and player.id not in were_away)
            or not (player.reachable or old.group in player.groups)
        )
    }


_WORD = Word(later("/rematch"), Rematch(), text=with_table_code(_read), manner="harmless")
FEATURE = Feature(commands=[CommandSpec(Rematch, [_WORD], at_table=_rematch, seeks="last")])
