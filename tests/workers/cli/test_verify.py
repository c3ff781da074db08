import copy
import json

import msgspec
import pytest

from engine import fair_dice
from service.table.history import proof_of
from tests.support.cli import dicecup
from tests.support.memory_table import ANNA, BEN
from tests.support.played_games import announce_restore, play, salted_lobby
from workers.cli.verify import LARGEST_FILE


@pytest.fixture(scope="module")
def restored_proof():
    game = salted_lobby("mia lives=3")
    game.say(ANNA, "/shake Würfel")
    game.say(BEN, "/shake banana")
    announce_restore(play(game.begin(()), moves=8))
    play(game)
    return json.loads(msgspec.json.encode(proof_of(game.table, game.app.history(game.code))))


@pytest.fixture
def proof(restored_proof):
    """Of the game's first seed alone."""
    proof = copy.deepcopy(restored_proof)
    [first] = proof.pop("earlier")
    return proof | first


@pytest.fixture
def verify(tmp_path):
    def run(content):
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        (tmp_path / "proof.json").write_bytes(content)
        result = dicecup(tmp_path, "verify", "proof.json", PORT="settings are not read")
        assert not (tmp_path / "data").exists()
        return result

    return run


def assert_fails(result, why):
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (1, "") and why in line and len(line) < 300


def test_a_true_proof_holds_and_names_what_to_compare(verify, proof, tmp_path):
    result = verify(proof)
    assert result.exit_code == 0 and f"holds for {len(proof['rolls'])} rolls" in result.stdout
    assert proof["commitment"] in result.stdout and "Würfel banana" in result.stdout
    assert dicecup(tmp_path, "verify", "-", input=json.dumps(proof)).stdout == result.stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_it_may_have_been_saved_again_by_an_editor(verify, proof, encoding):
    saved = json.dumps(proof, indent=4, ensure_ascii=False, sort_keys=True).replace("\n", "\r\n")
    assert verify(saved.encode(encoding)).output == verify(proof).output


def other_face(rolls):
    rolls[2][0] = rolls[2][0] % 6 + 1


FORGERIES = {
    "seed": (lambda p: p.update(seed="0" * 64), "does not fit the commitment"),
    "commitment": (lambda p: p.update(commitment="0" * 64), "does not fit the commitment"),
    "short seed": (lambda p: p.update(seed="\x1b[2J"), "the seed must be 64"),
    "word": (lambda p: p.update(words=["Würfel", "Banana"]), "the seed and the words give"),
    "order of words": (lambda p: p["words"].reverse(), "the seed and the words give"),
    "joined words": (lambda p: p.update(words=["Würfel banana"]), "no space"),
    "half a character": (lambda p: p.update(words=["\ud800"]), "words"),
    "die": (lambda p: other_face(p["rolls"]), "roll 3 is"),
    "no such face": (lambda p: p["rolls"][0].insert(0, 10**400), "roll 1 is ?"),
    "order of dice": (lambda p: [roll.reverse() for roll in p["rolls"]], "the words give"),
    "order of rolls": (lambda p: p["rolls"].reverse(), "the words give"),
    "first roll": (lambda p: p["rolls"].pop(0), "the words give"),
    "last roll": (lambda p: p["rolls"].pop(), "dice were rolled, but"),
    "last die": (lambda p: p["rolls"][1].pop(), "dice were rolled, but"),
    "empty roll": (lambda p: p["rolls"].append([]), "has no dice"),
    "all rolls": (lambda p: p.update(rolls=[], dice=0), "no rolls"),
    "text for a die": (lambda p: p.update(rolls=[["3", 1]]), "$.rolls[0][0]"),
    "true for a one": (lambda p: p.update(rolls=[[True]]), "$.rolls[0][0]"),
    "another shaken word": (lambda p: p.update(shaken=["mango"]), "not those in the dice"),
    "another spare": (lambda p: p.update(spare="0" * 64), "not those in the dice"),
    "text for words": (lambda p: p.update(words="banana"), "$.words"),
}


@pytest.mark.parametrize("what", FORGERIES)
def test_a_forged_proof_fails_and_says_why(verify, proof, what):
    forge, why = FORGERIES[what]
    forge(proof)
    assert_fails(verify(proof), why)


def test_a_damaged_file_fails_and_says_why(verify, proof, tmp_path):
    for name in proof.keys() - {"shaken", "salts", "spare"}:
        assert_fails(verify({key: proof[key] for key in proof.keys() - {name}}), f"field `{name}`")
    for content in (b"", b"Not Found", b"\xff\x00\x9b2J", json.dumps(proof).encode()[:-9], b"[" * 200_000):
        assert_fails(verify(content), "is not JSON")
    assert_fails(verify([proof]), "is not a proof")
    assert_fails(verify(b" " * (LARGEST_FILE + 1)), "too large")
    assert_fails(dicecup(tmp_path, "verify", "gone\x1b[2J"), r"Cannot read gone\x1b[2J")
    assert_fails(dicecup(tmp_path, "verify", "."), "Cannot read")


def test_every_seed_of_a_restored_game_is_checked(verify, restored_proof):
    proof = copy.deepcopy(restored_proof)
    [earlier], result = proof["earlier"], verify(proof)
    assert result.exit_code == 0 and "restored" in result.stdout
    assert result.stdout.index(earlier["commitment"]) < result.stdout.index(proof["commitment"])
    assert_fails(verify(proof | {"words": [], "rolls": [], "dice": 0}), "different words")
    earlier["words"].pop()
    assert_fails(verify(proof), "at seed 1 of 2")


def test_a_word_cannot_steer_the_terminal(verify, proof):
    words = ["\x1b[2J\u202e"]
    del proof["salts"]
    proof |= {"words": words, "shaken": [], "rolls": [fair_dice.roll(proof["seed"], words, 0, 2)], "dice": 2}
    assert r"\x1b[2J\u202e" in verify(proof).stdout
