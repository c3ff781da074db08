"""Random input of every kind, from every channel, must keep the promises that hold for any message."""

from random import Random

import pytest

from service.chat.addresses import medium_of
from service.chat.buttons import MAX_DATA, ROW_LENGTH, read_button
from service.chat.gsm import segments, to_gsm
from service.chat.messages import Answer, Card, Secret
from service.chat.text import plain
from service.chat.voice import LANGUAGES
from service.desk.inputs import GroupNews, Reach, Said
from tests.desk.office import GROUP, Office, typed

PLAYERS = ["tg:1", "tg:2", "tg:3", "sms:+12025550123", "sms:+4915112345678", "web:cookie"]
NAMES = ["Alex", "Alex", "W" * 64, "🎲", "{name}", "李小龍", "[]{}~^|€"]
COMMON = "join|join|join {code}|join {code} {name}|begin|begin|back|resume|rematch|status"
RARE = (
    "new|new mia lives=2|new liars dice=2|new mia norepeat higher|new liars classic timeout=penalty|"
    "new mia quick|new mia timeout=wait|new liars turn=3m ends=10m|addbot|addbot hard|set lives=1|set live|"
    "set x|options|roll|liar|blind|truth|54|mia|3 5|35|qty 2|face 6|listen|again|plan|plan auto|plan off|"
    "plan call 61|plan call 2 3|away|pause|leave|kick|kick #2|kick alex|abandon|dice|games|stats|rules|"
    "rules liars|help|/start|/start {code}|timezone|timezone Tokyo|timezone Berln|quiet|quiet 13-23|"
    "quiet off|language|language {language}|name {name}|forget|forget all|{code} status|{code} leave|"
    "{code} liar|{code} new mia|{code} away|lair||?"
)


def random_input(office, chance, buttons):
    player, table = chance.choice(PLAYERS), chance.choice(office.tables() or [None])
    text = chance.choice((COMMON if chance.random() < 0.4 else RARE).split("|"))
    luck = chance.random()
    if luck < 0.03:
        states = (
            ["opted_in", "opted_in", "opted_out", "undelivered"]
            if player.startswith("sms")
            else ["open", "closed"]
        )
        return Reach(player=player, state=chance.choice(states))
    if luck < 0.05:
        what = chance.choice(["lost", "found", "member_left"])
        return GroupNews(group=GROUP, what=what, subject=player if what == "member_left" else "")
    if luck < 0.4 and table and table.turn and table.seats[table.turn.seat].player:
        player = table.seats[table.turn.seat].player
        text = f"{table.code} {typed(chance.choice(table.game.view(None).legal_moves()))}"
    text = text.format(
        code=table.code if table else "K7QM", name=chance.choice(NAMES), language=chance.choice(LANGUAGES)
    )
    details = {"zone": chance.choice([None, None, "Europe/Berlin"])}
    if player.startswith("tg"):
        details |= {"name": chance.choice(NAMES), "group": chance.choice([GROUP, GROUP, None])}
        details["is_admin"] = chance.random() < 0.1
    if luck > 0.8 and buttons and not player.startswith("sms"):
        details["target"], text = read_button(chance.choice(buttons[-80:]))
        details["tap"] = "1" if player.startswith("tg") else None
    return Said(player=player, text=text, **details)


def check_message(message, office):
    body, is_group = plain(message.text), message.to == GROUP
    assert not (is_group and (isinstance(message, Secret | Answer) or "Your dice" in body))
    assert "2025550123" not in body and "15112345678" not in body
    if medium_of(message.to) == "text":
        assert body and to_gsm(body) == body and segments(body) <= 2 and not message.buttons, body
    elif medium_of(message.to) == "chat":
        assert body or isinstance(message, Answer)
        assert len(body) < 4000 and sum(map(len, message.buttons)) <= 100
    for row in message.buttons:
        assert 0 < len(row) <= ROW_LENGTH
        assert all(
            button.url or (read_button(button.data) and len(button.data) <= MAX_DATA) for button in row
        )


def check_records(office):
    for table in office.tables():
        for player in map(office.player, table.players()):
            assert player is None or (table.code in player.tables) == (not table.ending)
    for player in filter(None, map(office.player, PLAYERS)):
        assert all(player.id in office.table(code).players() for code in player.tables)


@pytest.mark.parametrize("seed", range(12))
def test_any_input_keeps_the_promises(seed):
    office, chance, buttons = Office(seed), Random(seed), []
    for _ in range(400):
        what = random_input(office, chance, buttons)
        sent = office.take(what)
        was_tap = isinstance(what, Said) and what.tap is not None
        assert sum(isinstance(message, Answer) for message in sent) == was_tap, what
        for made_at, message in office.wait(chance.choice([0, 0, 2, 2, 30, 600, 3 * 3600])):
            assert isinstance(message, Card) or not (message.quiet and message.quiet.covers(made_at))
            sent.append(message)
        for message in sent:
            check_message(message, office)
            buttons += [button.data for row in message.buttons for button in row if button.data]
        check_records(office)
    assert any(table.moves for table in office.tables())
    office.wait(40 * 24 * 3600)
    assert office.tables() == []
