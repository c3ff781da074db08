"""A forfeit in the lobby, the result and `/stats`. Its words are talk, which a reader may have muted."""

from collections.abc import Iterator
from itertools import filterfalse, islice

from service.app.context import Context
from service.app.feature import StatsQuery
from service.app.records import Player
from service.chat.buttons import loose_button
from service.chat.narrator.notices import Notice
from service.chat.text import Span, Text, bold, lines, sentences
from service.chat.translator import Translator, later
from service.chat.view_context import Offer, ViewContext
from service.features.forfeits.debts import debts_of
from service.features.forfeits.records import Debt, Stake
from service.table.marks import marked
from service.table.model import Table

PRESETS = {"#1": later("a coffee"), "#2": later("a cake"), "#3": later("the dishes")}
"""For buttons, each under what is stored for it. Every reader gets one in their own language."""
_LISTED, _LISTED_IN_A_TEXT = 5, 2


def is_fixed(table: Table) -> bool:
    """Whether it is too late to name or change a forfeit: someone's yes to an invitation may deal at once."""
    return table.status != "lobby" or bool(table.asked or (table.duel and table.duel.player))


def named(tr: Translator, words: str, uid: str, is_heard: bool = True) -> Span:
    if words in PRESETS:
        return bold(tr.words(PRESETS[words]))
    return Span(marked(words, uid), "talk") if is_heard else bold(tr.words("a forfeit (muted)"))


def _stake_named(ctx: ViewContext, stake: Stake) -> Text:
    return _quoted(ctx.tr, named(ctx.tr, stake.words, stake.uid, ctx.hears(stake.voice)))


def _quoted(tr: Translator, forfeit: Span) -> Text:
    """A player's words stand in quotes, so that they cannot pass for ours."""
    return tr.say("“{words}”", words=forfeit) if forfeit.style == "talk" else [forfeit]


def lobby_line(ctx: ViewContext) -> Text:
    stake = Stake.at(ctx.read_state)
    return ctx.tr.say("🧾 Loser owes: {forfeit}", forfeit=_stake_named(ctx, stake)) if stake else []


def offers(ctx: ViewContext) -> list[Offer]:
    if is_fixed(ctx.table):
        return []
    tr, stake = ctx.tr, Stake.at(ctx.read_state)
    labels = {key: tr.words("For {forfeit}", forfeit=tr.words(what)) for key, what in PRESETS.items()}
    labels["off"] = tr.words("For fun")
    in_force = (stake.words if stake.words in PRESETS else None) if stake else "off"
    buttons = [ctx.button(label, f"/set forfeit {key}") for key, label in labels.items()]
    or_type = None if tr.can.draws_board else tr.say("You can name your own, as in /forfeit a song.")
    how = sentences(tr.say("The last place owes it."), or_type)
    return [Offer(tr.words("Forfeit"), how, buttons, [*labels].index(in_force) if in_force else None)]


def result_line(ctx: ViewContext) -> Text:
    stake = Stake.at(ctx.read_state)
    if stake is None or ctx.table.game is None:
        return []
    if not stake.debtors:
        return ctx.tr.say("🧾 Nobody owes the forfeit.")
    debtors, winners = ([ctx.name(seat) for seat in seats] for seats in (stake.debtors, stake.winners))
    return _owes(ctx.tr, debtors, winners, _stake_named(ctx, stake))


def _owes(tr: Translator, debtors: list[Span], winners: list[Span], forfeit: Text) -> Text:
    who, whom = (tr.listed([[name] for name in names]) for names in (debtors, winners))
    return tr.count(
        "🧾 {who} owes {whom}: {forfeit}",
        "🧾 {who} each owe {whom}: {forfeit}",
        len(debtors),
        who=who,
        whom=whom,
        forfeit=forfeit,
    )


def name_in(context: Context, debt: Debt, player_id: str) -> str:
    """The present name of someone whom the debt names, marked as theirs."""
    player = context.records.player(player_id) or Player(player_id)
    return marked(player.shown_name or debt.names[player_id], player.uid)


def _debt_line(context: Context, tr: Translator, debt: Debt, reader: Player | None) -> Text:
    debtor, *winners = (bold(name_in(context, debt, each)) for each in (debt.debtor, *debt.winners))
    return _owes(tr, [debtor], winners, _forfeit_of(context, tr, debt, reader))


def paid_line(context: Context, tr: Translator, debt: Debt, reader: Player | None) -> Text:
    return tr.say(
        "✅ {who} has paid {whom}: {forfeit}",
        who=bold(name_in(context, debt, debt.debtor)),
        whom=tr.listed([[bold(name_in(context, debt, each))] for each in debt.winners]),
        forfeit=_forfeit_of(context, tr, debt, reader),
    )


def who_may_settle(context: Context, tr: Translator, debt: Debt) -> Text:
    names = tr.either([name_in(context, debt, each) for each in debt.winners])
    return tr.say("Only {names} can mark it as paid.", names=names)


def _forfeit_of(context: Context, tr: Translator, debt: Debt, reader: Player | None) -> Text:
    """The debt's words, unless the reader has muted their author. A group is no reader, and mutes nobody."""
    author = context.records.player(debt.author) or Player(debt.author)
    is_heard = reader is None or reader.hears(context.voice_of(author))
    return _quoted(tr, named(tr, debt.words, author.uid, is_heard))


def _debts_shown(query: StatsQuery) -> Iterator[Debt]:
    """In private, the reader's own come first. Those of a group's tables are for all who play at them."""
    context, reader = query.context, query.player

    def is_own(debt: Debt) -> bool:
        return not query.in_group and reader.id in (debt.debtor, *debt.winners)

    yield from filter(is_own, () if query.in_group else debts_of(context, reader.id))
    if query.circle and (query.in_group or query.circle in reader.ranked_in):
        yield from filterfalse(is_own, debts_of(context, query.circle))


def still_owed(query: StatsQuery) -> Notice:
    context, player, tr = query.context, query.player, query.tr
    debts = list(islice(_debts_shown(query), _LISTED_IN_A_TEXT if tr.can.metered else _LISTED))
    listed = [_debt_line(context, tr, each, None if query.in_group else player) for each in debts]
    # With several, a number ties each button to its line.
    numbers = [f"{n}. " * (len(debts) > 1 and tr.can.buttons) for n in range(1, len(debts) + 1)]
    labels = (tr.words("Mark as paid: {name}", name=name_in(context, each, each.debtor)) for each in debts)
    buttons = [
        [loose_button(n + label, f"settled #{debt.id}")]
        for n, label, debt in zip(numbers, labels, debts, strict=True)
        if query.in_group or player.id in debt.winners
    ]
    how = tr.say("/settled and the name ticks one off.") if buttons and not tr.can.buttons else None
    return Notice(lines(*([n, *line] for n, line in zip(numbers, listed, strict=True)), how), buttons)
