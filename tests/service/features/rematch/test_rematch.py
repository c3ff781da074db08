"""Rematches, and the seats that latecomers get in the next game."""

import re
from unittest.mock import patch

import pytest

from service.app.inputs import ReachChange
from service.chat.messages import Board, Card, TakeBack
from service.chat.text import plain
from service.table.options import DAY, HOUR
from tests.support.endings import answer, finished, play_out
from tests.support.memory_app import GROUP
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, WEBB, MemoryTable, labels
from tests.support.played_games import play
from tests.support.rig import at, card_in, code_on


def rematch(game, player, options="", all_in=True):
    old = game.code
    game.say(player, f"/rematch {options}")
    game.code = game.app.table(old).rematch
    for seat in game.table.asked if all_in else ():
        game.say(seat.player, "/rematch")
    return old


def is_edit(message):
    return isinstance(message, TakeBack) or (isinstance(message, Card) and message.is_last)


def rings(game, address):
    return [plain(each.text) for each in game.to(address) if not (each.silent or is_edit(each))]


def test_a_rematch_takes_changed_options_and_latecomers():
    game = MemoryTable("mia lives=1 turn=2h", (ANNA, BEN)).begin()
    game.say(DAVE, f"join {game.code} Dave")
    play(game)
    assert "lives" in answer(game, BEN, "/rematch lives=0") and not game.table.rematch
    rematch(game, BEN, "lives=2")
    assert game.table.players() == [BEN, ANNA, DAVE] and game.table.status == "playing"
    assert (game.table.lives, game.table.options.turn) == ((2, 2, 2), 7200)


def test_only_a_player_can_call_a_rematch_and_only_once():
    game = finished()
    game.say(CLEO, "/rematch", group=game.group)
    assert not game.table.rematch
    old = rematch(game, ANNA)
    assert game.code in answer(game, BEN, f"{old} rematch") and len(game.app.tables()) == 2


@pytest.mark.parametrize("wait", [10, DAY])
def test_a_lobby_that_closed_without_a_game_does_not_use_up_the_rematch(wait):
    game = finished()
    old = game.code
    game.players = (ANNA,)
    game.open("mia").say(ANNA, "/leave")
    game.say(BEN, f"{old} rematch", after=wait)
    assert game.app.table(game.app.table(old).rematch).is_asked(ANNA)


def test_rematches_with_no_group_are_one_circle_and_the_first_invitation_still_works():
    game = finished(group=None)
    first = rematch(game, ANNA)
    rematch(play(game), BEN, "options")
    game.say(DAVE, f"join {first} Dave")
    assert game.table.players() == [BEN, ANNA, DAVE]
    play(game.begin(()))
    assert re.findall(r"Anna: rating \d+, won \d of (\d)", answer(game, ANNA, "/stats #all")) == ["3"]


@pytest.mark.parametrize(
    ("opener", "options", "is_asked"), [(ANNA, "", True), (ANNA, "solo", False), (BEN, "", True)]
)
def test_with_no_group_a_latecomer_is_invited_to_a_players_next_table(opener, options, is_asked):
    game = MemoryTable("mia lives=1 quiet=off", (ANNA, BEN), group=None).begin()
    game.say(CLEO, f"/join {game.code}")
    game.say(ANNA, "43")
    game.say(BEN, "/liar")
    game.say(opener, f"/liars {options}")
    [new] = (table for table in game.app.tables() if not table.ending)
    assert (new.is_asked(CLEO), new.seat_of(CLEO)) == (is_asked, None)
    if is_asked:
        assert "has opened the next table" in "".join(game.texts(CLEO))
        game.say(CLEO, f"/join {new.code}")
        assert [table.seat_of(CLEO) for table in game.app.tables() if not table.ending] == [1]


def test_a_tap_each_deals_a_rematch_with_the_latecomer(rig):
    group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
    code = rig.deal(group, [anna, ben], "/mia lives=1 lille")
    cleo.say("/join", group)
    assert "seat in the rematch" in cleo.chat.last.text and "In the rematch: Cleo" in card_in(group).text
    anna.say("/say 43", group)
    ben.say("/liar", group)
    recap = group.last
    anna.tap(recap, "Rematch")
    assert "Anna wants a rematch. Waiting for Ben and Cleo." in card_in(group).text
    ben.tap(recap, "Rematch")
    assert not any("wants a rematch" in each.text for each in ben.chat.bot_messages)
    cleo.tap(cleo.chat.last, "I'm in")
    table = rig.table(code_on(card_in(group)))
    assert [seat.name for seat in table.seats] == ["Anna", "Ben", "Cleo"]
    assert (table.status, table.options) == ("playing", rig.table(code).options)
    assert table.code in anna.tap(recap, "Rematch").answer.text


def test_a_rematch_leaves_out_those_who_have_gone_since(rig):
    group, *users = rig.friends("Anna", "Ben", "Cleo", "Dora")
    rig.deal(group, users, "/mia lives=1")
    users[0].say("/say 43", group)
    users[1].say("/liar", group)
    users[2].leave(group)
    users[3].say("leave")
    users[0].say("/rematch", group)
    assert [seat.name for seat in rig.table().staying()] == ["Anna", "Ben"]


def test_a_latecomer_is_seated_even_if_the_next_game_is_no_rematch():
    game = MemoryTable("mia lives=1", (ANNA, BEN)).begin()
    for player, command in ((CLEO, "/join"), (ANNA, "/say 43"), (BEN, "/liar"), (ANNA, "/liars")):
        game.say(player, command, group=game.group)
    assert "Seated: Anna, Cleo." in game.card_text
    assert game.card.table in answer(game, BEN, f"/join {game.code}") and game.card.table != game.code


@pytest.mark.parametrize("group", [GROUP, None])
@pytest.mark.parametrize("friend", [BEN, DAVE, WEBB])
@pytest.mark.parametrize("yes", ["/rematch", "/join", "yes", "ja", "/join {code}"])
def test_a_rematch_rings_once_and_deals_when_everyone_is_in(group, friend, yes):
    game = play(MemoryTable("mia lives=1", (ANNA, friend), group=group).begin())
    game.forget_messages()
    rematch(game, ANNA, all_in=False)
    game.wait(3 * HOUR)
    [invitation] = (each for each in game.to(friend) if not (each.silent or isinstance(each, Board)))
    assert plain(invitation.text).startswith("Anna wants a rematch of Mia.")
    assert game.table.status == "lobby" and not rings(game, GROUP)
    game.say(friend, yes.format(code=game.code))
    assert game.table.status == "playing" and game.table.players() == [ANNA, friend]


def test_the_asker_alone_may_begin_with_those_who_are_in():
    game = finished(players=(ANNA, BEN, CLEO))
    rematch(game, ANNA, all_in=False)
    assert "two players" in answer(game, ANNA, "/begin")
    game.tap(BEN, game.card, "I'm in")
    assert "Only whoever asked" in game.tap(BEN, game.card, "Begin without the others")
    game.tap(ANNA, game.card, "Begin without the others")
    assert game.table.status == "playing" and game.table.players() == [ANNA, BEN]
    assert isinstance(game.to(CLEO)[-1], TakeBack) and not game.app.player(CLEO).tables
    assert not any("removed" in text for text in game.texts(CLEO))


@pytest.mark.parametrize("no", ["no", "/leave"])
def test_a_no_is_an_answer_but_deals_nobody_in_alone(no):
    game = finished(players=(ANNA, BEN, CLEO))
    rematch(game, ANNA, all_in=False)
    game.say(BEN, "yes")
    game.say(CLEO, no)
    assert game.table.status == "playing" and game.table.players() == [ANNA, BEN]

    game = MemoryTable("mia lives=1", (DAVE, BEN), group=None)
    game.say(DAVE, "/addbot")
    rematch(play(game.begin()), DAVE, all_in=False)
    assert game.last(DAVE) == "I have asked Ben."
    game.say(BEN, no)
    assert game.table.status == "lobby" and "Ben sits this one out" in game.last(DAVE)


def test_other_options_are_no_yes_and_a_lobby_for_options_waits_for_begin():
    game = finished()
    rematch(game, ANNA, "options", all_in=False)
    assert "Anna is setting up" in answer(game, BEN, "/rematch lives=3") and game.table.is_asked(BEN)
    game.say(BEN, "/rematch", group=GROUP)
    assert game.table.status == "lobby" and not game.table.asked


@pytest.mark.parametrize("group", [GROUP, None])
def test_other_options_shows_them_and_asks_nobody_until_they_are_chosen(group):
    game = finished(players=(ANNA, BEN, DAVE), group=group)
    game.forget_messages()
    rematch(game, ANNA, "options", all_in=False)
    game.tap(ANNA, game.prompt(group or ANNA), "A cup each")
    assert not game.to(BEN) and not game.to(DAVE)
    game.tap(ANNA, game.prompt(group or ANNA), "Ask the others")
    assert "a cup each" in game.last(DAVE) and len(rings(game, BEN)) == 1
    game.say(BEN, "/rematch")
    game.say(DAVE, "yes")
    assert game.table.has_several_cups


def test_an_old_results_button_leads_on_past_games_that_are_over():
    game = finished()
    first_result = game.prompt(GROUP)
    for _ in range(2):
        rematch(game, ANNA)
        play(game)
    game.tap(BEN, first_result, "Rematch")
    assert game.app.table(game.table.rematch).is_asked(ANNA)


def test_against_computer_players_a_rematch_deals_at_once():
    game = MemoryTable("mia lives=1 solo", (ANNA,), group=None)
    rematch(play(game), ANNA)
    assert game.table.game and len(game.table.seats) == 3


def test_rematches_at_night_neither_wake_a_sleeper_nor_cost_them_rating(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    ben.say("/timezone Berlin")
    play_out(rig, group, anna, ben)
    rig.wait(at("2027-01-13 02:00") - rig.clock.now)
    before = len(ben.chat.bot_messages), len(group.bot_messages)
    for _ in range(3):
        for command in ("/abandon", "/rematch live", "/begin"):
            anna.say(command, group)
        rig.wait(HOUR / 4)
    assert len(ben.chat.bot_messages) == before[0]
    assert all(each.silent for each in group.bot_messages[before[1] :])
    rig.wait(6 * HOUR)
    [invitation] = ben.chat.bot_messages[before[0] :]
    assert "Anna wants a rematch" in invitation.text and "30 seconds" in invitation.text
    ben.say("/stats #all")
    assert "Your record: rating 956, won 0 of 1" in ben.chat.last.text


def test_asking_again_and_again_rings_once():
    game = finished(players=(ANNA, BEN, DAVE))
    game.forget_messages()
    game.say(ANNA, *["/rematch", "/abandon"] * 3, "/rematch")
    assert len(rings(game, BEN)) == len(rings(game, DAVE)) == 1
    assert labels(game.to(BEN)[-1]) == ["I'm in", "Not now"]


def test_an_invitation_that_waited_for_the_morning_is_dropped_once_the_game_has_begun(rig):
    group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
    cleo.say("/timezone Berlin")
    rig.deal(group, [anna, ben, cleo], "/mia lives=1")
    anna.say("/say 43", group)
    ben.say("/liar", group)
    rig.wait(at("2027-01-13 02:00") - rig.clock.now)
    before = len(cleo.chat.bot_messages)
    for user, command in ((anna, "/rematch"), (ben, "/join"), (anna, "/begin")):
        user.say(command, group)
    rig.wait(7 * HOUR)
    assert len(cleo.chat.bot_messages) == before


def test_someone_with_no_private_chat_is_asked_in_the_group():
    game = finished()
    game.app.take(ReachChange(address=BEN, state="closed"))
    game.app.player(BEN).groups = [GROUP]
    game.forget_messages()
    rematch(game, ANNA, all_in=False)
    assert rings(game, GROUP) == ["Ben: Anna wants a rematch of Mia."]


def test_a_rematch_closes_when_its_asker_leaves_and_a_duels_when_it_is_declined():
    game = finished()
    rematch(game, ANNA, all_in=False)
    game.say(ANNA, "/leave")
    assert game.table.ending and not game.app.player(BEN).tables

    game.say(ANNA, "/duel Ben lives=1", group=GROUP)
    [game.code] = game.app.player(ANNA).tables
    game.say(BEN, f"/join {game.code}")
    rematch(play(game), ANNA, all_in=False)
    game.say(CLEO, f"/join {game.code}")
    assert game.table.status == "lobby"
    game.say(BEN, "no")
    assert game.table.ending


def test_an_old_invitation_does_not_lead_to_strangers_who_have_got_the_rematchs_code():
    game = finished()
    old = rematch(game, ANNA, all_in=False)
    game.say(ANNA, f"/leave {game.code}")
    game.app.wait(2 * HOUR)
    assert game.app.table(game.code) is None
    with patch("service.app.opening.candidate_codes", return_value=[game.code]):
        game.app.say(DAVE, "/mia", name="Dave")
    assert "That table is gone" in answer(game, CLEO, f"/join {old}")
    assert game.table.players() == [DAVE] and not game.app.player(CLEO).tables
    refused = answer(game, CLEO, f"/pause {old}")
    assert "is over" in refused and game.code not in refused
