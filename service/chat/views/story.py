"""Public events as sentences."""

from collections.abc import Sequence

from engine.events import (
    BidPlaced,
    Claimed,
    ClaimedTooLow,
    CupLifted,
    CupsLifted,
    Dealt,
    KnockedOut,
    Left,
    Penalised,
    RolledForMia,
)
from engine.mia import MIA
from service.chat.text import Text, joined, lines, paragraphs
from service.chat.views.games import claim_label, views_of
from service.chat.views.scene import Scene
from service.chat.voice import later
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


def story_line(scene: Scene, event: News) -> Text | None:
    voice = scene.voice
    match event:
        case Dealt(1, opener):
            return voice.say("🎲 The game begins, and {name} opens.", name=scene.name(opener))
        case Dealt(number, opener) if not voice.by_text:
            return voice.say("Round {n}: {name} opens.", n=number, name=scene.name(opener))
        case Paused(None):
            return voice.say("⏸ Paused, as I could not post in the group. Once I can, /resume carries on.")
        case Resumed(None):
            return voice.say("▶️ The pause is over.")
        case FellAsleep():
            return voice.say("😴 Everyone is away, so the table sleeps. /back wakes it.")
        case LastRound():
            return voice.say("⏳ Time is up: this is the last round.")
        case OutOfTime():
            return voice.say("⌛ The last round ran out of time, and is void.")
        case Voted(seat, None):
            return voice.say("🗳 {name} votes to end the game. /abandon agrees.", name=scene.name(seat))
        case Voted(seat, int(target)):
            numbered = f"#{target + 1}"
            return voice.say(
                "🗳 {name} votes to remove {target}. /kick {seat} agrees.",
                seat=numbered,
                name=scene.name(seat),
                target=scene.names[target],
            )
        case AskedAgain(seat, claimant):
            return voice.say(
                "{name} asks {claimant} to repeat the claim. /again does so.",
                name=scene.name(seat),
                claimant=scene.name(claimant),
            )
    if (template := _ABOUT_A_SEAT.get(type(event))) and (about := seat_in(event)) is not None:
        return voice.say(template, name=scene.name(about))
    return views_of(scene).story_line(scene, event)


def seat_in(event: News) -> int | None:
    """The seat that acted."""
    return getattr(event, "seat", getattr(event, "caller", None))


def ends_round(event: object) -> bool:
    if isinstance(event, RolledForMia):
        return event.shown != MIA
    return isinstance(event, CupLifted | CupsLifted | ClaimedTooLow | Penalised | Left | OutOfTime)


def claim_chain(scene: Scene, claims: Sequence[Claimed | BidPlaced]) -> Text:
    shown: list[Text] = [
        [f"{scene.names[claim.seat]} {claim_label(scene.voice, claim)}"] for claim in claims[-CLAIMS_SHOWN:]
    ]
    return joined(" → ", [["…"], *shown] if len(claims) > CLAIMS_SHOWN else shown)


def round_post(scene: Scene, news: Sequence[News]) -> Text:
    """A group's one lasting post for the round that `news` ends."""
    story = scene.table.telling.story
    end = max(n for n, event in enumerate(story) if ends_round(event))
    start = max((n for n in range(end) if isinstance(story[n], Dealt)), default=0)
    claims = [event for event in story[start:end] if isinstance(event, Claimed | BidPlaced)]
    told: list[News] = [event for event in story[start:end] if isinstance(event, RolledForMia)]
    told += [event for event in news if ends_round(event) or isinstance(event, Kicked | KnockedOut)]
    return paragraphs(
        claim_chain(scene, claims) if len(claims) > 1 else None,
        lines(*(story_line(scene, event) for event in told)),
        None if scene.table.ending else scene.lives_line(),
    )
