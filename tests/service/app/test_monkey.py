"""Random input of every kind, from every channel, must keep the promises that hold for any message."""

from random import Random

import pytest

from service.app.inputs import GroupChange, PlayerInput, ReachChange
from service.chat.buttons import MAX_DATA, ROW_LENGTH, read_button
from service.chat.gsm import segments, to_gsm
from service.chat.messages import Card, NewButtons, Popup, Post, Secret, TakeBack
from service.chat.text import plain
from service.chat.translator import LANGUAGES, Translator
from tests.support.memory_app import GROUP, MemoryApp, typed

PLAYERS = ["tg:1", "tg:2", "tg:3", "sms:+12025550123", "sms:+4915112345678", "web:cookie"]
NAMES = ["Alex", "Alex", "W" * 64, "🎲", "{name}", "李小龍", "[]{}~^|€"]
COMMON = "join|join|join {code}|join {code} {name}|begin|begin|back|resume|rematch|status"
RARE = (
    "new|new mia lives=2|new liars dice=2|new mia norepeat higher|new liars classic timeout=penalty|"
    "new mia cups=each|new liars cups=2 dice=1|new mia cups=6 timeout=penalty ends=9h|begin cups=each|"
    "chat hi @ben|poke|mute|mute alex|unmute|duel|duel alex liars|daily 13:00|daily off|replay|verify|"
    "stats alex|shake up|/shake x|rematch lives=1|rematch options|hello there|set sealed|"
    "new perudo|new perudo timeout=penalty|new perudo cups=2|calza|dudo|2 1|odds|learn|learn perudo|"
    "new liars solo|/meyer|"
    "vote yes|vote no|vote withdraw|set cups=3|"
    "new mia quick|new mia timeout=wait|new liars turn=3m ends=10m|addbot|addbot hard|set lives=1|set live|"
    "set x|options|roll|liar|blind|truth|54|mia|3 5|35|qty 2|face 6|listen|again|plan|plan auto|plan off|"
    "plan call 61|plan call 2 3|away|pause|leave|kick|kick #2|kick alex|abandon|dice|games|stats|rules|"
    "rules liars|help|/start|/start {code}|timezone|timezone Tokyo|timezone Berln|quiet|quiet 13-23|"
    "quiet off|language|language {language}|name {name}|forget|forget all|{code} status|{code} leave|"
    "{code} liar|{code} new mia|{code} away|lair||?"
)
YOUR_DICE = [Translator(language).words("Your dice: {dice}", dice="").strip() for language in LANGUAGES]


def random_input(app, chance, buttons):
    player, table = chance.choice(PLAYERS), chance.choice(app.tables() or [None])
    text = chance.choice((COMMON if chance.random() < 0.4 else RARE).split("|"))
    luck = chance.random()
    if luck < 0.03:
        states = (
            ["opted_in", "opted_in", "opted_out", "undelivered"]
            if player.startswith("sms")
            else ["open", "closed"]
        )
        return ReachChange(address=player, state=chance.choice(states))
    if luck < 0.05:
        what = chance.choice(["lost", "found", "member_left"])
        return GroupChange(group=GROUP, what=what, subject=player if what == "member_left" else "")
    if luck < 0.4 and table and table.turn and table.seats[table.turn.seat].player:
        player = table.seats[table.turn.seat].player
        text = (
            f"{table.code} {typed(chance.choice(table.cups.games[table.turn.cup].view(None).legal_moves()))}"
        )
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
    return PlayerInput(sender=player, text=text, **details)


def check_message(message, app):
    body, is_group = plain(message.text), message.to == GROUP
    assert not (
        is_group and (isinstance(message, Secret | Popup) or any(label in body for label in YOUR_DICE))
    )
    assert "2025550123" not in body and "15112345678" not in body
    if isinstance(message, TakeBack):
        assert message.subject and not body
    elif message.to.startswith("sms:"):
        assert body and to_gsm(body) == body and segments(body) <= 2 and not message.buttons, body
    elif message.to.startswith("tg:"):
        assert body or isinstance(message, Popup | NewButtons) or message.vanishes
        assert len(body) < 4000 and sum(map(len, message.buttons)) <= 100
    for row in message.buttons:
        assert 0 < len(row) <= ROW_LENGTH
        assert all(
            button.url or (read_button(button.data) and len(button.data) <= MAX_DATA) for button in row
        )


def check_records(app):
    for table in app.tables():
        for player in map(app.player, table.players()):
            assert player is None or (table.code in player.tables) == (not table.ending)
    for player in filter(None, map(app.player, PLAYERS)):
        assert all(player.id in app.table(code).players() for code in player.tables)


@pytest.mark.parametrize("seed", range(12))
def test_any_input_keeps_the_promises(seed):
    app, chance, buttons = MemoryApp(seed), Random(seed), []
    for _ in range(400):
        what = random_input(app, chance, buttons)
        sent = app.take(what)
        was_tap = isinstance(what, PlayerInput) and what.tap is not None
        assert sum(isinstance(message, Popup) for message in sent) == was_tap, what
        for made_at, message in app.wait(chance.choice([0, 0, 2, 2, 30, 600, 3 * 3600])):
            # Whoever was removed has no seat to keep that news for, so the outbox holds it until morning.
            may_be_made = isinstance(message, Card) or (isinstance(message, Post) and message.is_alert)
            assert may_be_made or not (message.quiet and message.quiet.covers(made_at))
            sent.append(message)
        for message in sent:
            check_message(message, app)
            buttons += [button.data for row in message.buttons for button in row if button.data]
        check_records(app)
    assert any(table.moves for table in app.tables())
    app.wait(90 * 24 * 3600)
    assert app.tables() == []
