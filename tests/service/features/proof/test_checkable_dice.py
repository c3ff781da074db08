"""Proofs of real games, checked by the method in docs/developers/proof.md, not by the code that rolls."""

import hashlib
import hmac
import json
import re
from pathlib import Path
from random import Random

import msgspec
import pytest

from engine import fair_dice
from service.chat.text import plain
from service.table.history import Proof, has_true_words, proof_of
from tests.support.memory_table import ANNA, BEN, CLEO
from tests.support.played_games import announce_restore, next_move, play, salted_lobby, seeded_lobby


def holds(proof):
    key = proof["seed"].encode("ascii")
    for n, roll in enumerate(proof["rolls"]):
        block = hmac.new(key, f"{n}:{' '.join(proof['words'])}".encode(), hashlib.sha256).digest()
        if roll != [byte % 6 + 1 for byte in block if byte < 252][: len(roll)]:
            return False
    is_whole = proof["dice"] == sum(map(len, proof["rolls"]))
    return is_whole and hashlib.sha256(key).hexdigest() == proof["commitment"]


def proof_in(game):
    return json.loads(msgspec.json.encode(proof_of(game.table, game.app.history(game.code))))


def dice_in(text):
    [shown] = re.findall(r"Your dice: ([^\n]*)", text)
    return sorted(map(int, re.findall("[1-6]", shown)))


def test_the_example_in_the_docs_holds_and_a_changed_one_does_not():
    docs = (Path(__file__).parents[4] / "docs" / "developers" / "proof.md").read_text()
    example = json.loads(docs.split("```json")[1].split("```")[0])
    assert holds(example) and not holds(example | {"words": ["Banana"]})


@pytest.mark.parametrize("game_name", ["mia", "liars"])
def test_the_served_proof_fits_the_lobby_and_lists_the_dice_that_were_dealt(new_rig, game_name):
    with new_rig(seeded_dice=True) as rig:
        rig.dice.is_salted = True
        group, *users = rig.friends("Anna", "Ben")
        users[0].say(f"/{game_name} lives=2", group)
        users[1].say("/join", group)
        users[1].say("/shake Würfel", group)
        users[0].say("/shake 42", group)
        users[0].say("/verify", group)
        code, lobby = rig.table().code, "\n".join(message.text for message in group.bot_messages)
        users[0].say("/begin", group)
        seen, chance, by_id = [], Random(2), {f"tg:{user.id}": user for user in users}
        while not (table := rig.table(code)).ending:
            assert rig.request("GET", f"/proof/{code}").status_code == 404
            player, text = next_move(table, chance)
            if game_name == "mia":
                holders = [by_id[player]] if table.game.rolled else []
            else:
                holders = [] if table.game.claims else users
            for user in holders:
                user.say("/dice")
                seen.append(dice_in(user.chat.last.text))
            if text == "blind" or (text == "roll" and table.game.claims[-1].rank == 21):
                seen.append(None)
            by_id[player].say(f"/{text}")
        answer = rig.request("GET", f"/proof/{code}")

    proof = answer.json()
    assert holds(proof) and proof["commitment"] in lobby and "Shaken with: Würfel 42" in lobby
    salted = map(str.__add__, proof["salts"], ("Würfel", "42"))
    assert proof["words"] == [hashlib.sha256(each.encode()).hexdigest()[:32] for each in salted]
    assert proof["shaken"] == ["Würfel", "42"] and not re.search("Anna|Ben|tg:", answer.text)
    assert len(seen) >= 4
    assert seen == [dice and sorted(roll) for dice, roll in zip(seen, proof["rolls"], strict=True)]


@pytest.mark.parametrize("options", ["mia lives=2", "liars dice=2 cups=each"])
def test_only_rolls_draw_on_the_seed(options):
    """Two tables with one seed, but other openers and other choices by their computer players."""
    proofs, stories = [], []
    for luck in (1, 2):
        game = seeded_lobby(options, (ANNA,))
        game.say(ANNA, "/addbot easy", "/addbot hard")
        game.app.chance.seed(luck)
        game.say(ANNA, "/begin")
        proofs.append(proof_in(play(game)))
        stories.append(game.app.history(game.code))
    assert proofs[0]["seed"] == proofs[1]["seed"] and stories[0] != stories[1]
    assert all(holds(proof) and len(proof["rolls"]) > 5 for proof in proofs)


def test_the_seed_does_not_pick_the_opener():
    openers = set()
    for luck in range(8):
        game = seeded_lobby("mia")
        game.app.chance.seed(luck)
        game.say(ANNA, "/begin")
        openers.add((game.table.seeds[0].secret, game.table.turn.seat))
    assert len({seed for seed, _ in openers}) == 1 and len(openers) > 1


def test_a_restored_game_commits_to_a_new_seed():
    game = play(seeded_lobby("mia lives=3").begin(()), moves=8)
    announce_restore(game)
    told = " ".join(plain(message.text) for message in game.say(ANNA, "/verify"))
    proof = proof_in(play(game))
    [earlier] = proof["earlier"]
    assert holds(proof) and holds(earlier) and proof["seed"] != earlier["seed"]
    assert proof["rolls"] and earlier["rolls"] and proof["commitment"] in told


def test_only_a_seated_player_can_shake_and_only_before_the_deal():
    game = seeded_lobby("mia lives=1", (ANNA, BEN))
    game.say(BEN, "/shake early", "/shake two words", "/shake " + "x" * 33, "/shake <b>")
    game.say(CLEO, "/shake onlooker", group=game.group)
    game.begin(()).say(BEN, "/shake late")
    assert "begun" in game.last(BEN)
    play(game).say(BEN, f"{game.code} shake after")
    assert proof_in(game)["shaken"] == ["early"] and holds(proof_in(game))


def test_no_guess_at_a_forgotten_word_can_be_tested_and_the_others_still_hold():
    game = salted_lobby("mia lives=1", (ANNA, BEN))
    game.say(BEN, "/shake banana")
    game.say(ANNA, "/shake mango")
    before = proof_in(play(game.begin(())))
    game.say(BEN, "/forget all")
    proof = proof_in(game)
    assert (
        holds(proof) and has_true_words(msgspec.convert(proof, Proof)) and proof["shaken"] == ["?", "mango"]
    )
    assert before["salts"][0] not in f"{proof} {game.table}"
    known = ["", proof["seed"], proof["spare"], *proof["salts"]]
    known += [each for secret in known for each in fair_dice.draw_salt(secret)]
    assert proof["words"][0] not in [fair_dice.digest("banana", salt) for salt in known]


def test_the_host_cannot_pick_a_salt_to_suit_a_word():
    game = salted_lobby("mia lives=1", (ANNA, BEN))
    game.table.spare = "picked once the seal was out"
    game.say(BEN, "/shake banana")
    proof = proof_in(play(game.begin(())))
    assert holds(proof) and not has_true_words(msgspec.convert(proof, Proof))


def test_a_restored_lobbys_first_seal_is_in_its_proof():
    game = salted_lobby("mia lives=1", (ANNA, BEN))
    seal = game.table.seeds[0].commitment
    game.say(BEN, "/shake banana")
    announce_restore(game)
    proof = proof_in(play(game.begin(())))
    assert proof["earlier"][0]["commitment"] == seal and has_true_words(msgspec.convert(proof, Proof))
