"""`/guess`: those who wait say in secret whether a claim is a lie. It never passes the referee."""

from msgspec import Struct

from service.app.context import Context
from service.app.feature import CommandSpec, Feature, Step
from service.app.identity import tables_that_know
from service.app.people import note_visit
from service.app.records import Player
from service.app.requester import Requester
from service.app.step import audience_of
from service.chat.narrator.board import drawn
from service.chat.parser import words
from service.chat.parser.tokens import tokenize
from service.chat.parser.vocabulary import Word, with_table_code
from service.chat.text import Text, sentences
from service.chat.translator import Translator, later
from service.chat.view_context import Additions, ViewContext
from service.chat.views import refusals
from service.features.guesses import views
from service.features.guesses.claims import OpenClaim, newest_for, open_claims, truths
from service.features.guesses.records import MOST_GUESSERS, Guesser, Guesses
from service.table.commands import Signal
from service.table.events import Finished, Why
from service.table.history import count_news, is_recorded
from service.table.model import Table
from service.table.play import CLOCK_SLACK

_TOO_LATE = later("Too late: that claim has had its answer.")


class Guess(Struct, frozen=True):
    is_true: bool | None = None
    """None asks what there is to guess at."""
    claim: str = ""
    """On a button: the `reference` of the claim that it names."""


def _read(value: str, is_meant: bool) -> Guess | None:
    said, sign, claim = value.partition("#")
    verdicts = {words.VERDICTS.get(word) for word in tokenize(said)}
    return Guess(verdicts.pop(), sign + claim) if verdicts in ({True}, {False}) else None


def _guess(requester: Requester, table: Table, command: Guess) -> None:
    player, ctx = requester.player, requester.context.view_context(table, requester.player)
    if player.id not in table.players() and not requester.is_in_group_of(table):
        requester.reply(refusals.refusal(ctx, Why.NOT_SEATED), may_post=False)
        return
    seat, guesses = table.seat_of(player.id), Guesses.at(ctx.read_state) or Guesses()
    guesser, meant = guesses.of(player.handles), _meant(ctx, seat, command)
    if refusal := _refusal(requester, ctx, command, meant, guesser):
        requester.reply(refusal, may_post=False)
    elif meant and command.is_true is None:
        _ask(requester, ctx, meant)
    elif guesser is None and len(guesses.guessers) >= MOST_GUESSERS:
        text = ctx.tr.say("{n} people are guessing here, which is the limit.", n=MOST_GUESSERS)
        requester.reply(text, may_post=False)
    elif meant:
        if guesser is None:
            guesses.guessers.append(guesser := Guesser(player.own_uid(), ""))
        guesser.name = requester.name or guesser.name
        guesser.add(meant.number, bool(command.is_true))
        guesses.save(ctx.read_state)
        note_visit(requester.context, player, table.code)
        _confirm(requester, ctx, _own_guess(ctx, meant, bool(command.is_true)))


def _meant(ctx: ViewContext, seat: int | None, command: Guess) -> OpenClaim | None:
    """The claim that a button names. If none is named, the newest: if possible, one open to the seat."""
    if command.claim:
        return next((each for each in open_claims(ctx) if each.reference == command.claim), None)
    return newest_for(ctx, seat) or next(open_claims(ctx), None)


def _refusal(
    requester: Requester, ctx: ViewContext, command: Guess, meant: OpenClaim | None, guesser: Guesser | None
) -> Text:
    """Why there can be no such guess. Empty if there can."""
    tr, seat, sent = ctx.tr, ctx.table.seat_of(requester.player.id), requester.input.sent
    if meant is None:
        return tr.say(_TOO_LATE) if command.claim else tr.say("There is no claim to guess at just now.")
    if seat == meant.claim.seat:
        return tr.say("That claim is yours. Only the others may guess.")
    if seat == meant.on_turn:
        return tr.say("That claim is yours to answer. Guesses are for those who wait.")
    turn = ctx.for_cup(meant.claim.cup).turn
    if not command.claim and turn and sent and sent < turn.began - CLOCK_SLACK:
        return tr.say(_TOO_LATE)  # It was typed before this claim was made.
    if guesser and (earlier := guesser.guess_at(meant.number)) is not None:
        return sentences(tr.say("One guess a claim."), _own_guess(ctx, meant, earlier))
    return []


def _own_guess(ctx: ViewContext, meant: OpenClaim, is_true: bool) -> Text:
    template = later("🔮 {claim}: you secretly guess that it is a lie.")
    if is_true:
        template = later("🔮 {claim}: you secretly guess that it is true.")
    note = None if is_recorded(ctx.table) else ctx.tr.say("It counts if the claim is called.")
    return sentences(ctx.tr.say(template, claim=views.claim_name(ctx, meant)), note)


def _ask(requester: Requester, ctx: ViewContext, meant: OpenClaim) -> None:
    tr, buttons = ctx.tr, views.buttons(ctx, meant)
    how = None if tr.can.buttons else tr.say("Send /guess lie or /guess true.")
    question = tr.say("{claim}: a lie, or true?", claim=views.claim_name(ctx, meant))
    requester.reply(sentences(question, how), buttons, may_post=False)


def _confirm(requester: Requester, ctx: ViewContext, text: Text) -> None:
    """Tell the guesser alone, and redraw their screens without the two buttons."""
    context, player = requester.context, requester.player
    if requester.tap or player.reachable:
        requester.acknowledge(text)
    else:
        requester.reply(text)  # They typed it in the group, so it is no secret there.
    if context.has_screen(player.id) and player.id in ctx.table.players():
        audience = audience_of(context, ctx.table)
        context.send(*(drawn(audience, player.id, screen) for screen in audience.readers[player.id].screens))


def _has_claim(table: Table, player: str, command: Guess) -> bool:
    """Whether a claim stands that the player neither made nor must answer."""
    seat = table.seat_of(player)
    cups = (table.cups.games[cup].view(None) for cup in table.waiting if table.cups)
    return any(each.claims and seat not in (each.claims[-1].seat, each.turn) for each in cups)


def _after_step(context: Context, step: Step) -> None:
    """Drop a forgotten player's guesses, and judge all at the game's end."""
    is_forgetting, has_ended = step.order.command is Signal.FORGOTTEN, Finished() in step.events
    state = context.records.read_state(step.table.code)
    if not (is_forgetting or has_ended) or (guesses := Guesses.at(state)) is None:
        return
    while is_forgetting and (guesser := guesses.of(step.order.name.split(","))):
        guesses.guessers.remove(guesser)
    if has_ended:
        # The narrator has yet to add this step to the read state.
        _judge(context, step.table, guesses, state.total + count_news(step.events))
    guesses.save(state)


def _judge(context: Context, table: Table, guesses: Guesses, news_count: int) -> None:
    known = truths(context.view_in(Translator(), table), context.history(table.code), news_count)
    for guesser in guesses.guessers:
        guesser.judge(known)


def _merge(context: Context, player: Player, other: Player) -> None:
    for table in filter(None, map(context.records.table, tables_that_know(context, other))):
        state = context.records.read_state(table.code)
        guesses = Guesses.at(state) or Guesses()
        theirs = guesses.of(other.handles)
        others = Guesses([each for each in guesses.guessers if each is not theirs])
        if theirs and (own := others.of(player.handles)):
            own.take_over(theirs)
            if table.ending:
                _judge(context, table, others, state.total)
            others.save(state)


_WORD = Word(
    later("/guess"),
    Guess(),
    text=with_table_code(_read),
    usage=later("Send /guess lie or /guess true."),
    help=later("Guess if a claim is a lie"),
    topic="table",
)
FEATURE = Feature(
    commands=[CommandSpec(Guess, [_WORD], at_table=_guess, fits=_has_claim, seeks="shown")],
    additions=Additions(
        to_card=views.offered,
        to_reveal=views.reveal_line,
        to_result=views.result_line,
        to_early_call=views.how_to_guess,
    ),
    after_step=_after_step,
    on_merge=_merge,
)
