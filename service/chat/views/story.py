"""Public events as sentences."""

from collections.abc import Sequence

from engine.events import (
    AnyClaim,
    Dealt,
    KnockedOut,
    Left,
    Penalised,
    ShowsDice,
)
from service.chat.text import Text, joined, lines, paragraphs
from service.chat.translator import later
from service.chat.view_context import ViewContext
from service.games import game_of
from service.table.events import (
    AskedAgain,
    CameBack,
    FellAsleep,
    Kicked,
    LastRound,
    News,
    OutOfReach,
    OutOfTime,
    Paused,
    Repeated,
    Resumed,
    TimedOut,
    Voted,
    WentAway,
    ends_round,
)

CLAIMS_SHOWN = 10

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
    tr = ctx.tr
    match event:
        case Dealt(1, opener):
            return tr.say("🎲 The game begins, and {name} opens.", name=ctx.name(opener))
        case Dealt(number, opener) if not tr.can.metered:
            return tr.say("Round {n}: {name} opens.", n=number, name=ctx.name(opener))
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
            return tr.say("🗳 {name} votes to end the game. /abandon agrees.", name=ctx.name(seat))
        case Voted(seat, int(target)):
            numbered = f"#{target + 1}"
            return tr.say(
                "🗳 {name} votes to remove {target}. /kick {seat} agrees.",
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
    if (template := _ABOUT_A_SEAT.get(type(event))) and (about := getattr(event, "seat", None)) is not None:
        return tr.say(template, name=ctx.name(about))
    return game_of(ctx.table).story_line(ctx, event)


def claim_chain(ctx: ViewContext, claims: Sequence[AnyClaim]) -> Text:
    shown: list[Text] = [
        [f"{ctx.names[claim.seat]} {game_of(ctx.table).claim_label(ctx.tr, claim)}"]
        for claim in claims[-CLAIMS_SHOWN:]
    ]
    return joined(" → ", [["…"], *shown] if len(claims) > CLAIMS_SHOWN else shown)


def round_post(ctx: ViewContext, news: Sequence[News]) -> Text:
    """A group's one lasting post for the round that `news` ends."""
    story = ctx.read_state.story
    end = max(n for n, event in enumerate(story) if ends_round(event))
    start = max((n for n in range(end) if isinstance(story[n], Dealt)), default=0)
    claims = [event for event in story[start:end] if isinstance(event, AnyClaim)]
    told: list[News] = [event for event in story[start:end] if isinstance(event, ShowsDice)]
    told += [event for event in news if ends_round(event) or isinstance(event, Kicked | KnockedOut)]
    return paragraphs(
        claim_chain(ctx, claims) if len(claims) > 1 else None,
        lines(*(story_line(ctx, event) for event in told)),
        None if ctx.table.ending else ctx.lives_line(),
    )
