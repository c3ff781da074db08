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
from service.chat.text import Text
from service.chat.translator import later
from service.chat.views import lobby, refusals
from service.features.rematch import invitations
from service.games import game_of
from service.table.commands import Begin, Signal
from service.table.events import Redraw, Why
from service.table.model import Table
from service.table.opening import as_rematch, dealing_when_all_in, followed_by
from service.table.options import Options
from service.table.ruling import Order


class Rematch(Struct, frozen=True):
    options: tuple[str, ...] = ()
    in_lobby: bool = False
    """Show the options first. Nobody is asked until they have been chosen."""


def _read(value: str, is_meant: bool) -> Rematch | None:
    if words.COMMANDS.get(fold(value)) == "set":
        return Rematch(in_lobby=True)
    return Rematch(tuple(value.split())) if is_option(value) or "=" in value else None


def _rematch(requester: Requester, old: Table, command: Rematch) -> None:
    context, player = requester.context, requester.player
    ctx = context.view_context(old, player)
    if _is_plain(requester, command) and _is_draft_of(requester, old):
        _ask_the_others(requester, old)
    elif old.status == "lobby" and (player.id in old.players() or old.is_asked(player.id)):
        _answer_open_table(requester, old, command)
    elif not old.ending:
        requester.reply(ctx.tr.say("This game is not over yet."), may_post=False)
    elif old.game is None and (game := _game_before(requester, old)):
        _pass_on(requester, game, _as_typed(requester, command))
    elif old.game is None or player.id not in old.players():
        requester.reply(refusals.refusal(ctx, Why.NOT_SEATED if old.game else Why.FINISHED), may_post=False)
    elif later_game := _game_after(requester, old):
        _pass_on(requester, later_game, _as_typed(requester, command))
    elif table := _successor(context, old):
        _answer_open_table(requester, table, command)
    elif opening.may_open(requester, is_rematch=True):
        by_sms = any(seat.by_sms for seat in old.staying())
        was_practice = context.records.read_state(old.code).practice is not None
        base = game_of(old).defaults if was_practice else old.options
        if options := opening.read_options(requester, base, command.options, by_sms):
            _open(requester, old, options, command.in_lobby)


def _pass_on(requester: Requester, table: Table, text: str) -> None:
    requester.context.forward(table.code, replace(requester.input, target=None, table=table.code, text=text))


def _is_plain(requester: Requester, command: Rematch) -> bool:
    return command == Rematch() and not requester.parsed.rider


def _as_typed(requester: Requester, command: Rematch) -> str:
    rider = [requester.parsed.rider.typed] if requester.parsed.rider else []
    return " ".join(["/rematch", *(["options"] if command.in_lobby else command.options), *rider])


def _game_before(requester: Requester, next_table: Table) -> Table | None:
    """The player's finished game that this lobby was to follow."""
    tables = map(requester.context.records.table, reversed(requester.player.past_tables))
    return next((each for each in tables if each and each.game and each.rematch == next_table.code), None)


def _game_after(requester: Requester, old: Table) -> Table | None:
    """The game that followed this one, if the player sat at it and it is over too."""
    table = requester.context.records.table(old.rematch) if old.rematch else None
    if not (table and table.game and table.ending and table.circle == old.circle):
        return None
    # Codes are used again, so an earlier game may have the code by now.
    is_later = (table.finished_at or 0) > (old.finished_at or 0)
    return table if is_later and requester.player.id in table.players() else None


def _successor(context: Context, old: Table) -> Table | None:
    """The open table that has followed this one, or taken its place in the group."""
    table = context.records.table(old.rematch) if old.rematch else None
    if table and table.circle == old.circle and not table.ending:
        return table
    group = None if old.is_side_table else context.known_group(old.group)
    table = context.records.table(group.tables.get(old.topic or 0, "")) if group else None
    return table if table and not table.ending else None


def _answer_open_table(requester: Requester, table: Table, command: Rematch) -> None:
    """Answer `/rematch` when the next table is open. Without options it is a yes from whoever was asked."""
    context, player = requester.context, requester.player
    if table.is_asked(player.id) and _is_plain(requester, command):
        _pass_on(requester, table, "/join")
    elif _is_plain(requester, command) and _is_draft_of(requester, table):
        _pass_on(requester, table, "/rematch")
    elif table.asked and player.id in table.players():
        requester.reply(lobby.next_step(context.view_context(table, player)), may_post=False)
    else:
        text = requester.tr.say("The next game is at table {code}.", code=table.code)
        requester.reply(text, may_post=False)


def _is_draft_of(requester: Requester, table: Table) -> bool:
    """Whether the player sits in a rematch's lobby to which the others have yet to be asked."""
    is_seated = table.seat_of(requester.player.id) is not None
    return is_seated and bool(table.asked) and requester.context.records.read_state(table.code).is_draft


def _ask_the_others(requester: Requester, draft: Table) -> None:
    context, player = requester.context, requester.player
    state = context.records.read_state(draft.code)
    state.is_draft = state.options_open = state.all_options_open = False
    requester.pop_up([])
    order = Order(Signal.LOOK, player.id, arrived=context.arrived)
    table, events = ask_referee(context, dealing_when_all_in(draft), order)
    reply = Reply(player.id, _who_was_asked(requester, table), requester.in_private)
    tell(context, table, [*events, Redraw()], reply)
    invitations.invite(context, _game_before(requester, table) or table, table)


def _who_was_asked(requester: Requester, table: Table) -> Text:
    """The names of those who were asked, for a phone only: it has no lobby that would show them."""
    tr, names = requester.tr, requester.tr.listed([[seat.marked_name] for seat in table.asked])
    return tr.say("I have asked {names}.", names=names) if names and tr.can.metered else []


def _open(requester: Requester, old: Table, options: Options, in_lobby: bool) -> None:
    context, player, group = requester.context, requester.player, requester.context.known_group(old.group)
    table = as_rematch(opening.table_in(context, options, group, old.topic), old, player.id, in_lobby)
    context.records.put(followed_by(old, table.code))
    state = context.records.read_state(table.code)
    if in_lobby and requester.tr.can.edits:
        state.open_all_options()
    state.is_draft = in_lobby and bool(table.asked)
    if context.deployment.is_inline(table.group):
        state.last_winners = [old.seats[seat].uid or old.seats[seat].name for seat in old.winners]
    requester.pop_up([])
    deals = len(table.seats) > 1 and not (table.asked or in_lobby)
    order = Order(Begin() if deals else Signal.LOOK, player.id, arrived=context.arrived)
    table, events = ask_referee(context, table, order)
    opening.note_opened(requester, table)
    text = [] if state.is_draft else _who_was_asked(requester, table)
    is_shown = table.game is None and not (text or context.recipient(player.id, group, True).in_group)
    reply = Reply(player.id, text, requester.in_private, wants_table=is_shown)
    tell(context, table, [*events, Redraw(fresh=True)], reply)
    if not state.is_draft:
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
