"""Linking devices, and playing on them, in a `MemoryApp`."""

import re

from service.app.storage import person_at
from service.chat.messages import Board
from service.chat.text import plain


def told(messages, to):
    return "\n".join(plain(each.text) for each in messages if each.to == to and not isinstance(each, Board))


def code_in(text):
    return re.search(r"LINK ([A-Z0-9]{8,})", text)[1]


def offer(app, device):
    return code_in(told(app.say(device, "/link"), device))


def link(app, first, second):
    app.say(second, f"LINK {offer(app, first)}")
    app.say(second, "/link yes")
    assert "Linked!" in told(app.say(first, "/link yes"), second)


def are_one(app, *devices):
    return len({getattr(person_at(app, each), "id", each) for each in devices}) == 1


def open_table(app, opener, *others, options="quiet=off", group=None):
    before = {table.code for table in app.tables()}
    app.say(opener, f"/mia {options}", group=group)
    (code,) = {table.code for table in app.tables()} - before
    for other in others:
        app.say(other, f"/join {code}", group=group)
    app.say(opener, f"{code} begin", group=group)
    return code


def bring_turn_to(app, code, device, rival):
    """Returns the messages of the rival's move, which hands the turn over."""
    for _ in range(4):
        table, app.now = app.table(code), app.now + 10
        mover = device if table.waits_for(person_at(app, device).id) else rival
        messages = app.say(mover, f"{code} liar" if table.game.claims else f"{code} say 31")
        if mover == rival and app.table(code).waits_for(person_at(app, device).id):
            return messages
    raise AssertionError("the turn never came")


def notices(messages):
    return [each.to for each in messages if each.is_notice]


def play_out(app, code, *devices):
    while not (table := app.table(code)).ending:
        mover = next(each for each in devices if table.waits_for(person_at(app, each).id))
        app.now += 10
        app.say(mover, f"{code} liar" if table.game.claims else f"{code} say 31")
