"""`/mia for a coffee`: what the last place owes, until a winner says that it is settled."""

from msgspec import Struct

from service.app import talking
from service.app.context import Context
from service.app.feature import CommandSpec, Feature, Step
from service.app.requester import Requester
from service.app.step import tell
from service.chat.commands import Command, Unclear
from service.chat.parser import words
from service.chat.parser.spelling import fold
from service.chat.parser.tokens import Tokens, all_words
from service.chat.parser.vocabulary import Typed, Word
from service.chat.text import Text, plain
from service.chat.translator import later
from service.chat.view_context import Additions
from service.chat.views import refusals
from service.features.forfeits import debts, settling, views
from service.features.forfeits.records import OWED_FOR, Debt, Ledger, Stake
from service.table.commands import Signal
from service.table.events import Redraw, Why
from service.table.model import Table
from service.table.names import clean_name
from service.table.options import DAY

LONGEST = 60


class PlayFor(Struct, frozen=True):
    words: str
    """Empty for no forfeit."""


def _read_forfeit(typed: Typed) -> Command | None:
    text = clean_name(typed.value, len(typed.value)).rstrip(".")
    if fold(text) in words.OFF | words.NO_FORFEIT:
        return PlayFor("")
    if not typed.slash and _is_talk(all_words(text)):
        return None
    return PlayFor(text) if 0 < len(text) <= LONGEST else Unclear("usage", "forfeit")


def _is_talk(said: Tokens) -> bool:
    """Whether what follows a bare `forfeit` names no prize: `the game`, `if you dare`, `now`."""
    is_condition = not words.NEGATION.isdisjoint(said[:1])
    return is_condition or not words.GAME.isdisjoint(said) or (bool(said) and set(said) <= words.SMALL_TALK)


def _keep(requester: Requester, table: Table, forfeit: str) -> None:
    context, player = requester.context, requester.player
    stake = Stake(forfeit, player.own_uid(), context.voice_of(player))
    (stake.save if forfeit else stake.drop)(context.records.read_state(table.code))


def _on_open(requester: Requester, table: Table) -> None:
    if (rider := requester.parsed.rider) and isinstance(rider.command, PlayFor):
        _keep(requester, table, rider.command.words)


def _play_for(requester: Requester, table: Table, command: PlayFor) -> None:
    """Set the forfeit. That is also said as talk, as a phone has no lobby that would show it."""
    context, tr = requester.context, requester.tr
    if refusal := _refusal(requester, table):
        requester.reply(refusal, may_post=False)
        return
    before = Stake.at(context.records.read_state(table.code))
    forfeit = plain([views.named(tr, command.words, "")])
    said = tr.words("Let's play for {forfeit}.", forfeit=forfeit) if forfeit else tr.words("No forfeit.")
    if (before.words if before else "") != command.words:
        _keep(requester, table, command.words)
        talking.pass_on(requester, table, said, group_has_it=True)
        tell(context, table, [Redraw()])
    if requester.tap or (requester.in_private and not tr.can.draws_board):
        shown = views.lobby_line(context.view_context(table, requester.player))
        requester.acknowledge(shown or tr.say("No forfeit."))


def _refusal(requester: Requester, table: Table) -> Text:
    if table.seat_of(requester.player.id) is None:
        return refusals.refusal(requester.context.view_context(table, requester.player), Why.NOT_SEATED)
    if views.is_fixed(table):
        return requester.tr.say(
            "Too late for a forfeit here. Name it as you open a table: /liars for a coffee."
        )
    return talking.too_fast(requester)


def _drop_with_author(context: Context, step: Step) -> None:
    """A forfeit goes if its author leaves the lobby, or is forgotten."""
    if step.before.game is None or step.order.command is Signal.FORGOTTEN:
        state = context.records.read_state(step.table.code)
        if (stake := Stake.at(state)) and debts.author_of(stake, step.table) is None:
            stake.drop(state)


_FORFEIT = Word(
    later("/forfeit"),
    text=_read_forfeit,
    rides_after=words.FOR,
    manner="setting",
    usage=later(
        "A forfeit is up to 60 characters, as in /liars for a coffee or, in a lobby, /forfeit a coffee."
    ),
    help=later("Name what the loser owes"),
    topic="lobby",
)
_SETTLED = Word(later("/settled"), text=settling.read, help=later("Tick off a forfeit"), topic="friends")
FEATURE = Feature(
    commands=[
        CommandSpec(
            PlayFor, [_FORFEIT], at_table=_play_for, fits=lambda table, player, command: table.game is None
        ),
        CommandSpec(settling.Settle, [_SETTLED], settling.settle),
    ],
    records=[Debt, Ledger],
    retention=f"An unsettled forfeit lapses after {OWED_FOR / DAY:.0f} days.",
    additions=Additions(to_lobby=views.lobby_line, to_options=views.offers, to_result=views.result_line),
    below_standings=views.still_owed,
    on_open=_on_open,
    after_step=_drop_with_author,
    on_game_end=debts.note_debts,
    on_merge=debts.hand_over,
    on_forgotten=debts.erase,
)
