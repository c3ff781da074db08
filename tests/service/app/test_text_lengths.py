"""In every language, a prompt by text fits one segment, and no text exceeds two."""

from random import Random

import pytest

from service.channels.sms.channel import Sms
from service.chat.gsm import segments, to_gsm
from service.chat.sms import as_sms
from service.chat.text import plain
from service.chat.translator import LANGUAGES, Translator
from service.chat.views.private import prompt
from service.table.events import Nudge
from tests.support.memory_app import MemoryApp, typed

LONGEST_CODE = "W9WWWW"
LONG_NAMES = ["Wolfgang Amadeus", "€€€€€€€€€€", "Ægir Þórðarson", "🎲", ""]
TABLES = [
    ("mia lives=12", 8),
    ("mia lives=12 german turn=7d", 3),
    ("mia lives=12 norepeat turn=9m", 4),
    ("mia lives=1 danish timeout=wait", 8),
    ("liars dice=6 lives=6 turn=7d", 8),
    ("liars classic turn=150s", 2),
    ("liars dice=1 lives=1", 5),
    ("perudo turn=7d", 6),
    ("mia lives=12 cups=6 turn=7d", 6),
    ("liars dice=6 lives=6 cups=6 turn=7d", 7),
]
"""Options, and how many sit down."""


def any_name(chance):
    """One that is dear in a text, or else up to 70 characters from all over Unicode."""
    if chance.random() < 0.6:
        return chance.choice(LONG_NAMES)
    blocks = [range(0x80), range(0x80, 0xD800), range(0xE000, 0x20000)]
    return "".join(chr(chance.choice(chance.choice(blocks))) for _ in range(chance.randint(1, 70)))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("options", "seats"), TABLES)
def test_prompts_fit_one_segment_and_texts_two(language, options, seats):
    app, chance = MemoryApp(language + options), Random(options + language)
    seated, zone = [any_name(chance) for _ in range(seats)], chance.choice([None, "Asia/Tokyo"])
    players = [f"sms:+1202555012{n}" for n in range(len(seated))]
    sent = app.say(players[0], f"new {options} quiet=off", name=seated[0], language=language, zone=zone)
    [code] = [table.code for table in app.tables()]
    for player, name in zip(players[1:], seated[1:], strict=True):
        sent += app.say(player, f"join {code}", name=name, language=language, zone=zone)
    for text in ("rules", "commands", "begin"):
        sent += app.say(players[0], text)

    for _ in range(30):
        if (table := app.table(code)).ending:
            break
        seat, table.code = table.turn.seat, LONGEST_CODE
        for nudge in (None, Nudge(seat, False), Nudge(seat, True)):
            body = as_sms(
                prompt(
                    app.view_context(table, Translator(language, Sms.capabilities, zone)),
                    seat,
                    True,
                    nudge,
                )
            )
            assert segments(body) == 1, body
        table.code, moves = code, table.cups.games[table.turn.cup].view(None).legal_moves()
        app.now += 6
        turn = app.say(players[seat], typed(chance.choice([moves[0], moves[-1], chance.choice(moves)])))
        assert all(sum(message.to == player for message in turn) <= 1 for player in players)
        sent += turn + app.say(chance.choice(players), chance.choice(["status", "odds"]))

    for body in (plain(message.text) for message in sent):
        assert to_gsm(body) == body and segments(body) <= 2 and "202555012" not in body
