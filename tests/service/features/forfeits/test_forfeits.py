"""A forfeit from the line that opens a table until it is settled, under the rules of talk."""

import pytest

from service.chat.commands import Unclear
from service.chat.parser import parse
from service.chat.text import plain
from service.features.forfeits.records import OWED_FOR, Debt, Ledger
from tests.support.devices import link
from tests.support.memory_app import GROUP
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, DORA, WEBB, MemoryTable, labels
from tests.support.rig import MINUTE, card_in
from tests.support.stored import keys_holding

OWED = "🧾 Anna owes Ben: “green tea”"


def lost_by_anna(game):
    game.begin().say(ANNA, "say 62")
    game.say(game.players[1], "liar")
    return game


def played(players=(ANNA, BEN), **details):
    return lost_by_anna(MemoryTable("mia lives=1 for green tea", players, **details))


def answer(game, player, text, **details):
    return plain(game.say(player, text, **details)[0].text)


def kept(game):
    return [each for each in game.app.stored.values() if isinstance(each, Debt | Ledger)]


@pytest.mark.parametrize(
    ("opening", "rest", "forfeit"),
    [
        ("/mia", "for the next round of coffee", "the next round of coffee"),
        ("/liars@cup_bot lives=1", " For  a cake for two. ", "a cake for two"),
        ("NEW PERUDO", "FOR TEA", "TEA"),
        ("/duel Ben liars", "for: tea", "tea"),
        ("/rematch", "for " + "x" * 60, "x" * 60),
        ("/mäxchen", "um einen Kaffee", "einen Kaffee"),
        ("/meyer", "om opvasken", "opvasken"),
    ],
)
def test_any_line_that_opens_a_table_may_end_in_a_forfeit(opening, rest, forfeit):
    parsed = parse(f"{opening} {rest}")
    assert (parsed.command, parsed.rider.command.words) == (parse(opening).command, forfeit)


@pytest.mark.parametrize("text", ["/duel Om Prakash", "mia for sure", "/chat mia for tea", "/mia fortea"])
def test_other_lines_have_none(text):
    assert parse(text).rider is None


@pytest.mark.parametrize("text", ["/mia for " + "x" * 61, "/duel for", "/mia for \u200b", "/forfeit"])
def test_a_forfeit_that_is_too_long_or_empty_opens_nothing(text):
    game = MemoryTable(None)
    assert "up to 60 characters" in answer(game, ANNA, text) and not game.app.tables()


@pytest.mark.parametrize("prize", ["a coffee", "the next round", "my car", "🍕"])
def test_a_prize_needs_no_slash(prize):
    assert parse(f"FORFEIT {prize}").command.words == prize


@pytest.mark.parametrize("talk", ["if you dare", "now", "the game", "no, sorry"])
def test_talk_of_forfeiting_sets_none_unless_it_has_a_slash(talk):
    assert isinstance(parse(f"forfeit {talk}").command, Unclear)
    assert parse(f"/forfeit {talk}").command.words == talk


def test_the_last_place_owes_until_a_winner_says_that_it_is_settled():
    game = MemoryTable("mia lives=1 for green tea", (ANNA, BEN))
    assert "🧾 Loser owes: “green tea”" in game.card_text
    assert lost_by_anna(game).posts()[-1].endswith(OWED)
    [stats] = game.say(CLEO, "/stats", group=GROUP)
    assert OWED in plain(stats.text) and OWED in answer(game, ANNA, "/stats")
    assert "Only Ben can" in game.tap(ANNA, stats, "Mark as paid: Anna")
    assert game.tap(BEN, stats, "Mark as paid: Anna") == (
        paid := OWED.replace("🧾 Anna owes", "✅ Anna has paid")
    )
    assert game.last(ANNA) == paid and game.to(ANNA)[-1].silent
    assert game.tap(BEN, stats, "Mark as paid: Anna") == "That is settled already."
    assert "🧾" not in answer(game, ANNA, "/stats", group=GROUP) and not kept(game)


def test_a_groups_debts_are_listed_once_to_all_who_play_there_on_any_channel():
    game = MemoryTable("mia lives=1 for green tea", (ANNA, BEN, WEBB)).begin()
    game.say(ANNA, "say 31")
    game.say(BEN, "roll", "say 31")
    game.say(WEBB, "roll", "say 31")
    game.say(ANNA, "roll", "say 62")
    game.say(BEN, "liar")
    assert [answer(game, each, "/stats").count(OWED) for each in (ANNA, BEN, WEBB, CLEO)] == [1, 1, 1, 0]


def test_a_private_tables_forfeit_stays_out_of_the_group_and_is_settled_by_text():
    game = lost_by_anna(MemoryTable("mia lives=1", (ANNA, DAVE)))
    game.group = None
    lost_by_anna(game.open("mia lives=1 for green tea"))
    assert 'Anna owes Dave: "green tea"' in game.last(DAVE)
    assert "tea" not in answer(game, ANNA, "/stats", group=GROUP)
    assert "SETTLED" in " ".join(plain(each.text) for each in game.say(DAVE, "stats"))
    assert "one of these: Anna" in answer(game, DAVE, "settled Zoe")
    assert "Anna has paid Dave" in answer(game, DAVE, "settled anna")
    assert answer(game, DAVE, "settled") == "Nobody owes you a forfeit."


def test_a_lobby_changes_it_by_button_or_command_and_tells_a_phone():
    game = MemoryTable("mia", (ANNA, BEN, DAVE))
    game.say(ANNA, "/alloptions", group=GROUP)
    assert game.tap(BEN, game.card, "For a coffee") == "🧾 Loser owes: a coffee"
    assert "✓ For a coffee" in labels(game.card)
    game.tap(BEN, game.card, "For fun")
    game.say(CLEO, "/forfeit a pony", group=GROUP)
    assert "🧾" not in game.card_text
    game.say(BEN, "/mia for green tea", group=GROUP)
    assert "“green tea”" in game.card_text
    game.begin().say(DAVE, "status")
    assert any("Let's play for green tea." in text for text in game.texts(DAVE))
    assert answer(game, ANNA, "/forfeit a pony").startswith("Too late")


def test_changes_count_as_lines_of_talk():
    game = MemoryTable("mia", (ANNA, BEN))
    game.say(ANNA, *(f"/forfeit {n} cakes" for n in range(11)), after=1)
    assert "lines in a minute" in game.last(ANNA) and "“9 cakes”" in game.card_text


def test_those_asked_to_a_rematch_read_its_forfeit_first_and_it_is_never_inherited():
    game = played((ANNA, DAVE), group=None)
    game.say(ANNA, "/rematch for a pony")
    assert 'Loser owes: "a pony"' in game.last(DAVE)
    assert answer(game, ANNA, "/forfeit two ponies").startswith("Too late")
    game = played()
    game.say(ANNA, "/rematch", group=GROUP)
    assert "rematch" in game.card_text and "🧾" not in game.card_text


@pytest.mark.parametrize("mute", ["/mute", "/mute Anna"])
@pytest.mark.parametrize("reader", [BEN, DAVE, WEBB])
def test_whoever_has_muted_its_author_never_reads_its_words(reader, mute):
    game = MemoryTable("mia lives=1", (ANNA, reader), group=None)
    game.say(reader, mute)
    game.say(ANNA, "/forfeit green tea")
    game.say(reader, "/status")
    lost_by_anna(game).say(reader, "/stats", "/settled")
    heard = " ".join(game.texts(reader))
    assert "tea" not in heard and heard.count("a forfeit (muted)") >= 3 and "green tea" in game.last(ANNA)


def test_nobody_owes_without_a_result_and_it_goes_with_an_author_who_leaves():
    game = MemoryTable("mia for green tea", (ANNA, BEN)).begin()
    game.say(ANNA, "/abandon"), game.say(BEN, "/abandon")
    assert game.posts()[-1].endswith("Nobody owes the forfeit.") and not kept(game)
    game.open("mia for green tea").say(ANNA, "/leave")
    assert "🧾" not in game.card_text


def test_a_debt_follows_linked_devices_and_lapses():
    game = played((ANNA, WEBB), group=None)
    game.say(DORA, "/start")
    link(game.app, DORA, WEBB)
    [stats] = game.say(DORA, "/stats")
    assert "Anna owes Dora" in plain(stats.text) and "Mark as paid: Anna" in labels(stats)
    assert WEBB not in repr(kept(game))
    game.app.now += OWED_FOR
    assert "🧾" not in plain(game.app.say(DORA, "/stats")[0].text)
    game.app.now -= OWED_FOR
    link(game.app, DORA, ANNA)
    assert not kept(game)


@pytest.mark.parametrize("who", [ANNA, BEN])
def test_forgetting_the_debtor_or_the_only_winner_strikes_the_debt(who):
    game = played()
    game.say(who, "/forget")
    assert not kept(game)


def test_markup_stays_text_and_forgetting_its_author_erases_it_from_the_store(rig):
    words = "<b>/leave</b> @ben & Quince"
    group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
    cleo.say(f"/mia lives=1 for {words}", group)
    assert "<b>" in card_in(group).text and "Quince" in card_in(group).text and not card_in(group).mentions
    anna.say("/join", group), ben.say("/join", group)
    rig.chance.dice, rig.chance.opener = [3, 1] * 9, 1
    anna.say("/begin", group)
    anna.say("/say 62"), ben.say("/liar")
    assert "Anna owes Ben" in group.last.text and keys_holding(rig, "Quince")
    cleo.say("/forget")
    rig.wait(MINUTE)
    assert keys_holding(rig, "Quince") == []


def test_a_debt_outlives_one_of_its_winners_and_keeps_nothing_of_them():
    game = MemoryTable("mia lives=1 for green tea", (ANNA, BEN, CLEO, DORA)).begin()
    game.say(ANNA, "say 31")
    game.say(BEN, "roll", "say 31")
    game.say(CLEO, "roll", "say 31")
    game.say(DORA, "liar")
    game.say(BEN, "/forget")
    assert "Ben" not in repr(kept(game)) and BEN not in repr(kept(game))
    game.say(CLEO, "/settled", group=GROUP)
    assert game.last(GROUP) == "✅ Dora has paid Anna and Cleo: “green tea”" and not kept(game)
