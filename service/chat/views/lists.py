"""Lists that span tables: a player's games, and the standings."""

from collections.abc import Sequence

from service.chat.buttons import Keyboard, in_rows
from service.chat.text import Span, Text, bold, joined, lines
from service.chat.translator import Translator
from service.chat.view_context import ViewContext
from service.games import game_of
from service.table.score import Score

STANDINGS_SHOWN = 20


def table_list(contexts: Sequence[ViewContext], player: str) -> Text:
    return lines(*(_table_line(ctx, player) for ctx in contexts))


def table_buttons(contexts: Sequence[ViewContext]) -> Keyboard:
    return in_rows([ctx.button(ctx.table.code, "status") for ctx in contexts], 4)


def _table_line(ctx: ViewContext, player: str) -> Text:
    tr, table = ctx.tr, ctx.table
    seat = table.seat_of(player)
    if seat is None:
        state = tr.say("you are in the rematch")
    elif table.status == "lobby":
        state = tr.say("not begun")
    elif table.status == "paused":
        state = tr.say("paused")
    elif table.seats[seat].away:
        state = tr.say("you are away")
    elif table.waits_for(player):
        state = [bold(tr.words("your turn"))]
    else:
        state = tr.say("waits for {name}", name=tr.listed([[ctx.names[turn.seat]] for turn in table.turns]))
    return [Span(table.code, "code"), f" {tr.words(game_of(table).title)}: ", *state]


def standings(tr: Translator, scores: Sequence[Score]) -> Text:
    if not scores:
        return tr.say("No game has been finished here yet.")
    rows = ([f"{n}. ", bold(score.name), ": ", *_record(tr, score)] for n, score in enumerate(scores, 1))
    return lines(tr.say("🏆 Standings"), *rows)


def own_record(tr: Translator, score: Score, solo: Score | None) -> Text:
    return lines(
        tr.say("Your record: {record}.", record=_record(tr, score)) if score.games else None,
        tr.say("Against the computer alone: {record}.", record=_record(tr, solo)) if solo else None,
    ) or tr.say("You have not finished a game yet.")


def _record(tr: Translator, score: Score) -> Text:
    tally = score.tally
    parts = [
        tr.say("rating {n}", n=score.rating),
        tr.say("won {wins} of {games}", wins=score.wins, games=score.games),
    ]
    if tally.claims:
        parts.append(tr.say("bluffs {share}", share=tr.percent(tally.bluffs / tally.claims)))
    if tally.calls:
        parts.append(tr.say("right calls {share}", share=tr.percent(tally.catches / tally.calls)))
    return joined(", ", parts)
