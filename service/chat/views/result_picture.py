"""What the picture of a finished game shows: no more than its recap and its replay tell everyone."""

from collections.abc import Sequence

from service.chat.pictures import Finisher, ResultPicture, ShownBluff
from service.chat.text import flat
from service.chat.view_context import ViewContext
from service.games import game_of
from service.table.history import Entry, is_disclosed, lives_by_round
from service.table.model import Bluff


def result_picture(ctx: ViewContext, story: Sequence[Entry]) -> ResultPicture | None:
    """None unless the game was played out. Of `story` it reads only who lost a life in which round."""
    tr, table, game = ctx.tr, ctx.table, game_of(ctx.table)
    if not (table.ending and table.places):
        return None
    steps = lives_by_round(table, story) or [tuple(table.lives)]
    rounds = len(steps) - 1
    counts_dice = game.lives_are_dice(table.options.rules)
    finishers = [
        Finisher(ctx.names[seat], seat, place, tuple(step[seat] for step in steps))
        for seat, place in enumerate(table.places)
    ]
    return ResultPicture(
        title=tr.words(game.title),
        subtitle=flat(tr.count("{n} round", "{n} rounds", rounds)) if rounds else "",
        verdict=tr.words("Winner") if table.places.count(1) == 1 else tr.words("Joint winners"),
        heading=tr.words("Dice, round by round") if counts_dice else tr.words("Lives, round by round"),
        finishers=sorted(finishers, key=lambda each: each.place),
        counts_dice=counts_dice,
        bluff=_shown(ctx, table.boldest) if table.boldest else None,
    )


def _shown(ctx: ViewContext, bluff: Bluff) -> ShownBluff:
    tr, game = ctx.tr, game_of(ctx.table)
    claim, is_known = game.drawn_claim(tr, bluff.claim), bluff.dice and is_disclosed(ctx.table)
    held, count = game.behind(ctx, bluff.claim, bluff.dice) if is_known else ((), None)
    return ShownBluff(
        heading=tr.words("Boldest bluff"),
        name=ctx.names[claim.seat],
        said=tr.words("Said {claim}", claim=claim.label),
        claimed=claim.dice,
        times=claim.times,
        had=tr.words("Had") if held else tr.words("The dice stay secret"),
        held=held,
        note="" if count is None else tr.words("The table had {n}", n=count),
    )
