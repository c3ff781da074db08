import itertools
import json

import msgspec
import pytest

from service.channels.browser import CAPABILITIES, wire
from service.chat.buttons import Button, loose_button, read_button
from service.chat.messages import BoardCup
from service.chat.text import Span, plain
from service.chat.translator import Translator
from service.chat.views.board import board
from tests.support.browser import Visitor
from tests.support.memory_table import ANNA, BEN, MemoryTable, palifico


@pytest.fixture
def rig(new_rig):
    with new_rig(browser=True) as rig:
        yield rig


def deal(rig, command, dice):
    anna, ben = Visitor(rig, "Anna"), Visitor(rig, "Ben")
    anna.say(command)
    ben.say(f"join {anna.board.table}")
    rig.chance.dice, rig.chance.opener = list(dice), 0
    anna.say("begin")
    return anna, ben


def without_ids(visitor):
    """The feed, less the visitor's address and handle, which are random."""
    feed = msgspec.json.encode(visitor.update).decode()
    return feed.replace(visitor.player, "").replace(visitor.record.handle, "")


def picks(board):
    return [read_button(pick.button.data)[1] for row in board.picks for pick in row.picks]


def buttons(board):
    return [read_button(button.data)[1] for button in itertools.chain(*board.buttons)]


@pytest.mark.parametrize(
    ("command", "moves", "deals"),
    [
        ("/mia", ["43", "roll", "54"], [(4, 3, 5, 1), (6, 6, 5, 1)]),
        ("/liars dice=2", ["1 3", "2 3"], [(3, 3, 1, 2), (5, 6, 1, 2)]),
    ],
)
def test_what_a_browser_gets_is_the_same_whatever_the_other_cup_holds(new_rig, command, moves, deals):
    def feeds(dice):
        with new_rig(browser=True) as rig:
            anna, ben = deal(rig, command, dice)
            seen = []
            for move in moves:
                (anna if anna.board.is_my_turn else ben).say(move)
                seen.append([without_ids(visitor) for visitor in (anna, ben)])
            assert rig.table().moves == len(moves)
            return list(zip(*seen, strict=True))

    (annas, bens), (annas_otherwise, bens_otherwise) = map(feeds, deals)
    assert bens == bens_otherwise
    assert annas != annas_otherwise


def test_the_picks_are_exactly_the_raises_and_the_reveal_marks_what_counted(rig):
    anna, ben = deal(rig, "/liars dice=2 wild", (1, 5, 2, 5))
    anna.say("3 5")
    assert picks(ben.board) == ["bid 3 6", *(f"bid 4 {face}" for face in range(1, 7))]
    assert (buttons(ben.board), picks(anna.board)) == (["liar", "odds", "plan"], [])
    ben.post(button=ben.board.buttons[0][0].data)
    reveal = ben.board.reveal
    assert reveal.cups == [BoardCup(0, (1, 5), (True, True)), BoardCup(1, (2, 5), (False, True))]
    assert "doubts Anna's 3 fives" in plain(reveal.heading) and "3 fives (1 wild)" in plain(reveal.outcome)
    ben.say("1 2")
    assert (ben.board.reveal, anna.board.reveal.cups) == (None, reveal.cups)


def test_ranks_are_offered_after_the_roll_with_the_true_one_marked(rig):
    anna, ben = deal(rig, "/mia", (3, 1, 6, 6))
    anna.say("55")
    assert (picks(ben.board), buttons(ben.board)) == ([], ["roll", "liar", "odds", "plan"])
    ben.say("roll")
    assert (picks(ben.board), buttons(ben.board)) == (
        ["say 55", "say 66", "say 21"],
        ["blind", "odds", "plan"],
    )
    assert [pick.is_held for pick in ben.board.picks[0].picks] == [False, True, False]


def test_with_norepeat_the_board_gives_no_claim_away(rig):
    anna, ben = deal(rig, "/mia norepeat", (3, 1, 4, 1))
    anna.say("55")
    ben.say("roll")
    assert (len(picks(ben.board)), ben.board.claims) == (21, [])
    assert "55" not in plain(ben.board.text).replace(ben.board.table, "")


def test_a_latecomer_watches_without_dice(rig):
    anna, _ = deal(rig, "/liars", ())
    cleo = Visitor(rig, "Cleo")
    cleo.say(f"join {anna.board.table}")
    assert (cleo.board.is_booked, cleo.board.me, cleo.board.dice) == (True, None, ())
    assert (buttons(cleo.board), anna.board.latecomers) == (["leave"], ["Cleo"])


def test_every_button_reaches_the_page_with_its_table_and_its_command(rig):
    anna, ben = deal(rig, "/liars dice=2", (1, 5, 2, 5))
    anna.say("3 5")
    board = json.loads(ben.update.as_event().removeprefix(b"data: "))["boards"][-1]["board"]
    assert board["buttons"][0][0][-2:] == [board["table"], ["liar"]]
    assert board["picks"][0]["picks"][0]["button"][-2:] == [board["table"], ["bid", "3", "6"]]
    others = [loose_button("Yes", "link yes a:b"), Button("Open", url="https://example.org")]
    assert json.loads(wire.encode(others)) == [
        ["Yes", ":::link yes a:b", "", "", False, None, ["link", "yes", "a:b"]],
        ["Open", "", "", "https://example.org", False, None, []],
    ]


def test_cups_and_dice_in_a_text_say_what_to_draw(rig):
    anna, _ = deal(rig, "/mia cups=2", (3, 1, 6, 6))
    anna.say("dice")
    answer = anna.update.lines[-1].text
    assert Span("Red cup", "bold", "cup:red") in answer
    assert Span("31", "bold", "dice:31:31") in answer


def test_talk_and_reactions_come_as_data(rig):
    anna, ben = deal(rig, "/liars dice=2", (1, 5, 2, 5))
    anna.say("3 5")
    ben.say("liar")
    ben.post(button=ben.board.reveal.reactions[2].data)
    assert ben.board.reveal.chosen_reactions == [2]
    ben.say("well: 💬", is_talk=True, table=ben.board.table)
    bubbles = [line.bubble for line in anna.update.lines if line.bubble]
    assert [(each.name, each.words) for each in bubbles] == [("Ben", "well: 💬")]


def test_the_rules_in_force_come_one_by_one_with_the_names_of_house_rules(rig):
    anna, _ = deal(rig, "/mia lille", ())
    rules = rig.request("GET", f"/browser/tables/{anna.board.table}/rules", headers=anna.headers).json()
    assert " · ".join(point["name"] or point["meaning"] for point in rules["points"]) == plain(
        anna.board.rules
    )
    assert [point["name"] for point in rules["points"] if point["name"]] == ["Little Mia (31)"]


def test_perudos_lives_are_dice_and_every_seat_sees_a_palifico_round():
    game = palifico(BEN)
    ctx = game.app.view_context(game.table, Translator("en", CAPABILITIES))
    for player in (ANNA, BEN):
        drawn = board(ctx, player, player)
        assert drawn.lives_are_dice and "palifico" in plain(drawn.text).lower()


@pytest.mark.parametrize(("now", "is_explained"), [("12:00", False), ("21:00", True)])
def test_a_countdown_that_runs_through_quiet_hours_says_so(now, is_explained):
    game = MemoryTable("mia", now=f"2027-01-12 {now}")
    game.say(ANNA, "/timezone Berlin")
    game.begin()
    ctx = game.app.view_context(game.table, Translator("en", CAPABILITIES))
    for player in (ANNA, BEN):
        text = plain(board(ctx, player, player).text)
        assert ("4 hours a turn, plus quiet hours" in text) == is_explained
