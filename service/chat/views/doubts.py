"""The questions that come before something that cannot be undone."""

from collections.abc import Iterable
from typing import NamedTuple

from service.chat.text import Text, bold, sentences
from service.chat.translator import Translator
from service.chat.view_context import ViewContext
from service.table.votes import is_ahead


class Doubt(NamedTuple):
    text: Text
    yes: str
    """The label of the button that agrees."""
    command: str
    costs_rating: bool = False
    """A yes may be rated as leaving, which nobody would guess from the command."""


def leaving(ctx: ViewContext) -> Doubt:
    tr, code = ctx.tr, ctx.table.code
    if ctx.table.game is None:
        text = tr.say("Leave table {code}?", code=code)
    else:
        text = tr.say("Leave table {code} for good? /away only lends your seat to a stand-in.", code=code)
    return Doubt(text, tr.words("Yes, leave"), "leave")


def ending(ctx: ViewContext, own: int | None, command: str, is_final: bool) -> Doubt:
    tr, code = ctx.tr, ctx.table.code
    if is_final:
        text = tr.say("End the game at table {code} for everyone? That cannot be undone.", code=code)
    else:
        text = tr.say("Vote to end the game at table {code}?", code=code)
    price = price_of_ending(ctx, own, range(len(ctx.table.seats)))
    return Doubt(sentences(text, price), tr.words("Yes, end the game"), command, bool(price))


def removing(ctx: ViewContext, own: int | None, seat: int, command: str) -> Doubt:
    tr = ctx.tr
    text = tr.say(
        "Remove {name} from table {code}? Your word decides it.", name=ctx.name(seat), code=ctx.table.code
    )
    price = price_of_ending(ctx, own, [seat]) if sum(map(bool, ctx.table.lives)) == 2 else None
    yes = tr.words("Yes, remove {name}", name=ctx.names[seat])
    return Doubt(sentences(text, price), yes, command, bool(price))


def price_of_ending(ctx: ViewContext, own: int | None, others: Iterable[int]) -> Text:
    """A warning, if ending the game would overrule one of those seats."""
    table = ctx.table
    agreed = [seat for vote in table.votes if vote.target is None for seat in vote.voters]
    if own is None or not any(is_ahead(table, seat, own) for seat in others if seat not in agreed):
        return []
    return ctx.tr.say("Unless those ahead of you agree, you are rated as having left.")


def renaming(tr: Translator, shown: str, typed: str) -> Doubt:
    return Doubt(tr.say("Change your name to {name}?", name=bold(shown)), tr.words("Yes"), f"name {typed}")


def forgetting(tr: Translator) -> Doubt:
    text = tr.say("Erase your name, your settings and your results, and leave every table for good?")
    return Doubt(text, tr.words("Forget me"), "forget all")
