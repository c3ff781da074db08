"""Secret guesses at a claim: what they cost, when they are refused, and how they are judged."""

from random import Random

import pytest

from service.chat.messages import Board, Popup
from service.chat.text import plain
from service.chat.translator import Translator
from service.games import game_of
from tests.support.devices import link
from tests.support.memory_app import GROUP
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, DORA, WEBB, MemoryTable, labels
from tests.support.played_games import announce_restore, next_move, seeded_lobby

ZED = "tg:9"
LIE, TRUE = "🔮 Lie: Anna 62", "🔮 True: Anna 62"


def claimed(options="mia", players=(ANNA, BEN, CLEO), **details):
    """Anna holds 31, and has said 62 to the second player."""
    game = MemoryTable(options, players, **details).begin()
    game.say(ANNA, "say 62")
    return game


def answer(game, player, text, **details):
    return plain(game.say(player, text, **details)[0].text)


def test_a_guess_costs_one_pop_up_and_the_reveal_names_only_who_was_right():
    game = claimed(players=(ANNA, BEN, CLEO, DORA))
    card, table, logged = game.card, game.table, len(game.app.log)
    game.forget_messages()
    assert game.tap(CLEO, card, LIE) == "🔮 Anna 62: you secretly guess that it is a lie."
    game.tap(DORA, card, TRUE), game.tap(ZED, card, LIE)
    assert [type(message) for _, message in game.sent] == [Popup] * 3
    assert (game.table, len(game.app.log)) == (table, logged)
    game.say(BEN, "liar")
    assert game.posts()[-1].endswith("\n🔮 Cleo and Zed guessed it was a lie.")
    assert not any("🔮" in label for label in labels(game.card))


def test_a_card_has_no_guess_buttons_unless_someone_at_the_table_could_use_them():
    game = claimed(players=(ANNA, BEN))
    assert "🔮" not in "".join(labels(game.card))
    game.say(ZED, "/start")
    game.say(ZED, "/guess", group=GROUP)
    assert labels(game.to(ZED)[-1]) == [LIE, TRUE]
    game.say(CLEO, "/join", group=GROUP)
    game.say(BEN, "roll", "say 63")
    assert "🔮 Lie: Ben 63" in labels(game.card)


def test_own_repeated_late_and_strangers_guesses_are_refused_with_the_reason():
    game = claimed()
    card = game.card
    assert "That claim is yours." in game.tap(ANNA, card, TRUE)
    assert "yours to answer" in game.tap(BEN, card, LIE)
    assert "🔮" not in answer(game, "tg:8", f"/guess lie {game.code}")
    game.tap(CLEO, card, LIE)
    assert game.tap(CLEO, card, TRUE) == "One guess a claim. 🔮 Anna 62: you secretly guess that it is a lie."
    typed_at = game.app.now
    game.say(BEN, "roll", "say 63")
    assert game.tap(ZED, card, LIE).startswith("Too late")
    assert answer(game, ANNA, "/guess lie", sent=typed_at).startswith("Too late")
    game.say(CLEO, "liar")
    assert "🔮" not in game.posts()[-1] and "no claim" in answer(game, CLEO, "/guess true")


def test_a_button_is_for_the_claim_that_it_names_among_cups_and_after_a_restore():
    game = MemoryTable("mia cups=each", (ANNA, BEN, CLEO)).begin()
    game.app.chance = game.app.dice.chance = Random(1)  # Unlike loaded dice, it can be copied.
    game.say(ANNA, "say 62")
    first, earlier = game.card, game.app.fork()
    game.say(CLEO, "say 54")
    assert "🔮 Lie: 🟢 Cleo 54" in labels(game.card)
    assert "🔴 Anna 62: you secretly guess that it is a lie" in game.tap(ZED, first, "🔮 Lie: 🔴 Anna 62")
    second, game.app = game.card, earlier
    announce_restore(game)
    game.say(CLEO, "say 55")
    assert game.tap(ZED, second, "🔮 Lie: 🟢 Cleo 54").startswith("Too late")


def test_with_claims_heard_once_neither_a_button_nor_an_answer_repeats_one():
    game = claimed("mia norepeat")
    buttons = [each for row in game.card.buttons for each in row if "🔮" in each.label]
    assert len(buttons) == 2 and "62" not in repr(buttons).replace(game.code, "")
    assert "62" not in answer(game, CLEO, "/guess") + answer(game, CLEO, "/guess lie")


def test_a_table_with_no_group_guesses_in_private_by_text_and_on_the_page():
    game = claimed(players=(ANNA, BEN, CLEO, DAVE, WEBB), group=None)
    assert labels(game.to(CLEO)[-1]) == [LIE, TRUE] and "🔮 Lie: 62" in labels(game.to(WEBB)[-1])
    assert LIE not in labels(game.to(ANNA)[-1]) + labels(game.to(BEN)[-1])
    game.tap(CLEO, game.to(CLEO)[-1], LIE)
    assert answer(game, DAVE, "guess").startswith("Anna 62: a lie, or true?")
    assert answer(game, DAVE, "Guess: LIE!") == "Anna 62: you secretly guess that it is a lie."
    [_, board] = game.say(WEBB, "/tipp Lüge")
    assert isinstance(board, Board) and "🔮 Lie: 62" not in labels(board)
    game.say(BEN, "liar")
    assert plain(game.to(WEBB)[-1].reveal.outcome).endswith("🔮 Cleo, Dave and Webb guessed it was a lie.")


@pytest.mark.parametrize(
    "options", ["mia lives=2 sealed", "mia lives=3 cups=each", "liars lives=2 sealed", "perudo"]
)
def test_the_result_matches_a_count_made_with_the_dice_in_view(options):
    game, chance, is_sealed = seeded_lobby(options, (ANNA, BEN)).begin(()), Random(2), "sealed" in options
    standing, judged = {}, []
    while not game.table.ending:
        (player, move), cup = next_move(game.table, chance), game.table.turn.cup
        claims = game.table.cups.games[cup].claims
        if is_sealed and move in ("liar", "calza") and standing.get(cup, [None])[0] == claims:
            judged.append(standing[cup][1])
        game.say(player, f"{game.code} {move}")
        cups, says_true = game.table.cups.games, chance.random() < 0.5
        if (
            "secret"
            in answer(game, ZED, f"/guess {'true' if says_true else 'lie'}", group=GROUP).split(".")[0]
        ):
            ctx = game.app.view_context(game.table, Translator())
            claim = next(
                each
                for each in reversed(ctx.read_state.story)
                if hasattr(each, "rank") or hasattr(each, "bid")
            )
            is_right = game_of(game.table).truth(ctx, claim, cups[claim.cup].all_dice())[1] == says_true
            standing[claim.cup] = cups[claim.cup].claims, is_right
            judged += [] if is_sealed else [is_right]
    assert (
        judged and f"🔮 Right guesses at others' claims: Zed {sum(judged)}/{len(judged)}." in game.posts()[-2]
    )


@pytest.mark.parametrize(("bid", "guess"), [("9 3", "true"), ("1 2", "lie")])
def test_a_wrong_calza_shows_whether_the_bid_was_true(bid, guess):
    game = MemoryTable("perudo").begin([3] * 60)
    game.say(ANNA, bid)
    game.say(CLEO, f"/guess {guess}")
    game.say(BEN, "calza")
    assert f"🔮 Cleo guessed it was {guess.replace('lie', 'a lie')}." in game.posts()[-1]


def test_a_forgotten_onlooker_leaves_no_guess_and_linked_devices_are_one_guesser():
    game = claimed("mia lives=1", (ANNA, BEN, WEBB))
    game.tap(ZED, game.card, LIE), game.tap(DORA, game.card, LIE)
    game.say(WEBB, "/guess lie")
    game.say(ZED, "/forget")
    link(game.app, DORA, WEBB)
    assert "Zed" not in repr(game.app.read_state(game.code))
    assert answer(game, WEBB, "/guess true").startswith("One guess a claim.")
    game.say(BEN, "liar")
    assert game.posts()[-1].count("1/1") == 1
