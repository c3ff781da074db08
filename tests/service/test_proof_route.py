from engine import fair_dice


def proof(rig, code):
    return rig.request("GET", f"/proof/{code}")


def test_a_proof_is_there_once_the_game_is_over_even_with_the_page_off(new_rig):
    with new_rig(seeded_dice=True, browser=False) as rig:
        group, anna, ben = rig.friends("Anna", "Ben")
        code = rig.deal(group, [anna, ben], "/liars")
        dealt = [list(rig.table().game.view(seat).dice) for seat in (0, 1)]
        in_play, unknown = proof(rig, code), proof(rig, "A2AAAA")
        assert (in_play.status_code, in_play.text) == (404, unknown.text)

        ben.say("/leave")
        found = proof(rig, code.lower())
        assert found.headers["content-type"] == "application/json"
        assert found.json().keys() == {"commitment", "seed", "words", "rolls", "dice"}
        assert found.json()["commitment"] == fair_dice.commitment(found.json()["seed"])
        assert [sorted(roll) for roll in found.json()["rolls"]] == [sorted(cup) for cup in dealt]


def test_a_sealed_game_never_has_one(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    code = rig.deal(group, [anna, ben], "/liars sealed")
    ben.say("/leave")
    assert rig.table(code).ending
    assert proof(rig, code).status_code == 404


def test_what_is_no_table_gets_404(rig):
    codes = ("A2AAAA", "", "A2", "A" * 500, "A2AA%0A", "ß2AA", "%00", "A2*A", "a/b")
    assert {proof(rig, code).status_code for code in codes} == {404}
