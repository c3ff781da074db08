"""All that stands around a game is short, and leads on by buttons: the lobby, help, menus and refusals."""

import re
import sys

import pytest
from msgspec.structs import replace

from service.chat.buttons import read_button
from service.chat.commands import Show, Unclear
from service.chat.messages import Card, Popup
from service.chat.parser import parse
from service.chat.parser.vocabulary import Word, vocabulary
from service.chat.text import lines, plain
from service.chat.translator import LANGUAGES, Translator
from service.chat.views.game_list import command_menu
from service.features.guide import help as help_pages
from service.features.guide.help import TOPICS
from service.games import GAMES
from tests.support.memory_app import GROUP, MemoryApp
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, DORA, MemoryTable, labels
from tests.support.played_games import play, seeded_lobby

A_COMMAND = re.compile(r"(?<![\w/:])/[a-z]+")
A_SEAL = re.compile(r"[0-9a-f]{64}")
in_each_language = pytest.mark.parametrize("language", LANGUAGES)


def word_count(message):
    return sum(any(map(str.isalnum, word)) for word in plain(message.text).split())


def answer(player, text, language="en", **details):
    app = MemoryApp(1)
    app.say(player, f"/language {language}")
    first, *more = app.say(player, text, **details)  # By SMS it may take several texts.
    return replace(first, text=lines(first.text, *(each.text for each in more)))


@in_each_language
@pytest.mark.parametrize("game_name", GAMES)
def test_a_groups_lobby_has_35_words_at_most_and_no_seal(game_name, language):
    game = MemoryTable(None, (ANNA, BEN, CLEO, DORA, DAVE))
    game.say(ANNA, f"/language {language}")
    game.open(game_name)
    cards = [message for message in game.to(GROUP) if isinstance(message, Card)]
    assert len(cards) >= 5 and max(map(word_count, cards)) <= 35, max(
        map(plain, (c.text for c in cards)), key=len
    )
    assert not any(A_SEAL.search(plain(card.text)) for card in cards)


@in_each_language
@pytest.mark.parametrize("player", [ANNA, DAVE, "term:me"])
def test_help_and_the_greeting_are_short(player, language):
    assert word_count(answer(player, "/help", language)) <= 55  # Of 60, which leaves a line for one more.
    assert word_count(answer(player, "/start", language)) <= 30


def test_the_menu_has_ten_commands_at_most():
    assert len(command_menu()) <= 10 and {*GAMES, "learn", "today", "help"} <= set(command_menu())


@in_each_language
def test_helps_buttons_and_words_lead_to_every_command_that_has_a_line(language):
    first = answer(ANNA, "/help", language)
    tapped = [
        answer(ANNA, read_button(each.data)[1], language, is_button=True)
        for row in first.buttons
        for each in row
    ]
    by_sms = plain(answer(DAVE, "/help", language).text)
    for topic, title in TOPICS.items():
        word = Translator(language).words(title).lower()
        assert word in by_sms and parse(f"{Translator(language).command('help')} {word}").command == Show(
            "help", term=topic
        )
    shown = [line.split(":")[0] for page in tapped for line in plain(page.text).splitlines()[1:]]
    listed = [word.name for word in vocabulary().values() if word.help]
    assert len(shown) == len(listed) > 40
    assert {parse(each).command for each in shown} == {parse(f"/{name}").command for name in listed}


def test_help_follows_the_words_that_features_declare(monkeypatch):
    words = {name: word for name, word in vocabulary().items() if name != "stats"}
    words["tea"] = Word("/tea", help="Brew some tea", topic="friends")
    for module in (help_pages, sys.modules[Word.__module__]):
        monkeypatch.setattr(module, "vocabulary", lambda: words)
    first, friends = (plain(answer(ANNA, text).text) for text in ("/help", "/help friends"))
    assert "/tea: Brew some tea" in friends and "/stats" not in first + friends


def test_a_features_buttons_and_hints_go_with_it(monkeypatch):
    def shown():
        game = seeded_lobby("mia lives=1", (ANNA, BEN, DAVE))
        game.say(ANNA, "/begin", "/plan")
        play(game)
        hints = {"REPLAY" for text in game.texts(DAVE) if "REPLAY" in text}
        return hints | {label for _, message in game.sent for label in labels(message)}

    before, gone = shown(), ("daily", "replay", "review", "verify", "today")
    words = {name: word for name, word in vocabulary().items() if name not in gone}
    monkeypatch.setattr(sys.modules[Word.__module__], "vocabulary", lambda: words)
    assert before - shown() == {"Every day…", "Replay", "REPLAY", "Review", "Fair dice", "Daily bluff"}


def test_the_seal_is_a_message_to_keep_behind_fair_dice_before_and_after_the_deal():
    game = MemoryTable()
    game.tap(BEN, game.card, "Fair dice")
    assert game.table.seeds[0].commitment in game.last(BEN)
    game.begin().say(CLEO, "/plan")
    game.tap(CLEO, game.prompt(CLEO), "Fair dice")
    assert game.table.seeds[0].commitment in game.last(CLEO)


@pytest.mark.parametrize("game_name", GAMES)
def test_options_start_with_three_presets_of_which_one_is_ticked(game_name):
    game = MemoryTable(game_name)
    game.tap(ANNA, game.card, "Options")
    presets = ["⚡ Right now: 30 s a turn", "☀️ Done in a day", "🐢 No hurry: 4 h a turn"]
    assert f"✓ {presets[2]}" in labels(game.card) and "Penalty" not in labels(game.card)
    for preset in presets:
        game.tap(ANNA, game.card, preset)
        assert [label for label in labels(game.card) if "✓" in label] == [f"✓ {preset}"]
    assert game.table.options.values() == GAMES[game_name].defaults.values()
    game.tap(ANNA, game.card, "All options…")
    assert {"Penalty", *(rule.name for rule in GAMES[game_name].house_rules.values())} <= set(
        labels(game.card)
    )


def test_more_starts_with_poke_and_the_devices_are_under_settings():
    game = MemoryTable().begin()
    game.say(BEN, "/plan")
    assert labels(game.prompt(BEN))[0] == "Poke"
    game.tap(BEN, game.prompt(BEN), "Settings")
    assert "Devices" in labels(game.prompt(BEN))


@pytest.mark.parametrize("is_dealt", [False, True])
def test_the_answers_to_a_lobbys_and_the_menus_buttons_name_no_command(is_dealt):
    game = seeded_lobby("mia", (ANNA, BEN) if is_dealt else (ANNA,))
    if is_dealt:
        game.begin(())
    menus = [*game.say(ANNA, "/settings"), *(game.say(ANNA, "/plan") if is_dealt else [game.card])]
    # A name and a link code have to be typed.
    buttons = [
        b
        for menu in menus
        for row in menu.buttons
        for b in row
        if b.data and b.label not in ("Name", "Devices", "Pause")
    ]
    assert len(buttons) > 10
    naming = []
    for button in buttons:
        target, text = read_button(button.data)
        answers = game.app.fork().say(ANNA, text, target=target, tap="tap", name="Anna")
        said = [
            plain(each.text)
            for each in answers
            if isinstance(each, Popup) or (each.to == ANNA and not each.table)
        ]
        naming += [(button.label, text) for text in said if A_COMMAND.search(text)]
    assert naming == []


@pytest.mark.parametrize(("player", "way_on"), [(BEN, "/abandon"), (DORA, "/join")])
@pytest.mark.parametrize("is_dealt", [False, True])
def test_a_second_game_in_a_group_is_refused_with_why_and_what_works(is_dealt, player, way_on):
    game = MemoryTable().begin() if is_dealt else MemoryTable()
    told = plain(game.say(player, "/perudo", group=GROUP)[0].text)
    assert told.startswith("Mia is on here, and a group has one table at a time.")
    assert way_on in told and "private chat" in told and len(game.app.tables()) == 1


@pytest.mark.parametrize("text", ["/shape", "/rol", "/lair", "/blnd", "/bidd 3 5", "/sayy", "/frobnicate"])
def test_an_unknown_command_is_called_unknown_and_never_guessed_to_be_a_move(text):
    game = MemoryTable().begin()
    game.say(ANNA, "say 31")
    [on_turn] = game.say(BEN, text)
    for told in (plain(on_turn.text), plain(MemoryApp(1).say(DORA, text)[0].text)):
        assert told.startswith("I don't know that command.") and "Did you mean" not in told
    moves = game.table.moves
    game.say(BEN, "yes")
    assert game.table.moves == moves


def test_a_slip_for_a_harmless_command_is_called_unknown_too():
    assert plain(answer(ANNA, "/statss").text).startswith("I don't know that command. Did you mean /stat")
    assert parse("shape").command == Unclear("unknown")


@pytest.mark.parametrize("text", ["/leaderboard", "Scoreboard", "/highscores", "/bestenliste", "/topliste"])
def test_other_names_for_the_standings_work(text):
    assert parse(text) == parse("/stats")
