"""Lists that span tables: a player's games, and the standings."""

from collections.abc import Sequence
from dataclasses import dataclass

from service.chat.buttons import Keyboard, in_rows
from service.chat.text import Span, Text, bold, joined, lines
from service.chat.views.games import title
from service.chat.views.scene import Scene
from service.chat.voice import Voice
from service.table.model import Tally

STANDINGS_SHOWN = 20


@dataclass(frozen=True, slots=True)
class Score:
    name: str
    games: int
    wins: int
    tally: Tally
    rating: int


def table_list(scenes: Sequence[Scene], player: str) -> Text:
    return lines(*(_table_line(scene, player) for scene in scenes))


def table_buttons(scenes: Sequence[Scene]) -> Keyboard:
    return in_rows([scene.button(scene.table.code, "status") for scene in scenes], 4)


def _table_line(scene: Scene, player: str) -> Text:
    voice, table = scene.voice, scene.table
    seat = table.seat_of(player)
    if seat is None:
        state = voice.say("you are in the rematch")
    elif table.status == "lobby":
        state = voice.say("not begun")
    elif table.status == "paused":
        state = voice.say("paused")
    elif table.seats[seat].away:
        state = voice.say("you are away")
    elif table.waits_for(player):
        state = [bold(voice.words("your turn"))]
    else:
        state = voice.say("waits for {name}", name=scene.names[scene.public.turn])
    return [Span(table.code, "code"), f" {title(voice, table.options.rules)}: ", *state]


def standings(voice: Voice, scores: Sequence[Score]) -> Text:
    if not scores:
        return voice.say("No game has been finished here yet.")
    ranked = sorted(scores, key=lambda score: (-score.rating, -score.wins))[:STANDINGS_SHOWN]
    rows = ([f"{n}. ", bold(score.name), ": ", *_record(voice, score)] for n, score in enumerate(ranked, 1))
    return lines(voice.say("🏆 Standings"), *rows)


def own_record(voice: Voice, score: Score) -> Text:
    if not score.games:
        return voice.say("You have not finished a game yet.")
    return voice.say("Your record: {record}.", record=_record(voice, score))


def _record(voice: Voice, score: Score) -> Text:
    tally = score.tally
    parts = [
        voice.say("rating {n}", n=score.rating),
        voice.say("won {wins} of {games}", wins=score.wins, games=score.games),
    ]
    if tally.claims:
        parts.append(voice.say("bluffs {share}", share=voice.percent(tally.bluffs / tally.claims)))
    if tally.calls:
        parts.append(voice.say("right calls {share}", share=voice.percent(tally.catches / tally.calls)))
    return joined(", ", parts)
