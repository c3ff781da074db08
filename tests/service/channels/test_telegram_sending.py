"""What Telegram's sender makes of each message, and of each refusal."""

import asyncio
import io

import aiohttp
import pytest
import segno

from service.app.inputs import GroupChange, ReachChange
from service.channels.telegram.sender import TelegramSender
from service.chat.buttons import loose_button
from service.chat.messages import Card, Post, Secret
from service.chat.text import Span
from tests.support.machine import free_port
from tests.support.rig import card_in


@pytest.fixture
def send(rig):
    """Each message by a new sender, as any worker may send the next."""

    async def send_once(message):
        sender = TelegramSender(rig.settings, rig.store.channel_state, rig.clock)
        try:
            return await sender.send(message)
        finally:
            await sender.close()

    return lambda message: asyncio.run(send_once(message))


@pytest.fixture
def anna(rig):
    anna = rig.telegram.user("Anna")
    anna.chat.started = True
    return anna


def secret(user, text, turn=1, table="K7QM", **options):
    buttons = [[loose_button(f"{text} button", "roll")]] if options.get("is_prompt") else []
    return Secret(to=f"tg:{user.id}", table=table, turn=turn, text=[text], buttons=buttons, **options)


def shown(user):
    return [(message.text, *message.labels) for message in user.chat.bot_messages]


def test_a_visit_made_by_taps_is_one_message(send, anna):
    send(secret(anna, "red", is_prompt=True))
    assert send(secret(anna, "blue", 2, is_prompt=True, replaces_prompt=True)).kind == "sent"
    assert shown(anna) == [("blue", "blue button")]
    send(secret(anna, "done", 3, replaces_prompt=True))
    assert shown(anna) == [("done",)]
    send(secret(anna, "later", 4, replaces_prompt=True))
    assert shown(anna) == [("done",), ("later",)]


def test_a_prompt_that_was_deleted_is_posted_anew(send, anna):
    send(secret(anna, "red", is_prompt=True))
    anna.chat.remove(anna.chat.last, "Anna")
    send(secret(anna, "blue", 2, is_prompt=True, replaces_prompt=True))
    send(secret(anna, "green", 3, is_prompt=True, replaces_prompt=True))
    assert shown(anna) == [("green", "green button")]


def test_a_prompt_keeps_its_buttons_until_the_next_prompt_or_turn_of_its_table(send, anna):
    send(secret(anna, "first", is_prompt=True))
    send(secret(anna, "dice"))
    send(secret(anna, "help", None))
    send(secret(anna, "elsewhere", 9, "B2CD", is_prompt=True))
    assert shown(anna)[0] == ("first", "first button")
    send(secret(anna, "nudge", is_prompt=True))
    assert shown(anna)[0] == ("first",) and shown(anna)[-1] == ("nudge", "nudge button")
    send(secret(anna, "too late", 2))
    assert [entry for entry in shown(anna) if len(entry) > 1] == [("elsewhere", "elsewhere button")]


def test_buttons_that_cannot_be_removed_do_not_repeat_the_new_prompt(rig, send, anna):
    send(secret(anna, "first", is_prompt=True))
    rig.telegram.fail_next("editMessageReplyMarkup")
    assert send(secret(anna, "second", 2, is_prompt=True)).kind == "sent"


def test_a_notice_that_the_card_shows_already_counts_as_sent(rig, send):
    group, _ = rig.friends("Anna")
    card = {"to": f"tg:{group.id}", "table": "K7QM", "turn": 1, "text": ["Anna's turn"]}
    kinds = [send(Card(**card, is_notice=is_notice)).kind for is_notice in (False, False, True)]
    assert kinds == ["sent", "dropped", "sent"] and len(group.history) == 1


def test_a_notice_that_cannot_arrive_says_that_the_chat_is_closed_or_lost(rig, send, anna):
    send(secret(anna, "red", is_prompt=True))
    anna.deactivate()
    outcome = send(secret(anna, "blue", 2, is_prompt=True, replaces_prompt=True, is_notice=True))
    assert (outcome.kind, outcome.news) == ("dropped", ReachChange(address=f"tg:{anna.id}", state="closed"))
    outcome = send(Card(to="tg:-1", table="K7QM", turn=1, text=["Anna's turn"], is_notice=True))
    assert (outcome.kind, outcome.news) == ("dropped", GroupChange(group="tg:-1", what="lost"))


@pytest.mark.parametrize("refusal", ["CHAT_RESTRICTED", "have no write access to the chat"])
def test_a_group_in_which_the_bot_may_not_write_pauses_its_table(rig, refusal):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben])
    rig.telegram.fail_next(chat=group, status=400, times=99, description=f"Bad Request: {refusal}")
    anna.tap(card_in(group), "43")
    assert rig.table().status == "paused"


def test_a_send_that_takes_twelve_seconds_posts_one_card(rig, monkeypatch):
    request, delays = aiohttp.ClientSession._request, [12]

    async def answer_slowly(session, method, url, **options):
        """Telegram posts the message. Its answer is late only for a client that would not have waited."""
        response = await request(session, method, url, **options)
        if url.endswith("/sendMessage") and delays:
            await response.read()
            if delays.pop() > options["timeout"].total:
                raise TimeoutError
        return response

    group, anna = rig.friends("Anna")
    monkeypatch.setattr(aiohttp.ClientSession, "_request", answer_slowly)
    anna.say("/mia", group)
    rig.wait(30)
    assert group.bot_messages == [card_in(group)] and not delays


def test_a_link_with_a_qr_code_is_a_photo_with_its_text_as_the_caption(send, anna):
    url, picture = "https://dice.example/?link=CODE", io.BytesIO()
    send(Post(to=f"tg:{anna.id}", text=["Open ", Span(url, "link", url)], qr="/?link=CODE"))
    segno.make_qr(url).save(picture, kind="png", scale=10)
    assert (anna.chat.last.text, anna.chat.last.file) == (f"Open {url}", ("qr.png", picture.getvalue()))


def test_calls_go_through_the_proxy_that_the_environment_names(rig, send, anna, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("no_proxy", "")
    assert send(secret(anna, "red")).kind == "retry"
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert send(secret(anna, "red")).kind == "sent"
