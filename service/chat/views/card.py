"""The live card of a game in progress. Everything here is public."""

from service.chat.buttons import Button, Keyboard
from service.chat.text import Span, Text, bold, lines, paragraphs, sentences
from service.chat.view_context import ViewContext
from service.chat.views.lobby import seat_label
from service.chat.views.story import claim_chain, story_line
from service.games import game_of
from service.table.events import AskedAgain, FellAsleep, LastRound, Nudge, OutOfReach, Paused
from service.table.model import Vote
from service.table.presence import votes_for, votes_needed


def heading(ctx: ViewContext) -> Text:
    tr, table = ctx.tr, ctx.table
    game, code = bold(tr.words(game_of(table).title)), Span(table.code, "code")
    if table.game is None or table.ending:
        return tr.say("🎲 {game} · table {code}", game=game, code=code)
    return tr.say("🎲 {game} · table {code} · round {n}", game=game, code=code, n=table.game.round)


def card_text(ctx: ViewContext, mention: str | None = None, nudge: Nudge | None = None) -> Text:
    table = ctx.table
    if table.ending:
        return sentences(heading(ctx), ["·"], ctx.tr.say("finished"))
    return paragraphs(
        heading(ctx),
        lines(*(_seat_line(ctx, seat) for seat in range(len(table.seats)))),
        claims_so_far(ctx),
        lines(*notes(ctx), state_of_play(ctx, mention, nudge)),
    )


def claims_so_far(ctx: ViewContext) -> Text:
    claims = ctx.public.claims
    return claim_chain(ctx, claims) if len(claims) > 1 and not ctx.hides_claims else []


def _seat_line(ctx: ViewContext, seat: int) -> Text:
    lives, on_turn = ctx.table.lives[seat], ctx.public.turn == seat
    mark = "👉" if on_turn else "▫️" if lives else "💀"
    return [f"{mark} {seat_label(ctx, seat)}" + (f" ♥{lives}" if lives else "")]


def state_of_play(ctx: ViewContext, mention: str | None = None, nudge: Nudge | None = None) -> Text:
    """The standing claim, who must answer it, and by when. `mention` is their address, to ping them."""
    tr, table, game = ctx.tr, ctx.table, game_of(ctx.table)
    situation = game.situation(ctx, not ctx.hides_claims)
    if table.paused:
        stuck = story_line(ctx, Paused(None))
        if table.resume_at is not None:
            stuck = tr.say(
                "⏸ Paused until {time}. /resume carries on sooner.",
                time=tr.moment(table.resume_at, ctx.now),
            )
        return lines(situation, stuck)
    if table.status == "asleep":
        return lines(situation, story_line(ctx, FellAsleep()))
    on_turn = ctx.public.turn
    seat = table.seats[on_turn]
    if seat.player is None or seat.away:
        return lines(situation, tr.say("{name} is thinking…", name=ctx.name(on_turn)))
    name = Span(seat.name, "mention", mention) if mention else ctx.name(on_turn)
    if nudge is None:
        call = tr.say("{name} is on turn.", name=name)
    elif nudge.last_call:
        call = tr.say("⏰ Last call, {name}!", name=name)
    else:
        call = tr.say("⏰ {name}, the table is waiting for you.", name=name)
    # Without cards a message is one reader's own, and "Roll, or call" would read as if meant for them.
    choices = game.choices(ctx) if tr.can.edits else None
    look = tr.say("My dice shows what you hold.") if mention and not ctx.public.claims else None
    return lines(situation, sentences(call, look, choices, ctx.deadline()))


def notes(ctx: ViewContext) -> list[Text | None]:
    tr, table = ctx.tr, ctx.table
    found: list[Text | None] = [vote_line(ctx, vote) for vote in table.votes]
    if table.last_round:
        found.append(story_line(ctx, LastRound()))
    if table.booked and not tr.can.metered:
        found.append(tr.say("In the rematch: {names}.", names=", ".join(seat.name for seat in table.booked)))
    if ctx.read_state.story and isinstance(latest := ctx.read_state.story[-1], AskedAgain | OutOfReach):
        found.append(story_line(ctx, latest))
    return found


def vote_line(ctx: ViewContext, vote: Vote) -> Text:
    votes, needed = votes_for(ctx.table, vote), votes_needed(ctx.table, vote)
    if vote.target is None:
        return ctx.tr.say("🗳 End the game? {n} of {needed} votes.", n=votes, needed=needed)
    return ctx.tr.say(
        "🗳 Remove {name}? {n} of {needed} votes.", name=ctx.name(vote.target), n=votes, needed=needed
    )


def card_keyboard(ctx: ViewContext) -> Keyboard:
    if ctx.table.ending:
        return []
    moves = game_of(ctx.table).keyboard(ctx, whole_turn=True) if ctx.table.status == "playing" else []
    return [*moves, *table_buttons(ctx, anyone_away=any(seat.away for seat in ctx.table.seats))]


def table_buttons(ctx: ViewContext, anyone_away: bool, with_dice: bool = True) -> Keyboard:
    tr, table = ctx.tr, ctx.table
    row = [ctx.button(tr.words("My dice"), "dice")] if with_dice else []
    if table.paused:
        row.append(ctx.button(tr.words("Resume"), "resume", "success"))
    if anyone_away:
        row.append(ctx.button(tr.words("I'm back"), "back"))
    row.append(ctx.button(tr.words("More…"), "plan"))
    return [*([vote_button(ctx, vote.target)] for vote in table.votes), row]


def vote_button(ctx: ViewContext, target: int | None) -> Button:
    if target is None:
        return ctx.button(ctx.tr.words("Vote to end the game"), "abandon")
    return ctx.button(ctx.tr.words("Vote to remove {name}", name=ctx.names[target]), f"kick #{target + 1}")
