"""`/verify`: the seal before a game, and the proof after it."""

import hashlib
import json
import re

import pytest

from service.games import GAMES
from service.table.history import proof_of
from tests.support.memory_table import ANNA
from tests.support.played_games import announce_restore, play, practise, seeded_lobby
from tests.support.rig import POLLING, card_in, code_on


def test_with_no_public_address_verify_sends_the_proof_as_a_file(new_rig):
    with new_rig(**POLLING, seeded_dice=True) as rig:
        rig.telegram.sink = None
        group, anna, ben = rig.friends("Anna", "Ben")
        for user, text in (anna, "/mia"), (ben, "/join"), (anna, "/begin"), (ben, "/verify"):
            user.say(text, group)
            rig.check_telegram()
        code, promise = code_on(card_in(group)), group.last
        assert promise.file is None
        for user, text, chat in (anna, "/leave", group), (ben, "/verify", group), (ben, "/verify", None):
            user.say(text, chat)
            rig.check_telegram()

        name, content = group.last.file
        proof = json.loads(content)
        assert name == f"{code}.json" and "dicecup verify" in group.last.text and proof["rolls"]
        assert hashlib.sha256(proof["seed"].encode()).hexdigest() in promise.text
        assert ben.chat.last.file == group.last.file


def test_a_restored_game_has_a_seal_for_each_of_its_seeds():
    game = play(seeded_lobby("mia lives=3").begin(()), moves=8)
    announce_restore(game)
    proof = proof_of(play(game).table, game.app.history(game.code))
    [earlier] = proof.earlier
    game.say(ANNA, "/verify")
    assert re.findall("[0-9a-f]{64}", game.last(ANNA)) == [earlier.commitment, proof.commitment]


@pytest.mark.parametrize("name", GAMES)
def test_a_practice_game_has_no_proof(name):
    game = play(practise(ANNA, f"/learn {name}"))
    game.say(ANNA, "/verify")
    assert "has no proof" in game.last(ANNA)
