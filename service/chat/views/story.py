"""Public events as sentences."""

from collections.abc import Sequence
from itertools import takewhile

from engine.events import (
    AnyClaim,
    Dealt,
    GameEvent,
    KnockedOut,
    Left,
    Penalised,
    ShowsDice,
    Voided,
)
from service.chat.text import Text, joined, lines, paragraphs, sentences
from service.chat.translator import later
from service.chat.view_context import ViewContext
from service.chat.views import cups
from service.chat.views.talk import computer_remark
from service.games import game_of
from service.table.events import (
    AskedAgain,
    CameBack,
    FellAsleep,
    Forced,
    Kicked,
    LastRound,
    News,
    NoticeHeld,
    OutOfReach,
    OutOfTime,
    Paused,
    Repeated,
    Restored,
    Resumed,
    TimedOut,
    Voted,
    VoteFailed,
    WentAway,
    ends_round,
)

CLAIMS_SHOWN = 10
_IN_A_CUP = AnyClaim | ShowsDice | Dealt | Forced

_ABOUT_A_SEAT: dict[type, str] = {
    Penalised: later("⏰ {name} ran out of time and loses a life."),
    Left: later("🚪 {name} has left the game. The round is void."),
    KnockedOut: later("💀 {name} is out."),
    TimedOut: later("⏰ {name} ran out of time, so a stand-in takes the seat."),
    WentAway: later("💤 {name} is away, so a stand-in takes the seat."),
    CameBack: later("👋 {name} is back."),
    OutOfReach: later("📵 A text to {name} did not arrive."),
    Paused: later("⏸ {name} paused the game. /resume carries on."),
    Resumed: later("▶️ {name} resumed the game."),
    Kicked: later("🗳 {name} is removed from the game."),
    Repeated: later("{name} repeats the claim."),
}


def story_line(ctx: ViewContext, event: News) -> Text | None:
    """With the cup's name, if it happened in one of several."""
    if isinstance(event, Dealt) and event.round == 1 and ctx.table.has_several_cups:
        return None if event.cup else sentences(ctx.tr.say("🎲 The game begins."), cups.explanation(ctx))
    line = bare_story_line(ctx, event)
    return cups.in_cup(ctx, event.cup, line) if line and isinstance(event, _IN_A_CUP) else line


def bare_story_line(ctx: ViewContext, event: News) -> Text | None:
    tr = ctx.tr
    match event:
        case Dealt(1, opener):
            return tr.say("🎲 The game begins, and {name} opens.", name=ctx.name(opener))
        case Dealt(number, opener) if not tr.can.metered:
            return tr.say("Round {n}: {name} opens.", n=number, name=ctx.name(opener))
        case Voided(voided):
            return tr.count("{n} other cup is dealt again.", "{n} other cups are dealt again.", len(voided))
        case NoticeHeld(seat, True):
            template = later(
                "📵 Today's texts are used up, so {name} has not been told. Their clock is stopped."
            )
            return tr.say(template, name=ctx.name(seat))
        case NoticeHeld(seat):
            template = later("📵 My messages are not getting through to {name}. Their clock is stopped.")
            return tr.say(template, name=ctx.name(seat))
        case Restored(at):
            template = later(
                "⏪ The game was restored to how it stood on {time}. Any later moves are undone."
            )
            return tr.say(template, time=tr.moment(at, ctx.now))
        case VoteFailed(None):
            return tr.say("🗳 The vote to end the game is off.")
        case VoteFailed(int(target)):
            return tr.say("🗳 The vote to remove {name} is off.", name=ctx.name(target))
        case Paused(None):
            return tr.say("⏸ Paused, as I could not post in the group. Once I can, /resume carries on.")
        case Resumed(None):
            return tr.say("▶️ The pause is over.")
        case FellAsleep():
            return tr.say("😴 Everyone is away, so the table sleeps. /back wakes it.")
        case LastRound():
            return tr.say("⏳ Time is up: this is the last round.")
        case OutOfTime():
            return tr.say("⌛ The last round ran out of time, and is void.")
        case Voted(seat, None):
            return tr.say(
                "🗳 {name} votes to end the game. /abandon agrees, /vote no refuses.", name=ctx.name(seat)
            )
        case Voted(seat, int(target)):
            numbered = f"#{target + 1}"
            return tr.say(
                "🗳 {name} votes to remove {target}. /kick {seat} agrees, /vote no refuses.",
                seat=numbered,
                name=ctx.name(seat),
                target=ctx.names[target],
            )
        case AskedAgain(seat, claimant):
            return tr.say(
                "{name} asks {claimant} to repeat the claim. /again does so.",
                name=ctx.name(seat),
                claimant=ctx.name(claimant),
            )
    if (sentence := _ABOUT_A_SEAT.get(type(event))) and (about := getattr(event, "seat", None)) is not None:
        return tr.say(sentence, name=ctx.name(about))
    return game_of(ctx.table).story_line(ctx, event)


def lives_line(ctx: ViewContext) -> Text:
    table, lives = ctx.table, ctx.table.lives
    seats = [n for n, seat in enumerate(table.seats) if not seat.left]
    if ctx.tr.can.metered:
        each = ", ".join(f"{ctx.names[n]} {lives[n]}" for n in seats)
        return game_of(table).short_lives(ctx.tr, table.options.rules, each)
    return joined(" · ", ([ctx.names[n], f" ♥{lives[n]}"] for n in seats))


def claim_chain(ctx: ViewContext, claims: Sequence[AnyClaim]) -> Text:
    shown: list[Text] = [
        [f"{ctx.mover_name(claim.seat, claim)} {game_of(ctx.table).claim_label(ctx.tr, claim)}"]
        for claim in claims[-CLAIMS_SHOWN:]
    ]
    return joined(" → ", [["…"], *shown] if len(claims) > CLAIMS_SHOWN else shown)


def round_report(ctx: ViewContext, news: Sequence[News]) -> Text:
    """What a group is told of the rounds that `news` ends: their claims, and how they ended."""
    story, parts = ctx.read_state.story, list[Text]()
    for event in news:
        if ends_round(event):
            earlier = story[: next((n for n, each in enumerate(story) if each is event), 0)]
            in_cup = [each for each in earlier if each.cup == event.cup and isinstance(each, _IN_A_CUP)]
            in_round = list(takewhile(lambda each: not isinstance(each, Dealt), reversed(in_cup)))[::-1]
            claims = [each for each in in_round if isinstance(each, AnyClaim)]
            told = [each for each in in_round if isinstance(each, ShowsDice | Forced)]
            label = cups.label(ctx, event.cup) if isinstance(event, _IN_A_CUP) else None
            outcome = lines(
                *(bare_story_line(ctx, each) for each in (*told, event)), computer_remark(ctx, event)
            )
            chain = claim_chain(ctx, claims) if len(claims) > 1 else None
            parts.append(lines(label, chain, outcome) if label else paragraphs(chain, outcome))
        elif isinstance(event, Kicked | GameEvent) and not isinstance(event, _IN_A_CUP):
            parts.append(lines(parts.pop() if parts else None, story_line(ctx, event)))
    return paragraphs(*parts)
