"""The read-only routes behind the page's screens, and the alerts that it shows."""
# ruff: noqa: F811

import pytest

from service.chat.text import plain
from service.features import FEATURES
from service.games import GAMES
from tests.service.channels.browser.test_board import buttons, deal, rig  # noqa: F401
from tests.support.browser import Visitor
from tests.support.rig import HOUR

_OF_FEATURES = [path.removeprefix("tables/{code}/") for path in FEATURES.screens if "{code}" in path]
TABLE_SCREENS = ("rules", "choices", "lobby", "reveals/0", *_OF_FEATURES)


def get(visitor, path):
    return visitor.rig.request("GET", f"/browser/{path}", headers=visitor.headers)


def at_table(visitor, screen):
    return get(visitor, f"tables/{visitor.board.table}/{screen}").json()


def alerts(visitor):
    return [plain(line.text) for line in visitor.update.lines if line.is_alert and not line.is_secret]


def test_a_tables_screens_are_for_those_at_it(rig):
    anna, _ = deal(rig, "/mia", ())
    stranger, code = Visitor(rig), anna.board.table
    for screen in TABLE_SCREENS:
        assert get(anna, f"tables/{code}/{screen}").status_code == 200
        assert get(stranger, f"tables/{code}/{screen}").status_code == 404
    for path in ("rules/chess", "invitations/A2AAAA", "invitations/a*", "tables/x/rules"):
        assert get(anna, path).status_code == 404
    assert get(stranger, f"invitations/{code}").json()["names"] == ["Anna", "Ben"]
    assert (
        rig.request("GET", f"/browser/invitations/{code}", headers={"host": "localhost"}).status_code == 401
    )


def test_no_screen_depends_on_anothers_hidden_dice(rig):
    def seen_by_ben(dice):
        anna, ben = deal(rig, "/mia", dice)
        anna.say("43")
        ben.say("roll")
        ben.say("54")
        anna.say("liar")
        code, stamp = ben.board.table, rig.table(ben.board.table).stamp
        texts = (get(ben, f"tables/{code}/{screen}").text for screen in TABLE_SCREENS)
        return [text.replace(f"{code}:{stamp}", "").replace(f'"{code}"', "") for text in texts]

    assert seen_by_ben((4, 3, 5, 1, 1, 1)) == seen_by_ben((6, 6, 5, 1, 2, 2))


@pytest.mark.parametrize("game", GAMES)
def test_every_option_on_offer_can_be_chosen(rig, game):
    anna = Visitor(rig, "Anna")
    anna.say(f"/new {game}")

    def choices():
        groups = at_table(anna, "choices")
        return {(group["heading"], each["button"][0]): each for group in groups for each in group["choices"]}

    # The first of each group.
    for key, choice in {key[0]: (key, each) for key, each in reversed(choices().items())}.values():
        anna.post(button=choice["button"][1])
        is_switch = choice["button"][1].endswith(("=on", "quiet=off"))
        assert choices()[key]["is_chosen"] == (not choice["is_chosen"] if is_switch else True), key


def test_the_replay_charts_the_lives_and_shows_uncalled_dice_only_at_the_end(rig):
    anna, ben = deal(rig, "/mia lives=2", (3, 1, 4, 1, 3, 2))
    for player, move in ((anna, "43"), (ben, "roll"), (ben, "54"), (anna, "liar")):
        player.say(move)
    replay = at_table(anna, "replay")
    assert (replay["lives"], replay["rolls"], replay["has_proof"]) == ([[2, 2], [2, 1]], [], False)
    ben.say("/leave")
    replay = at_table(anna, "replay")
    assert (replay["lives"][-1], sorted(map(sorted, replay["rolls"]))) == ([2, 0], [[1, 3], [1, 4]])


def test_a_timeout_and_the_end_of_a_table_are_pointed_out(rig):
    anna, ben = deal(rig, "/liars quiet=off", ())
    rig.wait(4 * HOUR + 60)
    assert (alerts(anna), alerts(ben)) == (["⏰ You ran out of time, so a stand-in takes the seat."], [])
    ben.say("/abandon")
    assert (alerts(anna)[-1], alerts(ben)) == (f"Ben has ended table {anna.board.table}.", [])


@pytest.mark.parametrize(
    ("moves", "told"),
    [
        (["65"], "Your plan has made its move."),
        (["43", "liar"], "Your plan has lapsed, as its round is over."),
    ],
)
def test_the_end_of_a_plan_is_told_to_its_owner_alone(rig, moves, told):
    anna, ben = deal(rig, "/mia quiet=off", (3, 1))
    ben.say("/plan auto")
    ben.say("/plan off")
    ben.say("/plan call 65")
    for player, move in zip((anna, ben), moves, strict=False):
        player.say(move)
    rig.wait(20)
    assert (alerts(ben), alerts(anna)) == ([told], [])


def test_with_norepeat_the_claims_maker_gets_a_button_to_repeat_it(rig):
    anna, ben = deal(rig, "/mia norepeat", ())
    anna.say("55")
    assert "again" not in buttons(anna.board) and {"listen", "again"} <= set(buttons(ben.board))
    ben.say("/again")
    assert "again" in buttons(anna.board)
    assert "Ben asks Anna to repeat" in plain(anna.board.text) and "/" not in plain(anna.board.text)
    anna.say("/again")
    assert "Anna repeats" in plain(ben.board.text) and "55" not in plain(ben.board.text)


def test_a_round_is_played_back_with_its_cup_though_i_have_since_claimed_in_another(rig):
    anna, ben = deal(rig, "/mia cups=2", [3, 1] * 9)
    anna.say("55")
    ben.say("41")
    ben.say("liar")
    anna.say("roll")
    anna.say("42")
    assert rig.table().moves == 5
    assert [each["colour"] for each in at_table(anna, "reveals/0")] == ["red"]


@pytest.mark.parametrize(
    ("command", "bots", "progress", "offer"),
    [
        ("/mia", 1, "has not begun", "Take a seat"),
        ("/liars", 7, "full", None),
        ("/duel mia", 0, "begins as soon as you accept", "Accept and begin"),
    ],
)
def test_an_invitation_says_what_its_button_will_do(rig, command, bots, progress, offer):
    anna = Visitor(rig, "Anna")
    for text in (command, *["/addbot"] * bots):
        anna.say(text)
    seats = rig.table().seats
    invitation = get(Visitor(rig), f"invitations/{anna.board.table}").json()
    assert progress in str(invitation["progress"]) and invitation["offer"] == offer
    assert rig.table().seats == seats


@pytest.mark.parametrize(("turn", "applies"), [("4h", True), ("5m", False)])
def test_quiet_hours_look_on_only_if_they_apply(rig, turn, applies):
    anna = Visitor(rig, "Anna")
    anna.say(f"/mia turn={turn}")
    choices = (each for group in at_table(anna, "choices") for each in group["choices"])
    [quiet] = (each for each in choices if each["button"][0] == "Quiet hours")
    assert (quiet["is_chosen"], not quiet.get("is_disabled")) == (applies, applies)


@pytest.mark.parametrize("game", GAMES)
def test_the_rules_name_no_command_and_no_typed_bid(rig, game):
    text = "".join(map(str, get(Visitor(rig), f"rules/{game}").json()["text"]))
    assert "/" not in text and "such as 3 5" not in text


def test_my_circles_are_listed_by_name_and_open_to_their_members_alone(rig):
    anna, ben = deal(rig, "/mia lives=1", [3, 1])
    anna.say("/say 66")
    ben.say("/liar")
    ben.say("/name Sasha")
    [circle] = get(anna, "circles").json()
    assert (circle["title"], circle["group"]) == ("Sasha", "")
    path, stranger = f"circles/{circle['key']}/standings", Visitor(rig)
    rows = get(anna, path).json()["all_time"]
    assert [(row["rank"], row["name"]) for row in rows] == [(1, "Sasha"), (2, "Anna")]
    assert get(stranger, "circles").json() == get(stranger, path).json()["all_time"] == []


def test_the_page_offers_no_vote_that_cannot_pass_and_names_the_price_of_ending(rig):
    anna, ben = deal(rig, "/mia", [3, 1])
    anna.say("/say 66")
    ben.say("/liar")
    behind, ahead = (str(at_table(each, "choices")) for each in (anna, ben))
    assert "rated as having left" in behind and "rated as having left" not in ahead
    assert "Vote to remove" not in behind + ahead
