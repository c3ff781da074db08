"""A game told again, round by round: once it is over, with the dice that were really there."""

from collections.abc import Sequence

from msgspec import Struct

from engine.dice import Dice
from engine.events import AnyClaim, Left
from service.chat.buttons import Keyboard
from service.chat.parser.vocabulary import word_for
from service.chat.text import Text, bold, lines, paragraphs, plain, sentences
from service.chat.view_context import ViewContext
from service.chat.views import cups
from service.chat.views.story import bare_story_line
from service.features.replay.moments import best_moments
from service.features.replay.rounds import Round, rounds_of
from service.games import game_of
from service.table import history
from service.table.events import ends_round

_PAGE_LENGTH, _METERED_PAGE_LENGTH = 2500, 450


class DrawnReplay(Struct):
    """The whole replay, for a screen."""

    note: Text | None
    rounds: list[Text]
    names: list[str]
    lives: list[tuple[int, ...]]
    """By seat: at the start, and after each round. Empty if the game's start was not recorded."""
    rolls: list[Dice]
    """Those that `rounds` shows beside claims, to hold the proof against."""
    has_proof: bool


def drawn_replay(ctx: ViewContext, entries: Sequence[history.Entry]) -> DrawnReplay:
    table, ctx = ctx.table, ctx.briefly()
    rounds = rounds_of(table, entries)
    behind = (cups for each in rounds for cups in each.behind.values())
    return DrawnReplay(
        paragraphs(best_moments(ctx, rounds) if table.ending else None, _note(ctx)) or None,
        [_round_text(ctx, each) for each in rounds],
        list(ctx.names),
        history.lives_by_round(table, entries),
        sorted({dice for cups in behind for dice in cups if dice}),
        history.is_disclosed(table),
    )


def _note(ctx: ViewContext) -> Text | None:
    tr = ctx.tr
    if history.is_disclosed(ctx.table):
        return tr.say("🎭 marks a claim that was not true.") if not tr.can.metered else None
    if history.is_recorded(ctx.table):
        return tr.say("Once the game is over, this shows the dice behind every claim.")
    return tr.say("Dice that nobody called stay secret at this table.")


def replay(ctx: ViewContext, entries: Sequence[history.Entry], page: int | None) -> tuple[Text, Keyboard]:
    """Page 1 holds the latest rounds. With no page, a game that is over opens with its best moments."""
    tr, table, ctx = ctx.tr, ctx.table, ctx.briefly()
    rounds = rounds_of(table, entries)
    if not rounds:
        return tr.say("No round has been finished yet."), []
    has_proof = history.is_disclosed(table) and word_for("verify")
    proof = [ctx.button(tr.words("Fair dice"), "verify")] if has_proof else []
    if page is None and table.ending and (moments := best_moments(ctx, rounds)):
        way_on = None if tr.can.buttons else tr.say("/replay 1 has every round.")
        return lines(moments, way_on), [[ctx.button(tr.words("Every round"), "replay 1"), *proof]]
    texts = [_round_text(ctx, each) for each in rounds]
    pages = _pages(texts, _METERED_PAGE_LENGTH if tr.can.metered else _PAGE_LENGTH)
    page = min(page or 1, len(pages))
    heading = sentences(tr.say("🎞 Replay of table {code}.", code=table.code), _note(ctx))
    buttons = [ctx.button(tr.words("Earlier rounds"), f"replay {page + 1}")] if page < len(pages) else []
    more = (
        tr.say("/replay {n} has the earlier rounds.", n=page + 1) if buttons and not tr.can.buttons else None
    )
    buttons += proof
    return paragraphs(heading, *pages[page - 1], more), [buttons] if buttons else []


def _round_text(ctx: ViewContext, played: Round) -> Text:
    tr, game, told = ctx.tr, game_of(ctx.table), []
    for place, event in enumerate(played.events):
        if not isinstance(event, AnyClaim):
            told.append(bare_story_line(ctx, event))
            continue
        line: Text = [ctx.mover(event.seat, event), ": ", bold(game.claim_label(tr, event))]
        if place in played.behind:
            truth, is_true = game.truth(ctx, event, played.behind[place])
            mark = tr.words("Not true!") if tr.can.metered else "🎭"
            line += [" (", *truth, ")" if is_true else f") {mark}"]
        told.append(line)
    is_called = any(ends_round(event) and not isinstance(event, Left) for event in played.events)
    heading = cups.in_cup(ctx, played.cup, [bold(tr.words("Round {n}", n=played.number))])
    return lines(heading, *told, None if is_called else tr.say("It was never finished."))


def _pages(rounds: list[Text], length: int) -> list[list[Text]]:
    pages: list[list[Text]] = [[]]
    used = 0
    for text in reversed(rounds):
        used += len(plain(text))
        if used > length and pages[-1]:
            pages.append([])
            used = len(plain(text))
        pages[-1].insert(0, text)
    return pages
