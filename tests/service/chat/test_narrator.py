"""The narrator alone: who is told what, and when."""

import copy

from engine.moves import Call, Claim, Roll
from service.chat.messages import Board, Card, Post, Secret
from service.chat.narrator import narrate
from service.chat.narrator.audience import Audience, Recipient, Reply
from service.chat.narrator.where import reader_at
from service.chat.read_state import ReadState
from service.chat.text import plain
from service.chat.translator import Translator
from service.table.quiet import Quiet
from tests.support.memory_app import DEPLOYMENT
from tests.support.tables import Refereed

GROUP, ANNA, BEN, PHONE, PAGE = "tg:-1", "tg:1", "tg:2", "sms:+12025550123", "web:a"


def recipient(address, **details):
    return Recipient(address, Translator("en", DEPLOYMENT.channel(address).capabilities), **details)


class Narrated(Refereed):
    """Anna has opened with a 31, and Ben is next. Both are in the group."""

    def __init__(self, **ben):
        super().__init__(players=(ANNA, BEN, PHONE, PAGE), group=GROUP, quiet={BEN: ben.get("quiet")})
        self.read_state = ReadState()
        self.recipients = {player: recipient(player) for player in self.players}
        self.recipients |= {ANNA: recipient(ANNA, in_group=True), BEN: recipient(BEN, in_group=True, **ben)}
        self.dealt = self.tell(self.begin(3, 1))

    def tell(self, events, reply=None):
        """The messages, by address."""
        readers = {player: reader_at([device]) for player, device in self.recipients.items()}
        audience = Audience(
            self.table, events, self.now, DEPLOYMENT, self.read_state, readers, recipient(GROUP), reply
        )
        before, told = copy.deepcopy(self.table), {}
        for message in narrate(audience):
            told.setdefault(message.to, []).append(message)
        assert self.table == before
        return told


def kinds(told):
    return {to: [type(message) for message in messages] for to, messages in told.items()}


def test_a_deal_goes_to_the_card_the_opener_and_the_boards():
    told = Narrated().dealt
    assert kinds(told) == {GROUP: [Card], ANNA: [Secret], PAGE: [Post, Board]}
    assert told[ANNA][0].is_notice and "3️⃣1️⃣" in plain(told[ANNA][0].text)
    assert told[PAGE][1].dice == ()


def test_a_round_is_one_post_in_the_group_and_rides_in_a_phones_next_text():
    game = Narrated()
    game.tell(game.play(0, Claim(66)))
    told = game.tell(game.play(1, Call()))
    assert kinds(told)[GROUP] == [Post, Card] and PHONE not in told
    [closed] = told[BEN]
    assert closed.replaces_prompt and closed.silent and not closed.buttons
    game.tell(game.play(0, Claim(31)))
    game.dice = [6, 5]
    game.tell(game.play(1, Roll()))
    [text] = game.tell(game.play(1, Claim(65)))[PHONE]
    assert "Ben doubts Anna's 66. It was 31." in plain(text.text) and "ROLL or LIAR" in plain(text.text)
    assert game.read_state.unheard(2) == []


def test_a_player_with_no_private_chat_is_mentioned_on_a_new_card_without_dice():
    game = Narrated(reachable=False)
    told = game.tell(game.play(0, Claim(54)))
    [card] = told[GROUP]
    assert BEN not in told and card.fresh and card.is_notice
    assert [piece.ref for piece in card.text if getattr(piece, "style", "") == "mention"] == [BEN]


def test_news_waits_for_a_sleeper_and_the_group_is_silent_meanwhile():
    game = Narrated(quiet=Quiet("Europe/Berlin", 11 * 60, 13 * 60))
    told = game.tell(game.play(0, Claim(54)))
    assert BEN not in told and all(message.silent for message in told[GROUP])
    assert game.read_state.unheard(1)[-1].rank == 54
    assert "Anna says 54. Believe it?" in plain(game.tell(game.wait(3600))[BEN][0].text)


def test_a_reply_leads_the_message_and_goes_to_its_player_alone():
    told = Narrated().tell([], Reply(BEN, ["Noted."], in_private=True))
    assert {to: plain(message.text) for to, [message] in told.items()} == {BEN: "Noted."}
