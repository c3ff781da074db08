"""`/mia for a coffee`: what the last place owes, until a winner says that it is settled."""

import re

from msgspec import Struct

from service.app import naming, notices, talking
from service.app.context import Context
from service.app.feature import CommandSpec, Feature, Step
from service.app.requester import Requester
from service.app.step import tell
from service.chat.commands import Command, Unclear
from service.chat.narrator.notices import Notice
from service.chat.narrator.who import Urgency
from service.chat.parser import words
from service.chat.parser.names import is_name
from service.chat.parser.spelling import fold
from service.chat.parser.tokens import Tokens, all_words
from service.chat.parser.vocabulary import Typed, Word
from service.chat.text import Text, plain
from service.chat.translator import later
from service.chat.view_context import Additions
from service.chat.views import refusals
from service.features.forfeits import debts, views
from service.features.forfeits.records import OWED_FOR, Debt, Ledger, Stake
from service.table.commands import Signal
from service.table.events import Redraw, Why
from service.table.model import Table
from service.table.names import clean_name
from service.table.options import DAY

LONGEST = 60
_DEBT = re.compile("#[0-9a-f]{12}")


class PlayFor(Struct, frozen=True):
    words: str
    """Empty for no forfeit."""


class Settle(Struct, frozen=True):
    debtor: str = ""
    """A name or, on a button, `#` and the debt's id."""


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
    """The change is said to the table as talk, for those who have no lobby that changes."""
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


def _read_settled(typed: Typed) -> Settle | None:
    is_meant = typed.slash or is_name(typed.value) or _DEBT.fullmatch(typed.value)
    return Settle(typed.value) if is_meant else None


def _settle(requester: Requester, command: Settle) -> None:
    context, player, tr = requester.context, requester.player, requester.tr
    if not _DEBT.fullmatch(command.debtor):
        debt = _owed_by(requester, command.debtor)
    elif (debt := context.records.get(Debt, command.debtor[1:])) is None:
        requester.reply(tr.say("That is settled already."), may_post=False)
    if debt and player.id not in debt.winners:
        requester.reply(views.who_may_settle(context, tr, debt), may_post=False)
    elif debt:
        is_for_group = not requester.tap and requester.group is not None and debt.group == requester.group.id
        line = views.paid_line(context, tr, debt, bool if is_for_group else player.hears)
        debts.strike(context, debt)
        _tell_debtor(context, debt)
        if is_for_group or requester.tap or player.reachable:
            answer = requester.reply_in_place if is_for_group else requester.reply
            answer(line, may_post=False)
        else:
            requester.reply(tr.say("✅ Settled."))


def _tell_debtor(context: Context, debt: Debt) -> None:
    hears = context.player(debt.debtor).hears
    notices.notify(
        context, debt.debtor, lambda tr: Notice(views.paid_line(context, tr, debt, hears)), Urgency.QUIET
    )


def _owed_by(requester: Requester, name: str) -> Debt | None:
    """That person's oldest debt to the requester. If there is no such one, the requester is told why."""
    context, player, tr = requester.context, requester.player, requester.tr
    oldest = {each.debtor: each for each in debts.debts_of(context, player.id) if player.id in each.winners}
    people = [naming.Person(who, views.name_in(context, debt, who)) for who, debt in oldest.items()]
    named = naming.meant(requester, name, people) if name else 0 if len(people) == 1 else None
    if named is not None:
        return [*oldest.values()][named]
    if not people:
        requester.reply(tr.say("Nobody owes you a forfeit."))
    elif not naming.asks_which(requester, name, people, "settled {}".format):
        names = ", ".join(each.name for each in people)
        requester.reply(tr.say("Who has paid? Send /settled and one of these: {names}", names=names))
    return None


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
_SETTLED = Word(later("/settled"), text=_read_settled, help=later("Tick off a forfeit"), topic="friends")
FEATURE = Feature(
    commands=[
        CommandSpec(
            PlayFor, [_FORFEIT], at_table=_play_for, fits=lambda table, player, command: table.game is None
        ),
        CommandSpec(Settle, [_SETTLED], _settle),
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
