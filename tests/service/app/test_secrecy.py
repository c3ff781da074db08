"""What anyone is shown is the same whatever the dice that they may not see."""

from random import Random

import pytest
from msgspec.structs import replace

from engine.events import CupLifted, CupsLifted, RolledForMia
from engine.mia import Mia
from service.chat.buttons import Target
from service.web.listing import public_facts
from tests.support.memory_app import GROUP, MemoryApp, typed

SEATED = ["tg:1", "tg:2", "sms:+12025550123", "web:cookie"]
SPECTATOR = "tg:9"
LOOKS = ["status", "dice", "stats", "games", "plan", "listen", "again", "rules", "qty 3", "say 31", "bid 1 1"]


def with_other_hidden_dice(app, code, observer, chance):
    twin = app.fork()
    table = twin.table(code)

    def other(cup):
        return tuple(sorted(chance.randint(1, 6) for _ in cup))

    def changed(game):
        if not isinstance(game, Mia):
            return replace(
                game, cups=tuple(c if n == observer else other(c) for n, c in enumerate(game.cups))
            )
        return game if game.seen_by == observer is not None else replace(game, cup=other(game.cup))

    table.cups = replace(table.cups, games=tuple(map(changed, table.cups.games)))
    twin.chance.seed(chance.random())
    return twin


@pytest.mark.parametrize(
    "options",
    [
        "mia",
        "mia norepeat",
        "mia german survivor",
        "liars",
        "liars classic dice=2",
        "mia cups=each",
        "liars cups=3",
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_what_is_shown_never_depends_on_hidden_dice(options, seed):
    app, chance, compared = MemoryApp(seed), Random(seed), 0
    app.say("tg:1", "/start")
    app.say("tg:1", f"/new {options} timeout=penalty", group=GROUP)
    [code] = [table.code for table in app.tables()]
    for player in SEATED[1:]:
        app.say(player, f"/join {code}", group=GROUP if player.startswith("tg") else None)
    app.say("tg:1", "/begin", group=GROUP)

    for _ in range(70):
        if (table := app.table(code)).ending:
            break
        turn = chance.choice(table.turns)
        app.now += 6
        player, text = (
            SEATED[turn.seat],
            typed(chance.choice(table.cups.games[turn.cup].view(None).legal_moves()[:5])),
        )
        if chance.random() < 0.5:
            player, text = chance.choice([*SEATED, SPECTATOR]), chance.choice(LOOKS)
        details = {}
        if player.startswith("tg"):
            tap = {"tap": "1", "target": Target(code, table.stamp, table.turn_number)}
            details = {"group": GROUP} | (tap if chance.random() < 0.5 else {})
        observer, waits = chance.choice([None, *range(len(SEATED))]), chance.random() < 0.05
        twin, logged = with_other_hidden_dice(app, code, observer, chance), len(app.log)

        seen = []
        for world in (app, twin):
            sent = (
                [message for _, message in world.wait(3 * 3600)]
                if waits
                else world.say(player, text, **details)
            )
            readers = [GROUP, SPECTATOR]
            if (
                observer is not None
                and len({tuple(g.view(observer).dice for g in w.table(code).cups.games) for w in (app, twin)})
                == 1
            ):
                readers.append(SEATED[observer])
            seen.append((sent, readers, public_facts(world.table(code)), world.log[logged:]))
        news = [event for _, entry in app.log[logged:] for event in entry.news]
        if app.table(code).ending or any(isinstance(e, CupLifted | CupsLifted | RolledForMia) for e in news):
            continue
        readers = seen[1][1]
        ours, theirs = ([message for message in sent if message.to in readers] for sent, *_ in seen)
        assert ours == theirs and seen[0][2:] == seen[1][2:]
        compared += len(ours)
    assert compared > 10
