"""The words of a review."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from babel.numbers import format_decimal

from engine.bots.judging import Judgement, judge
from engine.decisions import Decision, Recorded, decisions
from engine.events import Event
from engine.moves import Bid, Blind, Call, Calza, Claim, Move, Roll
from service.chat.text import Text, bold, joined, lines, paragraphs, sentences
from service.chat.translator import later
from service.chat.view_context import ViewContext
from service.chat.views import cups
from service.games import game_of
from service.table.events import Behind, Drawn
from service.table.history import Entry

_SHOWN = 3
_LEAST_COST = 0.05
"""In lives. Less would show as 0, and is within what the solved tables themselves may be off by."""
_BASES = {
    "solved": later("I judge by what you knew then, against the best play there is."),
    "solved_for_two": later("I judge by what you knew then. Only Mia for two is solved, so I go by that."),
    "odds": later("I judge by what you knew then, and by the odds."),
}
_MIXED_WITH_ODDS = later("I judge by what you knew then: by the odds, or with two left by the best play.")


def review(ctx: ViewContext, history: Sequence[Entry], seat: int) -> Text:
    """The seat's costliest moves in a game that is over, or praise if none cost anything."""
    tr, table = ctx.tr, ctx.table
    made = decisions(table.options.rules, len(table.seats), with_dice(history), seat)
    judged = [(decision, judge(decision.known, decision.move)) for decision in made]
    sealed = tr.say("Claims that nobody called stay secret at this table.") if table.options.sealed else None
    if not judged:
        return sentences(tr.say("You made no move in that game that I can judge."), sealed)
    costly = sorted((each for each in judged if each[1].cost >= _LEAST_COST), key=lambda each: -each[1].cost)
    footer = sentences(tr.say(_basis([each for _, each in judged])), sealed)
    if not costly:
        heading = tr.say("👏 Well played: none of your moves was a mistake, however the dice fell.")
        return paragraphs(heading, _example(ctx, judged), footer)
    template = later("🔎 Sound moves: {n} of {all}. These cost you most:")
    heading = tr.say(template, n=len(judged) - len(costly), all=len(judged))
    return paragraphs(heading, *(_fault(ctx, *each) for each in costly[:_SHOWN]), footer)


def with_dice(history: Sequence[Entry]) -> Iterator[Recorded]:
    """The engine's events, each with the dice that the history holds beside it."""
    for before, entry, after in zip((None, *history), history, (*history[1:], None), strict=False):
        if isinstance(entry, Event):
            drawn = before.dice if isinstance(before, Drawn) else ()
            yield Recorded(entry, drawn, after.dice if isinstance(after, Behind) else ())


def _basis(judgements: Sequence[Judgement]) -> str:
    bases = {judgement.basis for judgement in judgements}
    if len(bases) == 1:
        return _BASES[bases.pop()]
    return _MIXED_WITH_ODDS if "odds" in bases else _BASES["solved_for_two"]


def _fault(ctx: ViewContext, decision: Decision, judgement: Judgement) -> Text:
    verdict = ctx.tr.say(
        "You chose {move}; {better} was better by {lives} lives on average.",
        move=bold(_label(ctx, decision.move)),
        better=bold(_label(ctx, judgement.better)),
        lives=format_decimal(judgement.cost, "0.0", locale=ctx.tr.language),
    )
    return lines(_known(ctx, decision), verdict)


def _example(ctx: ViewContext, judged: Sequence[tuple[Decision, Judgement]]) -> Text:
    """The last of their moves that the computer makes too. It is often the one that lost the game."""
    for decision, judgement in reversed(judged):
        if judgement.better == decision.move:
            verdict = ctx.tr.say("You chose {move}: a good move.", move=bold(_label(ctx, decision.move)))
            return lines(_known(ctx, decision), verdict)
    return []


def _known(ctx: ViewContext, decision: Decision) -> Text:
    """The round, the standing claim and the seat's own dice."""
    tr, game, view = ctx.tr, game_of(ctx.table), decision.known
    known: list[Text] = [cups.in_cup(ctx, decision.cup, [bold(tr.words("Round {n}", n=view.round))])]
    if view.claims:
        claim = view.claims[-1]
        said = bold(game.claim_label(tr, claim))
        known.append(tr.say("{name} said {claim}", name=ctx.mover_name(claim.seat, claim), claim=said))
    if view.dice:
        known.append(tr.say("you had {dice}", dice=game.bold_dice(tr, view.dice)))
    return joined(", ", known)


def _label(ctx: ViewContext, move: Move) -> str:
    match move:
        case Claim() | Bid():
            return game_of(ctx.table).move_label(ctx.tr, move)
        case Call():
            return ctx.tr.words("Liar!").rstrip("!")
        case Calza():
            return ctx.tr.words("Calza")
        case Roll():
            return ctx.tr.words("Roll")
        case Blind():
            return ctx.tr.words("Blind re-roll")
    assert_never(move)
