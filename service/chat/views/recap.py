"""The end of a table. Bluffs are named at last, but dice that nobody called stay hidden."""

from service.chat.buttons import Keyboard
from service.chat.text import Text, bold, lines, paragraphs, sentences
from service.chat.views.games import claim_label
from service.chat.views.scene import Scene
from service.chat.voice import later

_CUT_SHORT = {
    "abandoned": later("Table {code} was abandoned."),
    "expired": later("Table {code} lay idle for too long, and is closed."),
    "closed": later("Table {code} was closed by the host."),
}


def recap(scene: Scene) -> Text:
    voice, table = scene.voice, scene.table
    if table.ending in _CUT_SHORT:
        again = (
            voice.say("/rematch deals again.") if table.game else voice.say("/mia or /liars opens a new one.")
        )
        return sentences(voice.say(_CUT_SHORT[table.ending], code=table.code), again)
    winners = voice.listed([[scene.name(seat)] for seat in table.winners])
    result = voice.count(
        "🏆 {names} wins at table {code}!",
        "🏆 {names} share the win at table {code}!",
        len(table.winners),
        names=winners,
        code=table.code,
    )
    if voice.by_text:
        return sentences(result, voice.say("/rematch deals again."))
    return paragraphs(lines(result, scene.lives_line()), lines(*_highlights(scene)))


def _highlights(scene: Scene) -> list[Text]:
    voice, table, found = scene.voice, scene.table, []
    if bluff := table.boldest:
        found.append(
            voice.say(
                "🎭 Boldest bluff: {name}, with {claim} in round {n}.",
                name=scene.name(bluff.claim.seat),
                claim=bold(claim_label(voice, bluff.claim)),
                n=bluff.round,
            )
        )
    if catch := table.best_catch:
        found.append(
            voice.say(
                "🔍 Best catch: {caller}, who did not buy {claim} from {name} in round {n}.",
                caller=scene.name(catch.caller),
                name=scene.names[catch.bluff.claim.seat],
                claim=bold(claim_label(voice, catch.bluff.claim)),
                n=catch.bluff.round,
            )
        )
    scores = sorted(
        ((seat.tally.got_through, seat.name) for seat in table.seats), key=lambda score: -score[0]
    )
    if got_through := ", ".join(f"{name} {count}" for count, name in scores if count):
        found.append(voice.say("🕶 Bluffs that got through: {counts}.", counts=got_through))
    return found


def recap_keyboard(scene: Scene) -> Keyboard:
    if scene.table.game is None:
        return []
    voice = scene.voice
    rematch = scene.button(voice.words("Rematch"), "rematch", "success")
    return [[rematch, scene.button(voice.words("Standings"), "stats")]]
