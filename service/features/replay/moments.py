"""The three best moments of a game that is over, with which its replay opens."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from engine.events import AnyClaim, AnyDoubt, OpenRoll
from service.chat.text import Text, bold, lines
from service.chat.translator import later
from service.chat.view_context import ViewContext
from service.features.replay.rounds import Round
from service.games import game_of

SHOWN = 3
_GOT_THROUGH = later("🎭 Round {n}: {name} got away with {claim}.")
_CAUGHT = later("🔍 Round {n}: {other} caught {name} bluffing {claim}.")
_WAS_TRUE = later("💔 Round {n}: {other} doubted {name}, but {claim} was true.")


class _Moment(NamedTuple):
    template: str
    played: Round
    place: int
    """The index of its claim in the round's events. The next event is the answer to it."""
    size: int = 0
    """How far a bluff was above the dice."""


def best_moments(ctx: ViewContext, rounds: Sequence[Round]) -> Text:
    """One of each kind if it can: a bluff that got through, one that was caught, a doubted truth."""
    found = [moment for played in rounds for moment in _moments(ctx, played)]
    found.sort(key=lambda moment: _merit(ctx, moment), reverse=True)
    kinds = ([each for each in found if each.template == kind] for kind in (_GOT_THROUGH, _CAUGHT, _WAS_TRUE))
    best = [moment for rank in zip_longest(*kinds) for moment in rank if moment][:SHOWN]
    best.sort(key=lambda moment: (rounds.index(moment.played), moment.place))
    return lines(ctx.tr.say("🎞 The best moments"), *(_told(ctx, each) for each in best)) if best else []


def _moments(ctx: ViewContext, played: Round) -> Iterator[_Moment]:
    game = game_of(ctx.table)
    for place, (claim, answer) in enumerate(zip(played.events, played.events[1:], strict=False)):
        if not isinstance(claim, AnyClaim) or game.is_blind(claim):
            continue
        dice = played.behind.get(place)
        size = game.overstated_by(ctx, claim, dice) if dice else 0
        if isinstance(answer, AnyDoubt) and answer.loser != claim.seat:
            yield _Moment(_WAS_TRUE, played, place)
        elif isinstance(answer, AnyDoubt) and (size > 0 or not dice):
            yield _Moment(_CAUGHT, played, place, size)
        elif isinstance(answer, AnyClaim | OpenRoll) and size > 0:
            yield _Moment(_GOT_THROUGH, played, place, size)


def _merit(ctx: ViewContext, moment: _Moment) -> tuple[bool, bool, int, int, int]:
    """What the result names comes first, then people's claims, the bigger bluffs, and the later claims."""
    table, claim = ctx.table, moment.played.events[moment.place]
    assert isinstance(claim, AnyClaim)
    named = filter(None, [table.boldest, table.best_catch.bluff if table.best_catch else None])
    is_named = any((bluff.claim, bluff.round) == (claim, moment.played.number) for bluff in named)
    is_own = not (claim.by_stand_in or table.seats[claim.seat].level)
    return is_named, is_own, moment.size, moment.place, moment.played.number


def _told(ctx: ViewContext, moment: _Moment) -> Text:
    game, (template, played, place, _) = game_of(ctx.table), moment
    claim, answer = played.events[place : place + 2]
    assert isinstance(claim, AnyClaim)
    said: Text = [bold(game.claim_label(ctx.tr, claim))]
    if template != _WAS_TRUE and (dice := played.behind.get(place)):
        said += [" (", *game.truth(ctx, claim, dice)[0], ")"]
    other: Text = [ctx.mover(answer.caller, answer)] if isinstance(answer, AnyDoubt) else []
    return ctx.tr.say(template, n=played.number, name=ctx.mover(claim.seat, claim), other=other, claim=said)
