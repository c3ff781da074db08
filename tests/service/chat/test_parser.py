import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.moves import Bid, Blind, Call, Claim, Roll
from service.chat.commands import (
    Forget,
    Ignore,
    Numbers,
    Open,
    Parsed,
    SetOptions,
    Show,
    Talk,
    Unclear,
)
from service.chat.parser import MAX_TEXT, parse, words
from service.chat.parser.grammar import matches
from service.chat.parser.vocabulary import vocabulary
from service.features import FEATURES
from service.features.account.preferences import SetPreference
from service.features.duels import Challenge
from service.features.rematch import Rematch
from service.features.standings import Stats
from service.table import commands as table

NO_CLAIM, NO_BID, NO_PLAN = (Unclear("usage", word) for word in ("say", "bid", "plan"))
LIAR = table.Play(Call())
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)


def check(texts, command, code=None):
    """The texts are separated by bars."""
    texts = texts.split("|")
    assert {text: parse(text) for text in texts} == dict.fromkeys(texts, Parsed(command, code))


def rows(meanings):
    return pytest.mark.parametrize(("texts", "meaning"), meanings.items())


@rows(
    {
        "63| 63.|６３|6️⃣3️⃣|sixty-three|Sixty three!|drei und sechzig|treogtres|63 x": Numbers(
            Claim(63), Unclear("split_bid", "6 3")
        ),
        "57": Numbers(Claim(75), Unclear("split_bid", "5 7")),
        "12": Numbers(Claim(21), Unclear("split_bid", "1 2")),
        "vierundfünfzig|vierundfuenfzig|fireoghalvtreds": Numbers(Claim(54), Unclear("split_bid", "5 4")),
        "104": Numbers(NO_CLAIM, Unclear("split_bid", "10 4")),
        "4 6|4-6|4,6|4 – 6|4/6|four six|vier sechs|fire seks|4 6 <3|4 6 :D": Numbers(Claim(64), Bid(4, 6)),
        "3 7": Numbers(Claim(73), Bid(3, 7)),
        "16 2|sixteen twos|16x2": Numbers(NO_CLAIM, Bid(16, 2)),
        "4x6|4 × 6|4*6|4 6’s|4 6s|Four sixes|vier Sechsen|4 6er|fire seksere|4 6'ere|/bid 4 6|I bid 4 6|"
        "/BID@cup_bot 4x6|say four sixes|4 mal 6|byd 4 6|bid4 6": Numbers(NO_CLAIM, Bid(4, 6)),
        "two aces|to ettere|zwei Einser": Numbers(Claim(11), Bid(2, 1)),
        "twenty-one fives|einundzwanzig Fünfen": Numbers(NO_CLAIM, Bid(21, 5)),
        "/say 62|Say 26!|say 6 2|I have 62|I’ve got 6 2|ich habe 62|jeg har 62|6 and 2": Numbers(
            Claim(62), NO_BID
        ),
        "double 4s|pair of fours|Pasch 4|4er Pasch|Viererpasch|par 4|par i firere": Numbers(
            Claim(44), NO_BID
        ),
        "mia|MIA!!!|Meyer|/say mia|Mäxchen|maexchen|Maxchen|Ma\u0308xle|Meier|mia mia": Numbers(
            Claim(21), NO_BID
        ),
        "lille meyer": Numbers(Claim(31), NO_BID),
        "/bid 54": Numbers(NO_CLAIM, Unclear("split_bid", "5 4")),
        "4|/bid 4|/bid mia|I have three fives": Numbers(NO_CLAIM, NO_BID),
        "/plan call 65|plan call 56 or higher|plan løft 65": Numbers(Claim(65), NO_PLAN, as_plan=True),
        "plan call 4 5": Numbers(Claim(54), Bid(4, 5), as_plan=True),
        "plan call mia": Numbers(Claim(21), NO_PLAN, as_plan=True),
    }
)
def test_numbers_are_read_for_both_games(texts, meaning):
    check(texts, meaning)


@rows(
    {
        "liar|/LIAR@cup_bot|@cup_bot liar|liar 🤥|*liar*|ｌｉａｒ|\u200bliar|bluff|call|"
        "liar liar|liar :)|"
        "Lügner|luegner|lugner|løgner|loegner|løft|\r\nliar\r\n|liar\nLIAR!|liar\n- Mia": LIAR,
        "roll|Trust|roll please|würfeln|wuerfeln|slå|slaa|ryst|"
        "roll\n\nSent from my toaster\n555 0100": table.Play(Roll()),
        "blind|That or above.|/say that or above|det eller derover|das oder höher": table.Play(Blind()),
        "truth|Say my dice": table.SayMyDice(),
        "qty 12": table.HoldQuantity(12),
        "face 5|face fives": table.BidFace(5),
        "/mia|/MIA@cup_bot|new mia|New game Meyer!|/mäxchen|neu Mäxchen": Open("mia"),
        "/liars|new liars|NEW LIAR'S DICE|/liars dice|new liar": Open("liars"),
        "/liars dice=3 Wild|new liars dice dice=3 Wild|/liars\ndice=3\nWild": Open(
            "liars", ("dice=3", "Wild")
        ),
        "/new|new game": Open(None),
        "join|/join!|deltag": table.Join(),
        "join Dave|JOIN: Dave.|/join@cup_bot  Dave\nSent from afar": table.Join("Dave"),
        "/join The One and Only": table.Join("The One and Only"),
        "/addbot|add bot easy": table.AddBot("easy"),
        "addbot HARD|/addbot svær": table.AddBot("hard"),
        "set lives=3 quick|/options lives=3 quick": SetOptions(("lives=3", "quick")),
        "set quiet off": SetOptions(("quiet", "off")),
        "kick #2|/kick#2": table.Kick("#2"),
        "kick Anna Lena": table.Kick("Anna Lena"),
        "/kick": table.Kick(),
        "plan auto": table.PlanAuto(),
        "/plan off|plan aus": table.PlanOff(),
        "help|?|commands|/help me|Hilfe|hjælp|hjaelp|INFO": Show("help"),
        "/rules liars|Regeln Lügenwürfel|rules liar's dice": Show("rules", "liars"),
        "START|/start|/start anything_else": Show("start"),
        "what does blind mean?|hm, was heißt blind|hvad betyder blindt": Show("rules", term="blind"),
        "set|options": Show("options"),
        "my dice|Würfel|terninger": Show("dice"),
        "/start tz|timezone": SetPreference("timezone"),
        "timezone New York|/tz New York|set timezone New York": SetPreference("timezone", "New York"),
        "/timezone -5": SetPreference("timezone", "-5"),
        "quiet 22-8|/Quiet: 22-8": SetPreference("quiet", "22-8"),
        "quiet OFF": SetPreference("quiet", "OFF"),
        "language da|Sprache da.": SetPreference("language", "da"),
        "name McFly 🚀|/navn McFly 🚀": SetPreference("name", "McFly 🚀"),
        "/name =)|name: =)|name = =)": SetPreference("name", "=)"),
        "/name K7QM": SetPreference("name", "K7QM"),
        "forget|forget me": Forget(),
        "forget all|glem alt": Forget(confirmed=True),
        "rematch|Revanche": Rematch(),
        "stats|/stats|STATS!|/stats@cup_bot": Stats(),
        "/duel Max|duel Max": Challenge("Max"),
        "/duel Liv liv=3": Challenge("Liv", None, ("liv=3",)),
        "/duel mia|/duel Mäx": Challenge("", "mia"),
        "/duel liars perudo": Challenge("", "perudo"),
        "/duel Mia liars wild|/duel Mia Liar's Dice wild": Challenge("Mia", "liars", ("wild",)),
    }
)
def test_commands_as_people_type_them(texts, meaning):
    check(texts, meaning)


def test_plain_commands_work_in_any_case_with_or_without_the_slash():
    plain = ("Begin", "Listen", "Again", "Away", "Back", "Pause", "Resume", "Leave", "Abandon")
    shown = ("dice", "status", "games", "rules", "plan")
    meanings = {word: getattr(table, word)() for word in plain} | {word: Show(word) for word in shown}
    for word, meaning in meanings.items():
        check(f"{word}|/{word.lower()}|{word.upper()}!|/{word}@cup_bot", meaning)


@rows(
    {
        "K7QM liar|k7qm: /liar|K7QM\nliar|liar K7QM|/liar@cup_bot k7qm|#K7QM - liar": LIAR,
        "K7QM 4x6": Numbers(NO_CLAIM, Bid(4, 6)),
        "K7QM mia": Numbers(Claim(21), NO_BID),
        "K7QM|k7qm.|/status K7QM": Show("status"),
        "JOIN K7QM Dave|join k7qm, Dave|K7QM join Dave|join Dave K7QM": table.Join("Dave"),
        "/start K7QM|/start join_k7qm|/join K7QM": table.Join(),
        "K7QM join 4ever": table.Join("4ever"),
        "K7QM set lives=3": SetOptions(("lives=3",)),
    }
)
def test_a_code_names_the_table(texts, meaning):
    check(texts, meaning, "K7QM")


def test_a_games_other_names_open_it_and_say_whose_rules_to_offer():
    check("/perudo|/dudo|/liars perudo|new dudo|new liars Perudo", Open("perudo"))
    check("/mia mäxchen|/mia german", Open("mia", ("german",)))
    assert [parse(f"/{name}").command.country for name in ("mia", "maexchen", "meyer")] == [
        "",
        "german",
        "danish",
    ]


@pytest.mark.parametrize("language", words.FILES)
def test_every_rule_of_a_grammar_compiles_and_needs_a_word(language):
    assert not any(matches(rule, []) for rule in words.FILES[language]["grammar"])


def test_a_mistyped_code_after_join_is_not_taken_for_a_name():
    check("join k1q0 Dave", table.Join("Dave"), "K1Q0")


@rows(
    {
        "| \n |\u200b": Unclear("empty"),
        "liar" + " " * MAX_TEXT: Unclear("too_long"),
        "/end|UNSTOP": Unclear("unknown"),
        "CANCEL|QUIT|REVOKE|leave me alone": Unclear("stop"),
        "call me later|back in 5|forget it|not a liar|"
        "name one time I lied|see you at 5 4 sure|"
        "join us later|kick off is at 8|quiet please|new phone who dis|set the table|start over|mia is fun|"
        "plan a trip|say what|roll on friday|liar or not|liar no|don't roll|10:05|5:4|$54|54%|-3 5|½|to 5|"
        "54 or above|2026|hi\nliar|👍|nice|lol|/frobnicate|name it": Unclear("unknown"),
        "43 or 62|43 62|roll 54|liar or roll|roll and say 54|"
        "roll\nliar|3x5 4x5|5 5 5 5|K7QM liar B2CD": Unclear("several"),
        "lair|liars|lier|liiiiar|lügnr": Unclear("typo", "liar"),
        "rol|rolll|role": Unclear("typo", "roll"),
        "bdi 3 5": Unclear("typo", "bid"),
        "jion K7QM Dave": Unclear("typo", "join"),
        "mia lives=3|liars dice|mia quick|/new chess": Unclear("usage", "new"),
        "lives=3|quiet=off": Unclear("usage", "set"),
        "say|/say lots": NO_CLAIM,
        "/bid|/bid -3 5|/bid 3 5 6": NO_BID,
        "plan call|plan 65|/plan later": NO_PLAN,
        "leave?|leave ??": Unclear("unsure", "leave"),
        "/leave me alone": Unclear("usage", "leave"),
        'Liked “Bo says 62.\nROLL\nLIAR”|Loved "liar"|Laughed at “54”|Reacted 😂 to “roll”|👍 to “roll”|'
        "Removed a like from “roll”|Liked an image|Gefällt „roll“|Hat mit 😂 auf „54“ reagiert|"
        'Herz von „Bo sagt 62.\nLIAR“ entfernt|Entfernte ein Herz von „43“|👍 aus "43" entfernt|'
        "Ein „Gefällt mir“ wurde von „43“ entfernt|Reaktion auf „43“ zurückgenommen|"
        "Ein Herz von einem Bild entfernt|Et hjerte blev fjernet fra “43”|❤️ fjernet fra ”43”|"
        "Fjernede et hjerte fra et billede|Removed a question mark from an image|"
        "„liar“ gefällt mir|Synes godt om “54”|Reagerede med 👍 på “løft”": Ignore(),
    }
)
def test_anything_else_moves_nothing(texts, meaning):
    check(texts, meaning)


def test_every_command_word_is_understood():
    assert set(vocabulary()) - {"shake"} <= set(words.COMMANDS.values())
    for word, name in words.COMMANDS.items():
        assert parse(word) == parse(name) or name not in vocabulary(), word


def test_no_word_has_two_meanings_across_the_languages():
    games = words.GAMES.keys() - {"dudo"}  # The table decides whether that is the game or its call.
    tables = [words.COMMANDS, words.NUMBERS, words.FACES, games, words.OPT_OUT_KEYWORDS, words.POLITE]
    assert len(set().union(*tables)) == sum(map(len, tables))


FRAGMENTS = st.sampled_from(
    [*sorted(words.COMMANDS), "K7QM", "mia", "5", "54", "x", "/", "\n", "=", "@", "“"]
)


@seeded
@given(st.lists(FRAGMENTS | st.text(st.characters(), max_size=4), max_size=6), st.sampled_from(["", " "]))
def test_any_text_gets_an_answer(fragments, gap):
    assert type(parse(gap.join(fragments)).command) in FEATURES.specs


@pytest.mark.parametrize("sentence", ["{} if you dare", "we did not {}", "{} is it"])
def test_a_command_word_in_a_sentence_does_nothing(sentence):
    for word, name in words.COMMANDS.items():
        is_talk = name == "chat" and sentence.startswith("{}")
        assert isinstance(parse(sentence.format(word)).command, Talk if is_talk else Unclear), word


def test_the_parser_keeps_commands_but_no_names_or_talk():
    assert parse("/say 54") is parse("/say 54")
    for text in ("/name Dave", "dave", "/chat hello", "/join K7QM Dave"):
        assert parse(text) is not parse(text)
