"""In every language, a prompt by text fits one segment, and no text exceeds two."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from service.channels.sms.channel import Sms
from service.chat.gsm import segments, to_gsm
from service.chat.sms import as_sms
from service.chat.text import plain
from service.chat.translator import LANGUAGES, Translator
from service.chat.views.private import prompt
from service.games import GAMES
from service.table.events import Nudge
from tests.support.memory_app import MemoryApp, typed

LONGEST_CODE = "W9WWWW"
names = st.one_of(
    # The default alphabet is the same, and takes Hypothesis seconds to work out.
    st.text(st.characters(exclude_categories=["Cs"]), max_size=70),
    st.sampled_from(["Wolfgang Amadeus", "€€€€€€€€€€", "Ægir Þórðarson", "🎲"]),
)
tables = st.sampled_from(
    [
        "mia lives=12",
        "mia lives=12 german turn=7d",
        "mia lives=12 norepeat turn=9m",
        "mia lives=1 danish timeout=wait",
        "liars dice=6 lives=6 turn=7d",
        "liars classic turn=150s",
        "liars dice=1 lives=1",
        "perudo turn=7d",
        "mia lives=12 cups=6 turn=7d",
        "liars dice=6 lives=6 cups=6 turn=7d",
    ]
)


@pytest.mark.parametrize("language", LANGUAGES)
@settings(derandomize=True, database=None, deadline=None, max_examples=25)
@given(
    st.lists(names, min_size=2, max_size=8), tables, st.sampled_from([None, "Asia/Tokyo"]), st.integers(0, 99)
)
def test_prompts_fit_one_segment_and_texts_two(language, seated, options, zone, seed):
    app, chance = MemoryApp(seed), Random(seed)
    seated = seated[: GAMES[options.split()[0]].defaults.rules.max_seats]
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
