"""The same players again, if they want to: a lobby that keeps their seats, and deals when they are in."""

from msgspec import Struct
from msgspec.structs import replace

from service.app import opening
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
from service.chat.views import lobby, refusals
from service.features.rematch import invitations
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
    """Wait for Begin, so that the options can be changed by button."""


def _read(value: str, is_meant: bool) -> Rematch | None:
    if words.COMMANDS.get(fold(value)) == "set":
        return Rematch(in_lobby=True)
    return Rematch(tuple(value.split())) if is_option(value) or "=" in value else None


def _rematch(requester: Requester, old: Table, command: Rematch) -> None:
    context, player = requester.context, requester.player
    ctx = context.view_context(old, player)
    if old.status == "lobby" and player.id in old.players():
        _answer_open_table(requester, old, command)
    elif not old.ending:
        requester.reply(ctx.tr.say("This game is not over yet."), may_post=False)
    elif old.game is None and (game := _game_before(requester, old)):
        text = _as_typed(command) + (f" {rider.typed}" if (rider := requester.parsed.rider) else "")
        context.forward(game.code, replace(requester.input, target=None, table=game.code, text=text))
    elif old.game is None or player.id not in old.players():
        requester.reply(refusals.refusal(ctx, Why.NOT_SEATED if old.game else Why.FINISHED), may_post=False)
    elif table := _successor(context, old):
        _answer_open_table(requester, table, command)
    elif opening.may_open(requester, is_rematch=True):
        by_sms = any(seat.by_sms for seat in old.staying())
        was_practice = context.records.read_state(old.code).practice is not None
        base = game_of(old).defaults if was_practice else old.options
        if options := opening.read_options(requester, base, command.options, by_sms):
            _open(requester, old, options, command.in_lobby)


def _as_typed(command: Rematch) -> str:
    return " ".join(["/rematch", *(["options"] if command.in_lobby else command.options)])


def _game_before(requester: Requester, closed_lobby: Table) -> Table | None:
    """The player's finished game that this lobby was to follow."""
    tables = map(requester.context.records.table, reversed(requester.player.past_tables))
    return next((each for each in tables if each and each.game and each.rematch == closed_lobby.code), None)


def _successor(context: Context, old: Table) -> Table | None:
    """The table that has followed this one, or taken its place in the group. A closed lobby is none."""
    table = context.records.table(old.rematch) if old.rematch else None
    if table and table.circle == old.circle and (table.game or not table.ending):
        return table
    group = None if old.is_side_table else context.known_group(old.group)
    table = context.records.table(group.tables.get(old.topic or 0, "")) if group else None
    return table if table and not table.ending else None


def _answer_open_table(requester: Requester, table: Table, command: Rematch) -> None:
    """From someone who has been asked, a plain `/rematch` is a yes. With options of their own it is none."""
    context, player = requester.context, requester.player
    if table.is_asked(player.id) and command == Rematch() and not requester.parsed.rider:
        context.forward(table.code, replace(requester.input, target=None, table=table.code, text="/join"))
    elif table.asked and player.id in table.players():
        requester.reply(lobby.next_step(context.view_context(table, player)), may_post=False)
    else:
        requester.reply(refusals.next_game(requester.tr, table.code), may_post=False)


def _open(requester: Requester, old: Table, options: Options, in_lobby: bool) -> None:
    context, player, group = requester.context, requester.player, requester.context.known_group(old.group)
    table = as_rematch(opening.table_in(context, options, group, old.topic), old, player.id, in_lobby)
    context.records.put(followed_by(old, table.code))
    if context.deployment.is_inline(table.group):
        winners = [old.seats[seat].uid or old.seats[seat].name for seat in old.winners]
        context.records.read_state(table.code).last_winners = winners
    requester.pop_up([])
    deals = len(table.seats) > 1 and not (table.asked or in_lobby)
    order = Order(Begin() if deals else Signal.LOOK, player.id, arrived=context.arrived)
    table, events = ask_referee(context, table, order)
    opening.note_opened(requester, table)
    names = requester.tr.listed([[seat.marked_name] for seat in table.asked])
    text = (
        requester.tr.say("I have asked {names}.", names=names) if names and requester.tr.can.metered else []
    )
    is_shown = table.game is None and not (text or context.recipient(player.id, group, True).in_group)
    tell(
        context, table, [*events, Redraw(fresh=True)], Reply(player.id, text, requester.in_private, is_shown)
    )
    invitations.invite(context, old, table)


_WORD = Word(
    later("/rematch"),
    Rematch(),
    text=with_table_code(_read),
    opens_table=True,
    manner="harmless",
    help=later("Play again"),
    topic="friends",
)
FEATURE = Feature(
    commands=[CommandSpec(Rematch, [_WORD], at_table=_rematch, seeks="last")],
    records=[invitations.Rung],
    after_step=invitations.after_step,
)
