"""Things that players must be told in so many words: stakes, votes, places, and what to do now."""

import re

import pytest

from service.chat.messages import Card
from service.chat.text import plain
from service.features.standings.records import Standing
from service.table.options import DAY, HOUR, MINUTE
from tests.support.memory_app import GROUP
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, DORA, MemoryTable, labels


@pytest.mark.parametrize("way", ["tap", "typed"])
def test_after_a_roll_with_no_private_chat_the_card_says_what_to_do_now(way):
    game = MemoryTable(on_card=[BEN]).begin()
    game.say(ANNA, "43")
    if way == "tap":
        pop_up = game.tap(BEN, game.card, "Roll")
        assert "Claim 43 or higher" in pop_up and "31" in pop_up and "Roll, or call" not in pop_up
    else:
        game.say(BEN, "/roll", group=GROUP)
    assert "Claim 43 or higher" in game.card_text and "Roll, or call" not in game.card_text


@pytest.mark.parametrize(("turn", "is_said"), [("9m", True), ("10m", False)])
def test_the_lobby_says_when_short_turns_switch_quiet_hours_off(turn, is_said):
    game = MemoryTable(f"mia turn={turn}", (ANNA, DAVE))
    assert ("no quiet hours" in game.card_text) == ("no quiet hours" in game.last(DAVE)) == is_said


def test_a_friend_who_never_moves_wins_none_of_six_games_and_is_not_rated():
    game = MemoryTable("mia lives=2 turn=5m")
    for round_ in range(6):
        (game.open("mia") if round_ else game).begin(())
        while not (table := game.table).ending:
            if table.turn.seat == 2:
                game.wait(MINUTE)
            else:
                moves = {0: ["43"], 1: ["/roll", "/blind"]}.get(len(table.game.claims), ["/liar"])
                game.say(game.players[table.turn.seat], *moves)
        assert 2 not in table.winners
    game.say(ANNA, "/stats #all", group=GROUP)
    assert re.findall(r"(\w+): rating \d+, won \d of 6", game.last(GROUP)) == ["Ben", "Anna"]
    assert "Cleo" not in game.last(GROUP)


def test_the_recap_says_why_a_seat_with_lives_left_is_last():
    game = MemoryTable("mia lives=1", (ANNA, BEN, DAVE)).begin()
    game.say(BEN, "/away")
    game.say(ANNA, "21")
    game.wait(5)
    assert "Dave ♥1 · Anna ♥0 · Ben ♥1" in game.last(GROUP)
    for text in (game.last(GROUP), game.last(DAVE)):
        assert "Dave wins" in text and "We missed Ben" in text


def test_a_game_with_no_other_person_keeps_a_record_of_its_own():
    game = MemoryTable("mia lives=1", (ANNA,))
    game.say(ANNA, "/addbot", group=GROUP)
    game.begin().say(ANNA, "21")
    game.wait(5)
    game.say(ANNA, "/stats")
    assert re.fullmatch("Against the computer alone: .*won . of 1.*", game.last(ANNA))
    assert not any(isinstance(record, Standing) for record in game.app.stored.values())


@pytest.mark.parametrize("told", [GROUP, DAVE])
def test_a_win_by_removal_is_said_not_to_count(told):
    game = MemoryTable("mia", (ANNA, DAVE)).begin()
    game.say(ANNA, "43")
    game.say(DAVE, "ROLL", "54")
    game.say(DORA, "/kick Anna", group=GROUP, is_admin=True)
    assert "Dave wins" in game.last(told) and "does not count" in game.last(told)
    assert not game.app.player(DAVE).has_played


@pytest.fixture
def vote():
    """Anna wants Cleo out, and Ben is on turn."""
    game = MemoryTable("mia", (ANNA, BEN, CLEO, DORA)).begin()
    game.say(ANNA, "43")
    game.say(ANNA, "/kick Cleo", group=GROUP)
    return game


def test_a_vote_names_its_voters_and_can_be_refused(vote):
    assert "Remove Cleo? 1 of 3 votes. For: Anna." in vote.card_text
    vote.tap(BEN, vote.card, "Yes, remove Cleo")
    assert "For: Anna, Ben." in vote.card_text
    assert "is off" in vote.tap(DORA, vote.card, "No, keep Cleo")
    assert (
        "Remove" not in vote.card_text and "No, keep Cleo" not in labels(vote.card) and all(vote.table.lives)
    )


def test_a_vote_can_be_withdrawn_and_an_old_yes_does_not_open_it_again(vote):
    card = vote.card
    assert "not voted" in vote.tap(BEN, card, "Withdraw my vote")
    vote.tap(ANNA, card, "Withdraw my vote")
    assert "no such vote" in vote.tap(BEN, card, "Yes, remove Cleo")
    assert vote.table.votes == [] and "Remove" not in vote.card_text


def test_those_against_are_named_too():
    game = MemoryTable().begin()
    game.say(ANNA, "/abandon")
    game.say(BEN, "/vote no")
    assert "For: Anna. Against: Ben." in game.card_text
    game.say(BEN, "/vote yes")
    assert game.table.ending == "abandoned"


def test_a_vote_moves_no_button_of_the_game(vote):
    before = [card for card in vote.to(GROUP) if isinstance(card, Card)][-2]
    assert "Liar!" in labels(before) and vote.card.buttons[: len(before.buttons)] == before.buttons
    vote.say(BEN, "/status")
    assert labels(vote.prompt(BEN))[:2] == ["Roll", "Liar!"] and "No, keep Cleo" in labels(vote.prompt(BEN))


def test_a_vote_is_not_offered_to_its_target(vote):
    assert "about you" in vote.tap(CLEO, vote.card, "Yes, remove Cleo")
    vote.say(BEN, "/roll", "54")
    assert labels(vote.prompt(CLEO)) == ["Roll", "Liar!", "Odds", "More…", "Open the table"]


@pytest.mark.parametrize("target", [CLEO, DAVE])
def test_a_vote_is_not_offered_to_its_target_in_words(target):
    game = MemoryTable("mia", (ANNA, target, BEN, DORA), None).begin()
    game.say(ANNA, "/kick #2", "43")
    assert "agrees" in " ".join(game.texts(BEN))
    assert "agrees" not in " ".join(game.texts(target))


@pytest.mark.parametrize(("player", "on_card"), [(BEN, []), (BEN, [BEN]), (DAVE, [])])
def test_facing_66_in_german_the_stakes_come_first_and_the_forced_claim_is_told(player, on_card):
    game = MemoryTable("mia german", (ANNA, player, CLEO), on_card=on_card).begin()
    game.say(ANNA, "66")
    assert re.search("claim Mia.*2 lives at stake", game.card_text if on_card else game.last(player))
    if on_card:
        told = game.tap(player, game.card, "Roll")
    else:
        game.say(player, "/roll")
        told = game.last(player)
    assert game.table.game.claims[-1].rank == 21 and "can only claim Mia" in told


@pytest.mark.parametrize("cups", ["1", "each"])
@pytest.mark.parametrize("player", [CLEO, DAVE])
def test_a_roll_that_is_forced_by_a_mia_in_the_open_is_told(player, cups):
    game = MemoryTable(f"mia cups={cups}", (ANNA, BEN, player)).begin()
    game.say(ANNA, "21")
    if cups == "each":
        game.say(BEN, "31")
    game.app.chance.dice = [2, 1, 5, 4]
    game.say(BEN, "/roll")
    assert game.table.lives == (6, 6, 5)
    assert sum("can only roll for it" in text for text in game.texts(player)) == 1


def test_a_call_that_is_forced_by_the_highest_bid_is_told():
    game = MemoryTable("liars dice=1", (ANNA, DAVE)).begin([6, 6])
    game.say(ANNA, "/bid 2 6")
    assert game.table.lives == (2, 1) and "Dave can only call" in game.last(DAVE)


@pytest.mark.parametrize("is_begun", [False, True])
def test_twenty_taps_on_an_old_play_button_repost_the_card_once_at_most(is_begun):
    game = MemoryTable()
    if is_begun:
        game.begin()
    game.say(DORA, "/start", group=GROUP)
    greeting = game.to(GROUP)[-1]
    game.forget_messages()
    answers = {game.tap(DORA, greeting, "Play Mia") for _ in range(20)}
    assert len(game.to(GROUP)) <= 1 and all(game.code in each or "is on here" in each for each in answers)


def test_a_refused_join_to_an_abandoned_lobby_leaves_the_groups_options():
    game = MemoryTable("mia lives=2", (ANNA,))
    abandoned = game.code
    game.say(ANNA, "/leave", group=GROUP)
    game.open("mia lives=5")
    game.say(BEN, f"/join {abandoned}")
    assert "is over" in game.last(BEN) and game.app.group(GROUP).options["mia"].rules.lives == 5


@pytest.mark.parametrize("ending", ["/abandon", "/leave"])
def test_abandoned_lobbies_are_soon_gone(ending):
    game = MemoryTable("mia", (ANNA,), None)
    game.say(ANNA, ending, *["/mia", ending] * 20)
    assert len(game.app.tables()) == 21
    game.wait(DAY - HOUR)
    assert game.app.tables() == [] and game.app.player(ANNA).past_tables == []


@pytest.mark.parametrize("is_over", [False, True])
def test_a_forgotten_name_is_gone_from_a_seat_that_was_left(is_over):
    game = MemoryTable("mia lives=1").begin()
    game.say(CLEO, "/leave")
    if is_over:
        game.say(ANNA, "43")
        game.say(BEN, "liar")
    game.say(CLEO, "/forget all")
    game.forget_messages()
    game.say(ANNA, "/status", "/stats", group=GROUP)
    kept = str([game.app.stored, game.app.read_states, [plain(each.text) for _, each in game.sent]])
    assert "Anna" in kept and "Cleo" not in kept and f"'{CLEO}'" not in kept
