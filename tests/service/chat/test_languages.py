"""The catalogues against the source and the parser, and games in each language."""

import ast
import re
from functools import cache
from pathlib import Path
from string import Formatter

import pytest
from babel import Locale
from babel.messages.pofile import read_po

import service
from service.app.requester import POP_UP_LENGTH
from service.channels.registry import CHANNELS
from service.channels.sms.channel import Sms
from service.chat.commands import Forget, Numbers, Show
from service.chat.gsm import segments
from service.chat.parser import parse, words
from service.chat.parser.spelling import fold
from service.chat.sms import as_sms
from service.chat.text import plain
from service.chat.translator import ENGLISH, GAME_NAMES, LANGUAGES, Translator
from service.chat.views.game_list import command_menu
from service.chat.views.guides import sms_notice
from service.chat.views.private import prompt
from service.features import FEATURES
from service.table.commands import AddBot, PlanAuto, PlanOff
from service.table.events import Nudge
from tests.support.memory_app import GROUP, MemoryApp
from tests.support.rig import DAY, Rig, at

SOURCE = Path(service.__file__).parent
COMMAND = re.compile(r"(?<![\w/])/([^\W\d_]+)")
WITH_FIXED_ARGUMENTS = (Numbers, PlanAuto, PlanOff, AddBot, Show, Forget)
translated = pytest.mark.parametrize("language", [code for code in LANGUAGES if code != ENGLISH])


@cache
def messages(file_name):
    with (SOURCE / "chat" / "locales" / file_name).open("rb") as file:
        return [message for message in read_po(file) if message.id]


def pairs(language):
    """Each English template with its translation. Plural forms after the first go with the plural."""
    for message in messages(f"{language}.po"):
        if message.pluralizable:
            yield from ((message.id[min(n, 1)], form) for n, form in enumerate(message.string))
        else:
            yield message.id, message.string


@cache
def templates_in_source():
    """Found without Babel, whose extractor passes over some calls that have other calls inside."""
    found = set()
    for path in SOURCE.rglob("*.py"):
        for call in (node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)):
            name = getattr(call.func, "attr", getattr(call.func, "id", None))
            texts = [argument.value for argument in call.args if isinstance(argument, ast.Constant)]
            if name in ("say", "words", "later") and texts:
                found.add(texts[0])
            elif name == "count" and len(texts) >= 2:
                found.add((texts[0], texts[1]))
    return found


def placeholders(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name is not None}


def commands_in(template):
    return sorted((words.GAMES | words.COMMANDS)[fold(word)] for word in COMMAND.findall(template))


@pytest.mark.parametrize("file_name", ["dicecup.pot", *(f"{code}.po" for code in LANGUAGES[1:])])
def test_catalogues_hold_exactly_what_the_source_says(file_name):
    held = {message.id for message in messages(file_name)}
    # A feature's sentences do no harm between deleting its folder and the next `make catalogue`.
    of_deleted_files = {
        message.id
        for message in messages(file_name)
        if not any((SOURCE.parent / path).exists() for path, _ in message.locations)
    }
    assert templates_in_source() <= held <= templates_in_source() | of_deleted_files, "run `make catalogue`"


@translated
def test_translations_are_whole(language):
    assert [message.id for message in messages(f"{language}.po") if message.fuzzy] == []
    for english, own in pairs(language):
        assert own and placeholders(own) == placeholders(english), english
        assert commands_in(own) == commands_in(english), english
        assert len(own) <= POP_UP_LENGTH or len(english) > POP_UP_LENGTH, english
    tr = Translator(language)
    assert Locale(language).get_language_name() in tr.words("From now on I speak English.")
    assert {"STOP", "HELP"} <= set(plain(sms_notice(Translator(language, Sms.capabilities))).split())


@translated
@pytest.mark.parametrize("channel", CHANNELS)
def test_commands_as_they_are_shown_mean_what_the_english_ones_do(language, channel):
    tr = Translator(language, channel.capabilities)
    for command in (*GAME_NAMES, *templates_in_source() & {word.slashed for word in FEATURES.words}):
        shown = tr.command(command[1:])
        assert shown == tr.words(command)
        assert parse(as_sms([shown]) if tr.can.metered else shown) == parse(command)
        assert shown.isascii() or not tr.can.links_commands


def examples_in(template):
    """What each command asks for together with the word and the numbers after it."""
    text = template.format_map(dict.fromkeys(placeholders(template), "65"))
    requests = (parse(example).command for example in re.findall(r"(?<=/)\w+ \w+(?: \d+)*", text))
    return [command for command in requests if isinstance(command, WITH_FIXED_ARGUMENTS)]


@translated
def test_examples_mean_what_the_english_ones_do(language):
    assert any(examples_in(english) for english, _ in pairs(language))
    for english, own in pairs(language):
        assert examples_in(own) == examples_in(english), own


@translated
def test_button_labels_and_bids_can_be_typed_back(language):
    tr = Translator(language)
    labels = (
        "Liar!|Roll|Say my dice|Blind re-roll|Listen|My dice|Resume|I'm back|Begin|Leave|Join|Options|Rules|"
        "Pause|Rematch|Standings|Forget me|Mia"
    )
    commands = {
        "Say it again": "again",
        "I'm away": "away",
        "Time zone": "timezone",
        "End the game": "abandon",
        "Quiet hours": "quiet",
    }
    for label, command in ({label: label for label in labels.split("|")} | commands).items():
        assert parse(tr.words(label)) == parse(command), label
    for face, name in enumerate(("one", "two", "three", "four", "five", "six"), 1):
        for n in (1, 3):
            bid = tr.count(f"{{n}} {name}", f"{{n}} {name}{'es' if face == 6 else 's'}", n)
            assert parse(plain(bid)).command.bid == parse(f"{n} {face}").command.bid


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("game", "move"), [("liars dice=6 lives=6", "47 6"), ("mia lives=12", "mia"), ("mia lives=12", "66")]
)
def test_the_longest_prompts_fit_one_segment(language, game, move):
    app, players = MemoryApp(1), [f"sms:+1202555012{n}" for n in range(8)]
    app.say(players[0], f"new {game} turn=7d quiet=off", name="Wolfgang")
    [code] = [table.code for table in app.tables()]
    for n, player in enumerate(players[1:]):
        app.say(player, f"join {code}", name=f"{n}Wolfgang")
    app.say(players[0], "begin")
    app.say(players[app.table(code).turn.seat], move)
    table = app.table(code)
    assert table.moves == 1
    seat, table.code = table.turn.seat, "W9WWWW"
    for zone in (None, "Europe/Berlin"):
        ctx = app.view_context(table, Translator(language, Sms.capabilities, zone))
        body = as_sms(prompt(ctx, seat, True, Nudge(seat, True)))
        assert segments(body) == 1, body


def test_dates_and_shares_are_written_the_local_way():
    now = at("2027-01-12 12:00")
    german, english = Translator("de", zone="Europe/Berlin"), Translator(zone="Europe/Berlin")
    assert [tr.moment(now + 7 * DAY, now).text for tr in (german, english)] == [
        "19. Jan. 12:00",
        "19 Jan 12:00",
    ]
    assert [tr.percent(1 / 3) for tr in (german, english)] == ["33\xa0%", "33%"]


@pytest.mark.parametrize(
    ("place", "named"),
    [("København", "København"), ("UTC+5:30", "UTC+5:30"), ("Buenos Aires", "Buenos Aires")],
)
def test_a_zone_is_named_in_the_players_language(place, named):
    [answer] = MemoryApp(1).say("tg:1", f"tidszone {place}", language="da")
    assert plain(answer.text).startswith(f"Din tidszone er {named},")


@pytest.fixture
def rig():
    with Rig() as rig:
        yield rig
        assert rig.own_faults() == []


def test_telegram_has_a_command_menu_in_each_language(rig):
    menus = {code or ENGLISH: menu for (_, code), menu in rig.telegram.commands.items()}
    assert set(menus) == set(LANGUAGES)
    for language, menu in menus.items():
        assert [parse(f"/{entry['command']}") for entry in menu] == [parse(f"/{n}") for n in command_menu()]
        assert menu[0]["description"] == Translator(language).words(command_menu()["mia"])


def test_players_have_their_own_language_and_the_group_keeps_its_own(rig):
    anna, mads = rig.telegram.user("Anna", language="de-AT"), rig.telegram.user("Mads", language="da")
    group = rig.telegram.group("Friends", anna, mads)
    group.privacy_mode = False
    anna.start()
    mads.start()
    anna.say("/mia", group)
    mads.tap(group.bot_messages[-1], "Mitspielen")
    mads.say("/language english")
    mads.say("/games")
    assert "not begun" in mads.chat.bot_messages[-1].text
    mads.say("/sprog dansk")
    rig.chance.opener = 1
    mads.tap(group.bot_messages[-1], "Beginnen")
    assert "Du starter" in mads.chat.bot_messages[-1].text
    assert "👉 Mads ♥6 · bis " in group.bot_messages[-1].text
    mads.say("/sprog gruppe da", group)
    assert "👉 Mads ♥6 · inden " in group.bot_messages[-2].text


def test_a_phone_takes_the_language_of_the_group_that_it_joins():
    app, phone = MemoryApp(1), "sms:+12025550123"
    app.say("tg:1", "/mia", name="Anna", language="de", group=GROUP)
    app.say(phone, f"join {app.tables()[0].code} Ben")
    assert "NEU MÄXCHEN" in plain(app.say(phone, "commands")[0].text)
    app.say(phone, "language en")
    assert "NEW MIA" in plain(app.say(phone, "hilfe")[0].text)


@pytest.mark.parametrize(
    ("language", "said", "read"),
    [
        (
            "de",
            [
                "/maexchen lives=1",
                "Mitspielen",
                "/beginnen",
                "dreiundvierzig",
                "WÜRFELN",
                "Pasch 6",
                "Lügner!",
            ],
            ["Es war 32.", "Sende WÜRFELN oder LÜGNER.", "Anna gewinnt"],
        ),
        (
            "da",
            ["/meyer lives=1", "Deltag", "/begynd", "treogfyrre", "SLÅ", "det eller derover", "Løft!"],
            ["Det blinde slag rakte ikke:", "Svar SLÅ eller LØFT.", "Anna vinder"],
        ),
    ],
)
def test_a_game_in_the_players_own_words(rig, language, said, read):
    opening, join, begin, claim, roll, answer, call = said
    anna, ben = rig.telegram.user("Anna", language=language), rig.twilio.phone("+12025550123")
    anna.start()
    anna.say(f"{opening} quiet=off")
    ben.text(f"{join} {rig.table().code} Ben")
    rig.chance.dice, rig.chance.opener = [4, 3, 3, 2, 3, 1], 0
    anna.say(begin)
    anna.say(claim)
    rig.wait(5)
    ben.text(roll)
    ben.text(answer)
    anna.say(call)
    transcript = rig.transcript()
    assert [text for text in read if text not in transcript] == [], transcript
