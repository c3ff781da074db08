"""Every event, for a player with every kind of device: who is told, and what rings."""

import pickle
import re
from functools import cache
from typing import NamedTuple

import pytest

from service.app.records import Device, Player
from service.chat.messages import Board, Card, Popup, Post, Secret, TakeBack
from service.chat.text import Span, plain
from service.table.options import HOUR
from tests.support.memory_app import GROUP
from tests.support.memory_table import ANNA, BEN, DORA, MemoryTable
from tests.support.memory_table import CLEO as CHAT
from tests.support.memory_table import DAVE as PHONE
from tests.support.memory_table import WEBB as PAGE
from tests.support.rig import LoadedDice

APP = "web:app-cleo"
SCREENS = (PAGE, APP)


class Kind(NamedTuple):
    devices: tuple
    """The one used last comes first."""
    rung_at: str
    reads: tuple
    """Where they would see what does not ring."""
    screen: str = "attended"


IN_GROUP = (CHAT, GROUP)
KINDS = {
    "Telegram in the group": Kind((CHAT,), CHAT, IN_GROUP),
    "Telegram outside it": Kind((CHAT,), CHAT, (CHAT,)),
    "the group alone": Kind((CHAT,), GROUP, (GROUP,)),
    "SMS": Kind((PHONE,), PHONE, (PHONE,)),
    "an open page": Kind((PAGE,), PAGE, (PAGE,)),
    "a closed page with push": Kind((PAGE,), PAGE, (PAGE,), "push"),
    "the Mini App open": Kind((APP, CHAT), APP, (APP, GROUP)),
    # The store knows no difference between the two: see test_mini_app.py.
    "the Mini App minimised or closed": Kind((APP, CHAT), CHAT, (CHAT,), "unattended"),
    "the Mini App minimised or closed, in the group": Kind((APP, CHAT), CHAT, IN_GROUP, "unattended"),
    "Telegram, then SMS": Kind((PHONE, CHAT), PHONE, (PHONE,)),
    "SMS, then Telegram": Kind((CHAT, PHONE), CHAT, IN_GROUP),
    "an open page and Telegram": Kind((PAGE, CHAT), PAGE, (PAGE,)),
    "a page with push and Telegram": Kind((PAGE, CHAT), PAGE, (CHAT,), "push"),
    "a closed page and Telegram": Kind((PAGE, CHAT), CHAT, (CHAT,), "unattended"),
    "a page with push and SMS": Kind((PAGE, PHONE), PAGE, (PAGE,), "push"),
    "a closed page and SMS": Kind((PAGE, PHONE), PHONE, (PHONE,), "unattended"),
}


class Game(MemoryTable):
    """A lobby of Anna, Ben, me and Dora, in that order. The others are in the group."""

    def __init__(self, kind):
        self.kind, self.id = kind, kind.devices[-1]
        on_card = [CHAT] if kind.rung_at == GROUP else []
        super().__init__(None, (ANNA, BEN, DORA, *{CHAT} & {*kind.devices}), on_card=on_card)
        self.players = (ANNA, BEN)
        self.open("mia lives=2 survivor")
        self.say(self.id, f"/join {self.code}", group=GROUP if GROUP in kind.reads else None)
        self.say(DORA, "/join", group=GROUP)
        person = self.app.player(self.id)
        person.taught = ["mia"]  # By SMS, talk waits behind a first game's lessons.
        for address in kind.devices[:-1]:
            device = Device(address, 2, CHAT if address == APP else None, reachable=True, welcomed=True)
            person.set_devices([device, *person.devices])
            self.app.put(Player(address, plays_as=self.id))
        self.app.screens = dict.fromkeys(SCREENS, kind.screen)
        self.i_say("/timezone UTC")

    def i_say(self, *texts):
        device = self.kind.devices[0]
        return self.say(device, *texts, group=GROUP if self.kind.rung_at == GROUP else None)

    def others(self, player, *texts, **details):
        return self.say(player, *texts, group=GROUP, **details)

    def up_to_me(self):
        """The others move until it is my turn."""
        while not self.table.waits_for(self.id):
            player, claims = self.table.seats[self.table.turns[0].seat].player, self.table.game.claims
            self.others(
                player, *(["/roll"] if claims else []), f"/say {(31, 32, 41, 42, 43, 51)[len(claims)]}"
            )
        return self

    def from_here(self):
        self.forget_messages()
        return self

    @property
    def messages(self):
        return [each for _, each in self.sent if not isinstance(each, Popup | TakeBack)]

    def rings(self):
        """Each message that would ring for me. A screen's `ring` is pushed unless it is in view."""
        return [each for each in self.messages if self._rings(each)]

    def _rings(self, message):
        if message.to == GROUP:
            mentions = [
                each.ref for each in message.text if isinstance(each, Span) and each.style == "mention"
            ]
            is_post = not isinstance(message, Card) or message.fresh
            return GROUP in self.kind.reads and is_post and not message.silent and mentions in ([], [CHAT])
        if message.to in SCREENS:
            return message.ring is not None
        return message.to == PHONE or (message.to == CHAT and not message.silent)

    def read(self):
        seen = (each for each in self.messages if each.to in self.kind.reads and not isinstance(each, Board))
        return "\n".join(plain(each.text) for each in seen)


@cache
def _lobby(kind):
    game = Game(KINDS[kind]).from_here()
    game.app.chance = game.app.dice.chance = None
    return pickle.dumps(game)


def lobby(kind):
    game = pickle.loads(_lobby(kind))
    game.app.chance = game.app.dice.chance = LoadedDice(1)
    return game


def my_turn(game):
    game.begin().others(ANNA, "/say 31")
    game.from_here().up_to_me()


def a_nudge(game):
    game.begin().up_to_me().from_here().wait(2 * HOUR + 60)


def a_poke(game):
    game.begin().up_to_me().wait(HOUR)
    game.from_here().others(ANNA, "/poke")


def my_time_runs_out(game):
    game.begin().up_to_me().wait(4 * HOUR - 60)
    game.from_here().wait(2 * 60 + 30)


def my_penalty(game):
    game.others(ANNA, "/options timeout=penalty")
    my_time_runs_out(game)


def a_vote_against_me(game):
    game.begin().from_here().others(ANNA, "/kick #3")


def my_removal(game):
    game.begin().from_here().others(ANNA, "/kick #3", is_admin=True)


def my_removal_from_the_lobby(game):
    game.from_here().others(ANNA, "/kick #3", is_admin=True)


def my_last_life(game):
    game.begin().up_to_me().i_say("/roll", "/say 21")
    game.from_here().others(DORA, "/liar")


def a_vote_that_asks_me(game):
    game.begin().from_here().others(ANNA, "/abandon")


def a_rematch(game):
    game.begin().others(ANNA, "/abandon", is_admin=True)
    game.from_here().others(ANNA, "/rematch")


def the_daily_table(game):
    game.begin().others(ANNA, "/timezone UTC", "/daily 15:00")
    game.others(ANNA, "/abandon", is_admin=True)
    game.from_here().wait(4 * HOUR)


def the_end(game):
    game.begin().up_to_me().from_here().others(ANNA, "/abandon", is_admin=True)


def a_lost_life(game):
    game.begin().up_to_me().i_say("/roll", "/say 66")
    game.from_here().others(DORA, "/liar")


def my_bluff_gets_through(game):
    game.begin().up_to_me().i_say("/roll", "/say 41")
    game.from_here().others(DORA, "/roll", "/say 42")


def a_new_deal(game):
    game.begin().from_here().others(DORA, "/leave")


def a_pause(game):
    game.begin().from_here().others(ANNA, "/pause", "/resume")


def a_votes_end(game):
    game.begin().others(ANNA, "/abandon")
    game.from_here().others(BEN, "/vote no")
    game.others(DORA, "/vote no")


def new_options(game):
    game.from_here().others(ANNA, "/options lives=5")


def talk(game):
    game.begin().from_here().say(ANNA, "/chat good luck")


RINGS = {
    my_turn: "32",
    a_nudge: "Still your turn",
    a_poke: "Anna",
    my_time_runs_out: "ran out of time",
    my_penalty: "ran out of time and lose",
    a_vote_against_me: "Anna votes to remove",
    my_removal: "removed",
    my_removal_from_the_lobby: "removed",
    my_last_life: "(is|are) out",
    a_vote_that_asks_me: "Anna votes to end",
    a_rematch: "rematch",
    the_daily_table: "Today's table",
    the_end: "abandoned",
}
QUIET = {
    a_lost_life: "66",
    my_bluff_gets_through: "bluff got through",
    a_new_deal: "Dora (has )?left",
    a_pause: "Anna paused",
    a_votes_end: "vote to end the game is off",
    new_options: "5 lives",
    talk: "good luck",
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_event_is_told_and_rings_once_or_not_at_all(kind):
    faults = []
    for event, words in (RINGS | QUIET).items():
        event(game := lobby(kind))
        rung = [each.to for each in game.rings() if event in RINGS or not each.is_notice]
        is_the_groups = event in (the_end, the_daily_table) and GROUP in game.kind.reads
        if is_the_groups and game.kind.screen == "attended":
            rung = [each for each in rung if each not in SCREENS]  # One that is in view gets no push.
        if rung != [GROUP if is_the_groups else game.kind.rung_at] * (event in RINGS):
            faults.append(f"{event.__name__} rings at {rung}")
        if event in QUIET:  # It may wait for my next message.
            (game if game.table.game else game.begin()).up_to_me()
        is_secret = event is my_bluff_gets_through and game.kind.reads == (GROUP,)
        if bool(re.search(words, game.read())) == is_secret:
            faults.append(f"{event.__name__} is told as {game.read()!r}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_rings_in_my_night(kind):
    for event in (my_turn, a_vote_against_me, my_removal, a_vote_that_asks_me, a_rematch, the_end):
        game = lobby(kind)
        game.i_say("/quiet 12:00-20:00")
        game.wait(2 * HOUR)
        event(game)
        for message in game.rings():
            night = message.ring.quiet if message.ring else message.quiet
            assert night and night.covers(game.app.now), (event.__name__, message)


@pytest.mark.parametrize(
    ("event", "headline"),
    [
        (a_vote_against_me, "There is a vote"),
        (my_removal, "You were removed"),
        (my_penalty, "You lost a life"),
        (my_last_life, "You are out"),
        (a_rematch, "rematch"),
    ],
)
def test_a_push_says_what_has_happened_and_names_nobody(event, headline):
    event(game := lobby("a closed page with push"))
    [pushed] = (plain(each.ring.text) for each in game.rings())
    assert headline in pushed and "Anna" not in pushed


@pytest.mark.parametrize("kind", [name for name, kind in KINDS.items() if kind.rung_at != GROUP])
def test_a_votes_notice_is_taken_back_when_it_fails_or_lapses_or_the_game_ends(kind):
    for end in (
        lambda game: [game.others(player, "/vote no") for player in (BEN, DORA)],
        lambda game: game.wait(game.table.votes[0].expires - game.app.now + 1),
        lambda game: game.others(ANNA, "/abandon", is_admin=True),
    ):
        a_vote_that_asks_me(game := lobby(kind))
        shown = {
            (each.to, each.subject) for each in game.messages if each.subject and each.to in game.kind.devices
        }
        end(game)
        assert shown and shown <= {
            (each.to, each.subject) for _, each in game.sent if isinstance(each, TakeBack)
        }


@pytest.mark.parametrize("kind", [name for name, kind in KINDS.items() if kind.rung_at == CHAT])
@pytest.mark.parametrize("event", [the_end, my_time_runs_out])
def test_a_prompt_in_my_chat_does_not_outlive_its_turn(kind, event):
    event(game := lobby(kind))
    last = [each for each in game.to(CHAT) if isinstance(each, Secret)][-1]
    assert not last.is_prompt and (last.replaces_prompt or last.turn == 0)


def test_the_loser_of_the_last_call_reads_the_end_in_their_own_chat():
    game = MemoryTable("mia lives=1", (ANNA, BEN)).begin()
    game.say(ANNA, "66")
    game.say(BEN, "liar")
    assert re.search("🏆 Ben wins", game.last(ANNA)) and game.to(ANNA)[-1].silent
    assert not any("waits for" in text for text in game.texts(ANNA))
    assert [type(each) for each in game.to(GROUP) if not each.silent] == [Card, Post]


@pytest.mark.parametrize("kind", ["Telegram in the group", "Telegram outside it", "SMS", "an open page"])
def test_someone_who_is_removed_is_not_said_to_have_left(kind):
    game = lobby(kind).begin().from_here()
    game.others(ANNA, "/kick Dora", is_admin=True)
    assert "Dora is removed" in game.up_to_me().read() and "left" not in game.read()


def test_a_phone_is_told_how_to_answer_a_vote():
    a_vote_that_asks_me(game := lobby("SMS"))
    assert "ABANDON agrees, VOTE no refuses" in game.read()
