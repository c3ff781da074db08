"""Seeded random play with several cups: what everyone is told stays in step with the table."""

import re
from random import Random

import pytest

from engine.cups import COLOURS
from engine.events import AnyCall
from engine.moves import Call
from service.chat.messages import Secret
from service.chat.text import plain
from service.table.options import HOUR, MINUTE
from tests.support.memory_app import GROUP, typed
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, MemoryTable

GAMES = ["mia lives=3", "mia german survivor lives=2", "liars dice=2"]
OTHER_COMMANDS = ["/away", "/back", "/back", "/plan auto", "/pause", "/resume", "/resume", "/status", "/dice"]


def check_prompts(game):
    """Whoever is waited for was last shown the very cup that their move would go to."""
    table = game.table
    for turn in table.turns if table.status == "playing" else ():
        if not turn.noticed or turn.seat not in table.present_humans():
            continue
        player, name = game.players[turn.seat], table.seats[turn.seat].name
        cup = f"{COLOURS[turn.cup].title()} cup"
        if player == CLEO and game.group:
            assert re.search(rf"^(👉|⏰).* {name} ♥\d+ · {cup}\b", game.card_text, re.MULTILINE)
        else:
            prompt = next(
                each for each in reversed(game.to(player)) if isinstance(each, Secret) and each.is_prompt
            )
            assert re.findall(r"(?:Red|Blue|Green|Yellow|Purple|Orange) cup", plain(prompt.text))[-1] == cup
            assert prompt.turn == turn.number


@pytest.mark.parametrize("seed", range(6))
def test_prompts_show_the_right_cup_and_every_call_is_posted_once(seed):
    chance, group = Random(seed), GROUP if seed % 2 else None
    options = [
        GAMES[seed % 3],
        chance.choice(["cups=each", "cups=6", "cups=2"]),
        chance.choice(["", "timeout=penalty"]),
    ]
    game = MemoryTable(" ".join(options), (ANNA, BEN, CLEO, DAVE), group, [CLEO] if group else [])
    game.app.chance.seed(seed)
    game.begin(())
    for _ in range(120):
        if (table := game.table).ending:
            break
        turn, luck = chance.choice(table.turns), chance.random()
        player, moves = game.players[turn.seat], table.cups.games[turn.cup].view(None).legal_moves()
        move = Call() if Call() in moves and luck < 0.3 else chance.choice(moves[:3] + moves[-1:])
        if luck > 0.95:
            game.wait(chance.choice([MINUTE, 4 * HOUR]))
        else:
            player = chance.choice(game.players) if luck > 0.8 else player
            text = chance.choice(OTHER_COMMANDS) if luck > 0.8 else f"/{typed(move)}"
            game.say(player, text, group=group if player in (BEN, CLEO) else None)
        check_prompts(game)
    game.wait(3 * MINUTE)
    calls = [event for _, entry in game.app.log for event in entry.news if isinstance(event, AnyCall)]
    assert calls
    if group:
        assert len(re.findall(r"🔔 .*? doubts ", "\n".join(game.posts()))) == len(calls)
