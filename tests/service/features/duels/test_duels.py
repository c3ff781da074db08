"""Duels, as Telegram and SMS players meet them."""

import pytest

from tests.support.devices import link
from tests.support.memory_table import ANNA, BEN, WEBB, MemoryTable, help_on
from tests.support.rig import card_in, code_on


def seated(rig, code):
    return [seat.name for seat in rig.table(code).seats]


@pytest.mark.parametrize("how", ["reply", "mention", "name"])
def test_only_the_one_who_is_challenged_can_accept(rig, how):
    group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
    if how == "reply":
        anna.say("/duel", reply_to=ben.say("I never lose", group))
    elif how == "mention":
        anna.say("/duel Ben", group, mention=ben)
    else:
        ben.say("/mia", group)
        anna.say("/duel ben", group)
    card = card_in(group)
    assert "Anna challenges Ben" in card.text and card.mentions == [ben.id]
    assert "between two others" in cleo.tap(card, "Accept").answer.text
    ben.tap(card, "Accept")
    assert rig.table(code_on(card)).game and seated(rig, code_on(card)) == ["Anna", "Ben"]


@pytest.mark.parametrize(("typed", "status"), [("/join", "playing"), ("/leave", "finished")])
def test_the_one_who_is_challenged_may_type_the_answer_without_the_code(rig, typed, status):
    group, anna, ben = rig.friends("Anna", "Ben")
    anna.say("/duel", reply_to=ben.say("I never lose", group))
    code = code_on(card_in(group))
    ben.say(typed, group)
    assert rig.table(code).status == status and "There is no table" not in rig.transcript()


def test_a_duel_in_a_topic_challenges_nobody_by_accident(rig):
    group, anna, ben = rig.friends("Anna", "Ben", forum=True)
    anna.say("/duel", group, topic=7)
    assert "Anna wants a duel" in card_in(group).text and card_in(group).topic == 7
    ben.tap(card_in(group), "Accept")
    assert rig.table().game


def test_a_duel_leaves_the_groups_table_free_and_replies_find_each(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    anna.say("/duel", reply_to=ben.say("hello", group))
    duel = card_in(group)
    rig.chance.opener = 0
    ben.tap(duel, "Accept")
    shared = rig.deal(group, [anna, ben])
    assert shared != code_on(duel) and "in Friends" in anna.chat.last.text

    anna.say("54", reply_to=duel)
    anna.say("/say 43", group)
    assert {table["code"]: table["claim"] for table in rig.tables()} == {code_on(duel): "54", shared: "43"}


@pytest.mark.parametrize("how", ["link", "code"])
def test_a_duel_in_private_begins_when_its_invitation_is_taken(rig, how):
    anna, late = rig.telegram.user("Anna"), rig.telegram.user("Cleo")
    anna.say("/duel liars")
    card, code = card_in(anna.chat), code_on(card_in(anna.chat))
    assert f"?start={code}" in card.text and "Call it off" in card.labels and "Begin" not in card.labels
    if how == "link":
        rig.telegram.user("Ben").start(code)
    else:
        rig.twilio.phone("+12025550123").text(f"join {code} Ben")
    late.start(code)
    assert rig.table(code).game and seated(rig, code) == ["Anna", "Ben"]
    assert "between two others" in late.chat.last.text


def test_a_friend_who_plays_by_text_is_told_of_the_challenge(rig):
    group, anna, _ = rig.friends("Anna", "Ben")
    anna.say("/mia", group)
    dave = rig.twilio.phone("+12025550123")
    dave.text(f"JOIN {rig.table().code} Dave")
    dave.text("QUIET OFF")
    anna.say("/duel Dave", group)
    code = code_on(card_in(group))
    assert f"Anna challenges you to a duel of Mia. JOIN {code} accepts." in dave.last.body
    dave.text(f"JOIN {code}")
    assert rig.table(code).game and seated(rig, code) == ["Anna", "Dave"]


def test_help_lists_duels():
    assert "/duel: " in help_on("friends")


@pytest.mark.parametrize("answer", ["/leave {code}", "/forget"])
def test_a_duel_is_off_once_its_rival_declines_or_is_forgotten(answer):
    game = MemoryTable(None)
    game.say(ANNA, "/duel", "/duel Cleo", group=game.group, points_at=(BEN, "Ben"))
    [duel] = game.app.tables()
    assert "still waiting" in game.last(ANNA)
    game.say(BEN, answer.format(code=duel.code))
    assert game.card_text == "⚔️ The duel is off."
    assert ("Ben" in repr(game.app.tables())) == (answer != "/forget")


def test_a_rival_who_has_linked_a_device_since_can_accept_on_it():
    game = MemoryTable(None)
    game.say(ANNA, "/duel", group=game.group, points_at=(BEN, "Ben"))
    [duel] = game.app.tables()
    link(game.app, WEBB, BEN)
    game.say(WEBB, f"/join {duel.code}")
    assert game.app.table(duel.code).status == "playing"
