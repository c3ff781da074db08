"""A game told again, round by round: once it is over, with the dice that were really there."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from engine.dice import Dice
from engine.events import AnyClaim, Dealt, Left, OpenRoll, Voided, life_change
from service.chat.buttons import Keyboard
from service.chat.text import Text, bold, lines, paragraphs, plain, sentences
from service.chat.view_context import ViewContext
from service.chat.views import cups
from service.chat.views.story import bare_story_line
from service.games import game_of
from service.table import history
from service.table.events import Behind, News, OutOfTime, ends_round

_PAGE_LENGTH, _METERED_PAGE_LENGTH = 2500, 450


@dataclass
class _Round:
    cup: int
    number: int
    events: list[News] = field(default_factory=list)
    behind: dict[int, tuple[Dice, ...]] = field(default_factory=dict)
    """By the claim's place in `events`."""


class DrawnReplay(Struct):
    """The whole replay, for a screen."""

    note: Text | None
    rounds: list[Text]
    names: list[str]
    lives: list[tuple[int, ...]]
    """By seat: at the start, and after each change. Empty if the game's start was not recorded."""
    rolls: list[Dice]
    """Those that `rounds` shows beside claims, to hold the proof against."""
    has_proof: bool


def drawn_replay(ctx: ViewContext, entries: Sequence[history.Entry]) -> DrawnReplay:
    table, ctx = ctx.table, ctx.briefly()
    rounds, is_disclosed = _rounds(entries, with_open=table.ending is not None), history.is_disclosed(table)
    behind = (cups for each in rounds for cups in each.behind.values() if is_disclosed)
    return DrawnReplay(
        _note(ctx),
        [_round_text(ctx, each) for each in rounds],
        list(ctx.names),
        _lives(ctx, entries) if table.seeds else [],
        sorted({dice for cups in behind for dice in cups if dice}),
        is_disclosed,
    )


def _lives(ctx: ViewContext, entries: Sequence[history.Entry]) -> list[tuple[int, ...]]:
    lives = [ctx.table.options.rules.starting_lives] * len(ctx.table.seats)
    steps = [tuple(lives)]
    for entry in entries:
        if change := (entry.seat, -lives[entry.seat]) if isinstance(entry, Left) else life_change(entry):
            seat, by = change
            lives[seat] = max(0, lives[seat] + by)
            steps.append(tuple(lives))
    return steps


def _note(ctx: ViewContext) -> Text | None:
    tr = ctx.tr
    if history.is_disclosed(ctx.table):
        return tr.say("🎭 marks a claim that was not true.") if not tr.can.metered else None
    if history.is_recorded(ctx.table):
        return tr.say("Once the game is over, this shows the dice behind every claim.")
    return tr.say("Dice that nobody called stay secret at this table.")


def replay(ctx: ViewContext, entries: Sequence[history.Entry], page: int) -> tuple[Text, Keyboard]:
    """Page 1 holds the latest rounds."""
    tr, table, ctx = ctx.tr, ctx.table, ctx.briefly()
    rounds = [_round_text(ctx, each) for each in _rounds(entries, with_open=table.ending is not None)]
    if not rounds:
        return tr.say("No round has been finished yet."), []
    pages = _pages(rounds, _METERED_PAGE_LENGTH if tr.can.metered else _PAGE_LENGTH)
    page = min(page, len(pages))
    heading = sentences(tr.say("🎞 Replay of table {code}.", code=table.code), _note(ctx))
    buttons = [ctx.button(tr.words("Earlier rounds"), f"replay {page + 1}")] if page < len(pages) else []
    more = (
        tr.say("/replay {n} has the earlier rounds.", n=page + 1) if buttons and not tr.can.buttons else None
    )
    buttons += [ctx.button(tr.words("Check the dice"), "verify")] if history.is_disclosed(table) else []
    return paragraphs(heading, *pages[page - 1], more), [buttons] if buttons else []


def _rounds(entries: Sequence[history.Entry], with_open: bool) -> list[_Round]:
    """In the order in which they ended."""
    ended, in_play, latest = list[_Round](), dict[int, _Round](), None
    for entry in entries:
        if isinstance(entry, Behind) and latest:
            latest.behind[len(latest.events) - 1] = entry.dice
        elif isinstance(entry, Dealt):
            ended += [in_play[entry.cup]] if entry.cup in in_play else []
            in_play[entry.cup] = _Round(entry.cup, entry.round)
        elif isinstance(entry, AnyClaim | OpenRoll) or (ends_round(entry) and isinstance(entry, News)):
            latest = in_play.get(entry.cup)
            if latest and not isinstance(entry, Voided | OutOfTime):
                latest.events.append(entry)
    unfinished = sorted(in_play.values(), key=lambda each: any(map(ends_round, each.events)))
    return [each for each in (*ended, *(unfinished if with_open else ())) if each.events]


def _round_text(ctx: ViewContext, played: _Round) -> Text:
    tr, game, told = ctx.tr, game_of(ctx.table), []
    for place, event in enumerate(played.events):
        if not isinstance(event, AnyClaim):
            told.append(bare_story_line(ctx, event))
            continue
        line: Text = [f"{ctx.mover_name(event.seat, event)}: ", bold(game.claim_label(tr, event))]
        if history.is_disclosed(ctx.table) and place in played.behind:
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
