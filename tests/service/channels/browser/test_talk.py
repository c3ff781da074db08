import asyncio

import pytest

from service.channels.browser.sender import BrowserSender
from service.chat.messages import Card, NewButtons
from service.chat.text import plain
from service.store import feeds
from tests.service.channels.browser.test_board import buttons, deal
from tests.support.browser import Visitor
from tests.support.rig import POLLING


@pytest.fixture
def rig(new_rig):
    with new_rig(browser=True, **POLLING) as rig:
        yield rig


def talk(visitor, text):
    visitor.say(text, is_talk=True, table=visitor.board.table)


def heard(visitor):
    return [(line.kind, line.speaker, line.text[-1].text) for line in visitor.update.lines if line.speaker]


def test_talk_is_never_a_command_and_a_refusal_is_for_its_sender_alone(rig):
    anna, ben = deal(rig, "/liars", ())
    talk(anna, "bid 2 3")
    assert heard(anna) == heard(ben) == [("talk", "Anna", "bid 2 3")]
    assert rig.table().moves == 0

    before = ben.update
    talk(anna, "x" * 201)
    refusal = anna.update.lines[-1]
    assert (refusal.kind, "too long" in plain(refusal.text), ben.update) == ("answer", True, before)

    ben.say("/mute")
    talk(anna, "hello?")
    assert (len(heard(anna)), len(heard(ben))) == (2, 1)


def test_free_text_goes_to_the_table_on_show_once_its_button_is_pressed(rig):
    anna, ben = deal(rig, "/liars", ())
    code = anna.board.table
    anna.say("/mia")
    anna.say("nice bluff Ben", table=code)
    assert heard(ben) == []
    anna.post(button=anna.update.lines[-1].buttons[0][0].data, table=code)
    assert heard(ben) == [("talk", "Anna", "nice bluff Ben")]


def test_whoever_waits_can_poke_and_a_result_outlasts_the_lines_after_it(rig, monkeypatch):
    anna, ben = deal(rig, "/liars", ())
    assert ("poke" in buttons(anna.board), "poke" in buttons(ben.board)) == (False, True)
    ben.say("/leave")
    monkeypatch.setattr(feeds, "LENGTH", 3)
    for _ in range(3):
        anna.say("/verify")
    assert anna.board.has_proof
    assert f"http://127.0.0.1:{rig.settings.port}/proof/{anna.board.table}" in plain(
        anna.update.lines[-1].text
    )


def test_changes_to_earlier_messages_add_no_line(rig):
    anna = Visitor(rig)
    sender = BrowserSender(rig.store)
    for message in (NewButtons(to=anna.player, text=[], key=1), Card(to=anna.player, text=[], vanishes=True)):
        assert asyncio.run(sender.send(message)).kind == "sent"
    assert anna.update.lines == []
