"""Public events as sentences."""

from collections.abc import Sequence
from itertools import takewhile

from engine.events import (
    AnyCall,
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

_IN_A_CUP = AnyClaim | ShowsDice | Dealt | Forced

_ABOUT_A_SEAT: dict[type, str] = {
    Penalised: later("⏰ {name} ran out of time and loses a life."),
    Left: later("🚪 {name} has left the game. The round is void."),
    KnockedOut: later("💀 {name} is out."),
    TimedOut: later("⏰ {name} ran out of time, so a stand-in takes the seat."),
    WentAway: later("💤 {name} is away, so a stand-in takes the seat."),
    CameBack: later("👋 {name} is back."),
    OutOfReach: later("📵 A text to {name} did not arrive."),
    Paused: later("⏸ {name} paused the game."),
    Resumed: later("▶️ {name} resumed the game."),
    Kicked: later("🗳 {name} is removed from the game."),
    Repeated: later("{name} repeats the claim."),
}


def story_line(ctx: ViewContext, event: News) -> Text | None:
    """With the cup's name if it happened in one of several. A call has only its sign, and by SMS none."""
    if isinstance(event, Dealt) and event.round == 1 and ctx.table.has_several_cups:
        return None if event.cup else sentences(ctx.tr.say("🎲 The game begins."), cups.explanation(ctx))
    line = bare_story_line(ctx, event)
    if line and isinstance(event, _IN_A_CUP):
        if not isinstance(event, AnyCall):
            return cups.in_cup(ctx, event.cup, line)
        return line if ctx.tr.can.metered else cups.signed(ctx, event.cup, line)
    has_buttons = ctx.is_pop_up or ctx.tr.can.draws_board
    return sentences(line, None if has_buttons else _how_to_answer(ctx, event)) or None


def _how_to_answer(ctx: ViewContext, event: News) -> Text | None:
    """The commands that answer an event. A pop-up's card and a board have buttons instead."""
    tr = ctx.tr
    match event:
        case Paused(int()):
            return tr.say("/resume carries on.")
        case FellAsleep():
            return tr.say("/back wakes it.")
        case Voted(_, None):
            return tr.say("/abandon agrees, /vote no refuses.")
        case Voted(_, int(target)):
            return tr.say("/kick {seat} agrees, /vote no refuses.", seat="#" + str(target + 1))
        case AskedAgain():
            return tr.say("/again does so.")
    return None


def bare_story_line(ctx: ViewContext, event: News) -> Text | None:
    if line := game_of(ctx.table).story_line(ctx, event):
        return lines(line, _added_to_reveal(ctx, event)) if isinstance(event, AnyCall) else line
    tr = ctx.tr
    match event:
        case Dealt(1, opener):
            return tr.say("🎲 The game begins, and {name} opens.", name=ctx.name(opener))
        case Dealt(number, opener) if not tr.can.metered:
            return tr.say("Round {n}: {name} opens.", n=number, name=ctx.name(opener))
        case Voided(voided):
            return tr.count("{n} other cup restarts.", "{n} other cups restart.", len(voided))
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
            return tr.say("😴 Everyone is away, so the table sleeps.")
        case LastRound():
            return tr.say("⏳ Time is up: this is the last round.")
        case OutOfTime():
            return tr.say("⌛ The last round ran out of time, and is void.")
        case Voted(seat, None):
            return tr.say("🗳 {name} votes to end the game.", name=ctx.name(seat))
        case Voted(seat, int(target)):
            return tr.say("🗳 {name} votes to remove {target}.", name=ctx.name(seat), target=ctx.name(target))
        case Left(seat) if Kicked(seat) in ctx.read_state.story:
            return tr.say("The round is void.")
        case AskedAgain(seat, claimant):
            template = later("{name} asks {claimant} to repeat the claim.")
            return tr.say(template, name=ctx.name(seat), claimant=ctx.name(claimant))
    if (sentence := _ABOUT_A_SEAT.get(type(event))) and (about := getattr(event, "seat", None)) is not None:
        return tr.say(sentence, name=ctx.name(about))
    return None


def _added_to_reveal(ctx: ViewContext, event: News) -> Text:
    """What the features say of a call that is still in the news. A pop-up has no room for it."""
    state = ctx.read_state
    is_told = not ctx.is_pop_up and any(each is event for each in reversed(state.story))
    return ctx.additions.to_reveal(ctx, state.number_of(event)) if is_told else []


def lives_of(ctx: ViewContext, seat: int) -> str:
    """`♥5`, or `🎲5` where dice are lives."""
    return game_of(ctx.table).lives_mark(ctx.table.options.rules, ctx.table.lives[seat])


def claim_chain(ctx: ViewContext, claims: Sequence[AnyClaim]) -> Text:
    game = game_of(ctx.table)
    return joined(" → ", [[ctx.mover(c.seat, c), f" {game.claim_label(ctx.tr, c)}"] for c in claims])


def round_report(ctx: ViewContext, news: Sequence[News]) -> Text:
    """What a group is told of the rounds that `news` ends: how each ended, and who paid."""
    story, parts = ctx.read_state.story, list[Text]()
    for event in news:
        if ends_round(event):
            earlier = story[: next((n for n, each in enumerate(story) if each is event), 0)]
            in_cup = [each for each in earlier if each.cup == event.cup and isinstance(each, _IN_A_CUP)]
            in_round = list(takewhile(lambda each: not isinstance(each, Dealt), reversed(in_cup)))[::-1]
            told = [*(each for each in in_round if isinstance(each, ShowsDice | Forced)), event]
            outcome = lines(*(bare_story_line(ctx, each) for each in told), computer_remark(ctx, event))
            outcome = cups.signed(ctx, event.cup, outcome) if isinstance(event, ShowsDice) else outcome
            follows_removal = isinstance(event, Left) and Kicked(event.seat) in news
            parts.append(sentences(parts.pop(), outcome) if follows_removal and parts else outcome)
        elif isinstance(event, Kicked | GameEvent) and not isinstance(event, _IN_A_CUP):
            parts.append(lines(parts.pop() if parts else None, story_line(ctx, event)))
    return paragraphs(*parts)
