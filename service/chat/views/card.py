"""The live card of a game in progress. Everything here is public."""

from service.chat.buttons import Button, Keyboard
from service.chat.text import Span, Text, bold, lines, paragraphs, sentences
from service.chat.views.games import title, views_of
from service.chat.views.lobby import seat_label
from service.chat.views.scene import Scene
from service.chat.views.story import claim_chain, story_line
from service.table.events import AskedAgain, FellAsleep, LastRound, Nudge, OutOfReach, Paused
from service.table.model import Vote
from service.table.presence import votes_for, votes_needed


def heading(scene: Scene) -> Text:
    voice, table = scene.voice, scene.table
    game, code = bold(title(voice, table.options.rules)), Span(table.code, "code")
    if table.game is None or table.ending:
        return voice.say("🎲 {game} · table {code}", game=game, code=code)
    return voice.say("🎲 {game} · table {code} · round {n}", game=game, code=code, n=table.game.round)


def card_text(scene: Scene, mention: bool = False, nudge: Nudge | None = None) -> Text:
    table = scene.table
    if table.ending:
        return sentences(heading(scene), ["·"], scene.voice.say("finished"))
    return paragraphs(
        heading(scene),
        lines(*(_seat_line(scene, seat) for seat in range(len(table.seats)))),
        claims_so_far(scene),
        lines(*notes(scene), state_of_play(scene, mention, nudge)),
    )


def claims_so_far(scene: Scene) -> Text:
    claims = scene.public.claims
    return claim_chain(scene, claims) if len(claims) > 1 and not scene.hides_claims else []


def _seat_line(scene: Scene, seat: int) -> Text:
    lives, on_turn = scene.table.lives[seat], scene.public.turn == seat
    mark = "👉" if on_turn else "▫️" if lives else "💀"
    return [f"{mark} {seat_label(scene, seat)}" + (f" ♥{lives}" if lives else "")]


def state_of_play(scene: Scene, mention: bool = False, nudge: Nudge | None = None) -> Text:
    """The standing claim, who must answer it, and by when."""
    voice, table, views = scene.voice, scene.table, views_of(scene)
    situation = views.situation(scene, not scene.hides_claims)
    if table.paused:
        stuck = story_line(scene, Paused(None))
        if table.resume_at is not None:
            stuck = voice.say(
                "⏸ Paused until {time}. /resume carries on sooner.",
                time=voice.moment(table.resume_at, scene.now),
            )
        return lines(situation, stuck)
    if table.status == "asleep":
        return lines(situation, story_line(scene, FellAsleep()))
    on_turn = scene.public.turn
    seat = table.seats[on_turn]
    if seat.player is None or seat.away:
        return lines(situation, voice.say("{name} is thinking…", name=scene.name(on_turn)))
    name = Span(seat.name, "mention", seat.player) if mention else scene.name(on_turn)
    if nudge is None:
        call = voice.say("{name} is on turn.", name=name)
    elif nudge.last_call:
        call = voice.say("⏰ Last call, {name}!", name=name)
    else:
        call = voice.say("⏰ {name}, the table is waiting for you.", name=name)
    # A text or a screen is one reader's own, and "Roll, or call" would read as if meant for them.
    choices = views.choices(scene) if voice.medium == "chat" else None
    look = voice.say("My dice shows what you hold.") if mention and not scene.public.claims else None
    return lines(situation, sentences(call, look, choices, scene.deadline()))


def notes(scene: Scene) -> list[Text | None]:
    voice, table = scene.voice, scene.table
    found: list[Text | None] = [vote_line(scene, vote) for vote in table.votes]
    if table.last_round:
        found.append(story_line(scene, LastRound()))
    if table.booked and not voice.by_text:
        found.append(
            voice.say("In the rematch: {names}.", names=", ".join(seat.name for seat in table.booked))
        )
    if table.telling.story and isinstance(latest := table.telling.story[-1], AskedAgain | OutOfReach):
        found.append(story_line(scene, latest))
    return found


def vote_line(scene: Scene, vote: Vote) -> Text:
    votes, needed = votes_for(scene.table, vote), votes_needed(scene.table, vote)
    if vote.target is None:
        return scene.voice.say("🗳 End the game? {n} of {needed} votes.", n=votes, needed=needed)
    return scene.voice.say(
        "🗳 Remove {name}? {n} of {needed} votes.", name=scene.name(vote.target), n=votes, needed=needed
    )


def card_keyboard(scene: Scene) -> Keyboard:
    if scene.table.ending:
        return []
    moves = views_of(scene).keyboard(scene, whole_turn=True) if scene.table.status == "playing" else []
    return [*moves, *table_buttons(scene, anyone_away=any(seat.away for seat in scene.table.seats))]


def table_buttons(scene: Scene, anyone_away: bool, with_dice: bool = True) -> Keyboard:
    voice, table = scene.voice, scene.table
    row = [scene.button(voice.words("My dice"), "dice")] if with_dice else []
    if table.paused:
        row.append(scene.button(voice.words("Resume"), "resume", "success"))
    if anyone_away:
        row.append(scene.button(voice.words("I'm back"), "back"))
    row.append(scene.button(voice.words("More…"), "plan"))
    return [*([vote_button(scene, vote.target)] for vote in table.votes), row]


def vote_button(scene: Scene, target: int | None) -> Button:
    if target is None:
        return scene.button(scene.voice.words("Vote to end the game"), "abandon")
    return scene.button(
        scene.voice.words("Vote to remove {name}", name=scene.names[target]), f"kick #{target + 1}"
    )
