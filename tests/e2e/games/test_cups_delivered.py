"""Several cups as Telegram and Twilio deliver them."""

import pytest

from tests.support.rig import MINUTE, posts_in

THIRTY_ONES = [3, 1] * 8


def pass_on_to_the_third_seat(rig, group, anna, ben):
    for user, move in ((ben, "/say 43"), (anna, "/say 32"), (ben, "/roll"), (ben, "/say 54")):
        rig.wait(10)
        user.say(move, group)


def with_buttons(user):
    return [message for message in user.chat.bot_messages[1:] if message.labels]


@pytest.fixture
def visit(rig):
    """Green, blue and red wait for Cleo."""
    group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
    rig.deal(group, [anna, ben, cleo], "/mia cups=each turn=24h quiet=off", THIRTY_ONES)
    pass_on_to_the_third_seat(rig, group, anna, ben)
    return group, cleo


def test_a_visit_by_taps_is_one_message_that_ends_with_no_keyboard(rig, visit):
    group, cleo = visit
    [prompt] = with_buttons(cleo)
    for colour, label in (("Green", "31"), ("Blue", "Liar!"), ("Red", "Liar!")):
        rig.wait(5)
        assert prompt.text.splitlines()[-1].startswith(f"{colour} cup")
        cleo.tap(prompt, label)
    assert cleo.chat.bot_messages[1:] == [prompt] and prompt.labels == []
    [reveals] = (post for post in posts_in(group) if " doubts " in post.text)
    assert reveals.text.count(" doubts ") == 2
    assert [cup["turn"] for cup in rig.tables()[0]["cups"]] == ["Anna", "Ben", "Ben"]


def test_a_typed_move_gets_a_new_message_and_leaves_no_dead_keyboard(rig, visit):
    _, cleo = visit
    cleo.say("31")
    assert with_buttons(cleo) == [cleo.chat.last] and "Blue cup" in cleo.chat.last.text
    for _ in range(2):
        rig.wait(5)
        cleo.say("liar")
    assert with_buttons(cleo) == []


def test_a_prompt_names_its_group_to_someone_at_several_tables(visit):
    _, cleo = visit
    assert "Friends" not in cleo.chat.last.text
    cleo.say("/liars")
    cleo.tap(with_buttons(cleo)[0], "31")
    assert "in Friends" in with_buttons(cleo)[0].text.splitlines()[-1]


def test_a_text_for_a_cup_whose_prompt_is_still_held_up_costs_nothing(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    dave = rig.twilio.phone("+12025550123", "Dave")
    anna.say("/mia cups=each quiet=off", group)
    ben.say("/join", group)
    dave.text(f"JOIN {rig.table().code} Dave")
    rig.chance.dice, rig.chance.opener = list(THIRTY_ONES), 0
    anna.say("/begin", group)
    pass_on_to_the_third_seat(rig, group, anna, ben)
    dave.text("31")
    rig.wait(10)
    with rig.workers_down():
        first = dave.text("LIAR")
        rig.clock.now += MINUTE
        dave.text("LIAR")
    rig.wait(MINUTE)
    rig.twilio.redeliver(first)
    assert rig.table().lives == (6, 5, 6) and "does not count" in dave.last.body

    dave.text("LIAR")
    assert rig.table().lives == (6, 4, 6)
