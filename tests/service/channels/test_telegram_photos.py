"""A message with a picture is a photo with a caption, or else its words alone."""

import asyncio

import pytest

from service import pictures
from service.channels.telegram.sender import TelegramSender
from service.chat.buttons import loose_button
from service.chat.messages import Post, Secret
from service.chat.pictures import Ranked, StandingsPicture

PICTURE = StandingsPicture("Standings", "May", "In the lead", [Ranked("Anna", 1, 1100, "won 1 of 1")])


@pytest.fixture
def chat(rig):
    chat = rig.telegram.user("Anna").chat
    chat.started = True
    return chat


@pytest.fixture
def send(rig, chat):
    async def send_once(message):
        sender = TelegramSender(rig.settings, rig.store.channel_state, rig.clock)
        try:
            return (await sender.send(message)).kind
        finally:
            await sender.close()

    def send(text="Anna leads.", kind=Post, picture=PICTURE, **more):
        buttons = [[loose_button("Duel", "duel")]]
        message = kind(to=f"tg:{chat.id}", text=[text], buttons=buttons, picture=picture, **more)
        return asyncio.run(send_once(message))

    return send


def shown(chat):
    return [(bool(each.photo), each.text, *each.labels) for each in chat.bot_messages]


@pytest.mark.parametrize(
    "fault",
    [
        {"status": 400, "description": "Bad Request: not enough rights to send photos to the chat"},
        {"status": 413},
        {"status": 502},
    ],
)
def test_the_words_go_alone_if_the_photo_is_refused(rig, chat, send, fault):
    rig.telegram.fail_next("sendPhoto", **fault)
    assert send() == "sent" and shown(chat) == [(False, "Anna leads.", "Duel")]


def test_the_words_go_alone_if_drawing_fails(chat, send, monkeypatch):
    monkeypatch.setattr(pictures, "_jpeg", lambda picture: 1 / 0)
    assert send() == "sent" and shown(chat) == [(False, "Anna leads.", "Duel")]


def test_a_flood_limit_is_waited_out(rig, chat, send):
    rig.telegram.fail_next("sendPhoto", status=429)
    assert (send(), send()) == ("retry", "sent") and shown(chat) == [(True, "Anna leads.", "Duel")]


@pytest.mark.parametrize("text", ["x" * 1025, "🎲" * 513, "ש, " * 300 + "x"], ids=["long", "wide", "marked"])
def test_words_too_long_for_a_caption_go_whole_ahead_of_the_photo(chat, send, text):
    assert send(text) == "sent"
    words, photo = chat.bot_messages
    assert len(words.text) >= len(text) and words.labels == ["Duel"] and not words.photo
    assert photo.photo and photo.silent and not photo.text


def test_a_photo_takes_a_prompts_place_and_is_never_edited_as_text(chat, send):
    at_table = {"kind": Secret, "table": "K7QM"}
    send("Your turn", picture=None, is_prompt=True, **at_table)
    send(replaces_prompt=True, **at_table)
    assert shown(chat) == [(True, "Anna leads.", "Duel")]
    assert send("Again", picture=None, replaces_prompt=True, **at_table) == "sent"
    assert shown(chat)[-1] == (False, "Again", "Duel")
