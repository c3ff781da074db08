"""What players are told at a table of several cups, from the lobby to the reveals."""

import re

import pytest

from engine.cups import COLOURS
from service.chat.narrator.audience import VISIT_WAIT
from service.chat.text import Span, plain
from service.table.options import HOUR, MINUTE
from service.web.listing import public_facts
from tests.support.memory_app import GROUP
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, DORA, EMIL, WEBB, MemoryTable, labels

A_COLOUR = re.compile(rf"\b({'|'.join(COLOURS)})\b|[🔴🔵🟢🟡🟣🟠]", re.IGNORECASE)
SIGNS = dict(zip("🔴🔵🟢🟡🟣🟠", COLOURS, strict=True))
SLOW = "mia turn=24h"


def three_cups_for(player, options="", **more):
    """Green, blue and red come to the third seat, in that order. Ben's 43 and 54 are lies."""
    game = MemoryTable(f"mia cups=each quiet=off {options}", (ANNA, BEN, player), **more)
    game.forget_messages()
    game.begin()
    game.say(BEN, "/say 43")
    game.say(ANNA, "/say 32")
    game.say(BEN, "/roll", "/say 54")
    return game


def begin_buttons(game):
    return [label for label in labels(game.card) if label.startswith("Begin")]


def test_three_people_and_a_long_game_get_two_begin_buttons_with_estimates():
    each, one = begin_buttons(MemoryTable(SLOW))
    assert re.fullmatch(r"Begin with a cup each \(about \d+ \w+\)", each)
    assert re.fullmatch(r"Begin with one cup \(about \d+ \w+\)", one)


@pytest.mark.parametrize(
    "options", ["mia turn=5m", "mia ends=6h", f"{SLOW} norepeat", "liars classic turn=24h"]
)
def test_a_short_game_or_one_for_one_cup_has_one_begin_button(options):
    assert begin_buttons(MemoryTable(options)) == ["Begin"]


def test_computer_players_do_not_count_towards_the_choice():
    game = MemoryTable(SLOW, (ANNA, BEN))
    game.say(ANNA, "/addbot", "/addbot", group=GROUP)
    assert begin_buttons(game) == ["Begin"]


def test_a_typed_begin_plays_the_options_as_set_and_the_group_remembers_a_choice():
    game = MemoryTable(SLOW).begin()
    assert not game.table.has_several_cups
    for choice, count in ((0, 3), (1, 1)):
        for player in (ANNA, BEN):
            game.say(player, "/abandon", group=GROUP)
        game.tap(BEN, game.open("mia").card, begin_buttons(game)[choice])
        assert len(game.table.cups.games) == count
        for player in (ANNA, BEN):
            game.say(player, "/abandon", group=GROUP)
        assert len(game.open("mia").begin().table.cups.games) == count


def test_remembered_cups_do_not_stand_in_the_way_of_a_rule_for_one_cup():
    game = MemoryTable("mia cups=each")
    game.say(ANNA, "/abandon", group=GROUP)
    assert game.open("mia norepeat").table.options.cups == 1


@pytest.mark.parametrize("value", ["0", "7", "-1", "2.5", "many", "", "9" * 50])
def test_a_bad_number_of_cups_gets_the_reason(value):
    game = MemoryTable("mia cups=2")
    for command in ("/set", "/begin", "/mia"):
        [answer] = game.say(ANNA, f"{command} cups={value}")
        assert "each" in plain(answer.text), command
    assert [(table.status, table.options.cups) for table in game.app.tables()] == [("lobby", 2)]


@pytest.mark.parametrize(("name", "rule"), [("mia", "norepeat"), ("liars", "classic")])
def test_a_rule_for_one_cup_is_refused_with_several_whichever_comes_first(name, rule):
    for options, commands in (
        (rule, ["/set cups=2", "/begin cups=each", f"/{name} cups=each {rule}", f"/{name} {rule} cups=3"]),
        ("cups=each", [f"/set {rule}"]),
    ):
        game = MemoryTable(f"{name} {options}")
        before = game.table.options
        for command in commands:
            [answer] = game.say(ANNA, command)
            assert re.search(rf"can't be combined with {rule}: \w+", plain(answer.text)), command
        assert [(table.status, table.options) for table in game.app.tables()] == [("lobby", before)]


@pytest.mark.parametrize("player", [CLEO, DAVE])
def test_three_waiting_cups_bring_one_message(player):
    [prompt] = three_cups_for(player).to(player)
    assert re.findall(r"[A-Z]\w+ cup\b", plain(prompt.text)) == ["Green cup"]


def test_a_typed_visit_gets_a_new_silent_prompt_for_each_cup_which_says_how_many_follow():
    game = three_cups_for(CLEO)
    game.forget_messages()
    game.say(CLEO, "31", "liar")
    blue, red = game.to(CLEO)
    assert blue.silent and red.silent and not (blue.replaces_prompt or red.replaces_prompt)
    assert "🔵 Ben says 43" in plain(blue.text) and "Blue cup, 1 more waits" in plain(blue.text)
    assert "🔴 Ben says 54" in plain(red.text) and "\nRed cup · " in plain(red.text)


def test_by_sms_the_answer_to_a_move_is_the_next_cups_prompt():
    game = three_cups_for(DAVE)
    game.forget_messages()
    game.say(DAVE, "31", "LIAR")
    blue, red = game.texts(DAVE)
    assert "Blue cup: Ben says 43. Reply ROLL or LIAR." in blue and "1 more cup" in blue
    assert "Ben loses a life" in red and "Red cup: Ben says 54. Reply ROLL or LIAR." in red


def test_a_player_on_the_card_is_mentioned_once_and_led_from_cup_to_cup():
    game = three_cups_for(CLEO, on_card=[CLEO])
    assert "Blue cup: Ben says 43" in game.tap(CLEO, game.card, "31")
    assert "Your dice: 31" in game.tap(CLEO, game.card, "Roll")
    assert "Red cup: Ben says 54" in game.tap(CLEO, game.card, "44")
    assert re.search("👉 Cleo ♥6 · Red cup.*\n🔴 Ben says 54", game.card_text)
    pings = [card for card in game.to(GROUP) if card.fresh and Span("Cleo", "mention", CLEO) in card.text]
    assert len(pings) == 1 and game.to(CLEO) == []


def test_two_players_on_the_card_each_move_in_their_own_cup():
    game = MemoryTable("mia cups=each", on_card=[BEN, CLEO]).begin()
    card = game.card
    game.tap(CLEO, card, "41")
    game.tap(BEN, card, "65")
    assert [[claim.rank for claim in cup.claims] for cup in game.table.cups.games] == [[], [65], [41]]


@pytest.mark.parametrize("on_card", [[], [CLEO]], ids=["private", "card"])
@pytest.mark.parametrize("after", [0.2, MINUTE])
def test_a_second_tap_on_liar_does_not_hit_the_next_cup(on_card, after):
    game = three_cups_for(CLEO, on_card=on_card)
    game.tap(CLEO, game.card if on_card else game.prompt(CLEO), "31")
    shown = game.card if on_card else game.prompt(CLEO)
    game.tap(CLEO, shown, "Liar!")
    cups = game.table.cups
    assert "nothing happened" in game.tap(CLEO, shown, "Liar!", after=after)
    assert game.table.cups == cups and cups.lives == (6, 5, 6)


@pytest.mark.parametrize(("player", "group"), [(CLEO, None), (CLEO, GROUP), (DAVE, None)])
def test_a_typed_call_that_comes_twice_is_refused_with_the_reason(player, group):
    game = three_cups_for(player)
    game.say(player, "/say 31", "/liar", group=group)
    game.say(player, "/liar", after=1, group=group)
    assert game.table.lives == (6, 5, 6) and "same call twice" in game.last(player)


def test_a_move_that_was_typed_before_its_cup_was_shown_is_refused():
    game = three_cups_for(CLEO)
    game.say(CLEO, "31")
    game.say(CLEO, "/roll", sent=game.app.now - 5)
    assert "does not count" in game.last(CLEO) and not game.table.cups.games[1].rolled


def test_dice_are_those_of_the_cup_that_was_shown_last():
    game = MemoryTable("liars cups=each dice=1").begin([1, 1, 1, 2, 2, 2, 3, 3, 3])
    game.say(BEN, "/bid 1 2")
    game.say(CLEO, "/dice")
    assert re.search("Green cup.*Your dice: .?3", game.last(CLEO))
    game.say(CLEO, "/bid 1 2", "/dice")
    assert re.search("Blue cup.*Your dice: .?2", game.last(CLEO))


def play_on(game, hours):
    for _ in range(hours):
        for turn in list(game.table.turns):
            if not game.table.ending and turn.seat < 3 and turn in game.table.turns:
                claims = game.table.cups.games[turn.cup].claims
                opening = "/say 43" if game.table.options.rules.name == "mia" else "/bid 9 5"
                game.say(game.players[turn.seat], "/status", "/dice", "/liar" if claims else opening)
        game.wait(HOUR)
    return [plain(message.text) + str(labels(message)) for _, message in game.sent]


@pytest.mark.parametrize("name", ["mia lives=2", "liars"])
def test_a_table_with_one_cup_never_mentions_colours(name):
    texts = play_on(MemoryTable(name, (ANNA, DAVE, WEBB, BEN)).begin(()), 10)
    assert len(texts) > 30 and not [text for text in texts if A_COLOUR.search(text)]


@pytest.mark.parametrize("name", ["mia lives=3", "liars"])
def test_whoever_must_answer_a_cup_reads_its_colour_as_a_word_too(name):
    game, signs = MemoryTable(f"{name} cups=6", (ANNA, BEN)).begin(()), set()
    play_on(game, 2)
    for prompt in (plain(each.text) for _, each in game.sent if getattr(each, "is_prompt", False)):
        sign = re.findall(f"[{''.join(SIGNS)}]", prompt)[-1]
        assert prompt.splitlines()[-1].lower().startswith(f"{SIGNS[sign]} cup")
        signs.add(sign)
    assert len(signs) > 3


def test_the_card_lists_each_cup_beside_the_player_it_waits_for():
    _, waiting, others = three_cups_for(CLEO).card_text.splitlines()
    assert (
        waiting.startswith("👉 Cleo ♥6 · 🟢 opens  🔵 Ben's 43  🔴 54 · by ") and others == "Anna ♥6 · Ben ♥6"
    )


@pytest.mark.parametrize(("player", "group"), [(CLEO, None), (CLEO, GROUP), (DAVE, None)])
def test_the_reveals_of_one_visit_share_one_post(player, group):
    game = three_cups_for(player)
    game.say(player, "/say 31", "/liar", "/liar", group=group)
    game.wait(10 * MINUTE)
    [post] = game.posts()
    assert re.findall(r"doubts Ben's (\d+)", post) == ["43", "54"]


@pytest.mark.parametrize("interruption", [[], ["/pause"], ["/away"], ["/leave"], ["/abandon"]], ids=str)
def test_a_reveal_is_posted_even_if_the_visit_breaks_off(interruption):
    game = three_cups_for(CLEO)
    game.say(CLEO, "/say 31", "/liar", *interruption)
    game.wait(3 * MINUTE)
    assert sum("Cleo doubts Ben's 43" in post for post in game.posts()) == 1


@pytest.mark.parametrize("loser", [BEN, DAVE])
def test_with_no_group_the_loser_of_a_round_hears_of_it(loser):
    game = MemoryTable("mia cups=each", (ANNA, loser, CLEO), group=None).begin()
    game.say(ANNA, "32")
    game.say(loser, "43")
    game.say(CLEO, "31", "liar")
    game.say(loser, "liar")
    assert sum("Cleo doubts" in text and "'s 43" in text for text in game.texts(loser)) == 1


def test_a_player_whose_cup_was_voided_is_told_why_and_gets_a_new_prompt():
    game = MemoryTable("liars cups=each", (ANNA, BEN, DAVE, EMIL)).begin(())
    game.forget_messages()
    game.say(BEN, "/leave")
    assert "Ben has left" in " ".join(game.texts(DAVE)) and "Your dice" in game.last(DAVE)
    assert "Your dice" in game.last(ANNA)


def test_the_hosts_list_has_the_cups_with_the_longest_waiting_first():
    game = MemoryTable("mia cups=each", (ANNA, BEN, CLEO, DORA)).begin()
    first_deadline = public_facts(game.table)["deadline"]
    game.say(BEN, "/say 54")
    game.say(ANNA, "/say 21")
    facts = public_facts(game.table)
    assert facts["cups"] == [
        {"cup": "green", "round": 1, "turn": "Cleo", "claim": None},
        {"cup": "yellow", "round": 1, "turn": "Dora", "claim": None},
        {"cup": "blue", "round": 1, "turn": "Cleo", "claim": "54"},
        {"cup": "red", "round": 1, "turn": "Ben", "claim": "21"},
    ]
    assert (facts["turn"], facts["claim"], facts["deadline"]) == ("Cleo", None, first_deadline)


def test_the_hosts_list_names_the_winners_by_their_places():
    game = three_cups_for(CLEO, "lives=1")
    game.say(CLEO, "31", "liar")
    facts = public_facts(game.table)
    assert (facts["winners"], facts["cups"], facts["turn"]) == (["Cleo"], [], None)
    assert labels(game.card) == []


def test_the_card_waits_for_the_end_of_a_visit_but_not_for_long():
    game = MemoryTable("mia cups=4 quiet=off", (ANNA, BEN)).begin()
    game.wait(10)
    before = plain(game.card.text)
    game.say(ANNA, "43")
    assert game.table.turn_of(0).follows and plain(game.card.text) == before
    game.wait(VISIT_WAIT + 1)
    assert "43" in plain(game.card.text)
