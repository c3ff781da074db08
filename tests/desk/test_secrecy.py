"""What anyone is shown is the same whatever the dice that they may not see."""

from random import Random

import pytest
from msgspec.structs import replace

from engine.events import CupLifted, CupsLifted, RolledForMia
from engine.mia import Mia
from service.chat.buttons import Target
from service.listing import public_facts
from tests.desk.office import GROUP, Office, typed

SEATED = ["tg:1", "tg:2", "sms:+12025550123", "web:cookie"]
SPECTATOR = "tg:9"
LOOKS = ["status", "dice", "stats", "games", "plan", "listen", "again", "rules", "qty 3", "say 31", "bid 1 1"]


def with_other_hidden_dice(office, code, observer, chance):
    twin = office.fork()
    table = twin.table(code)
    game = table.game

    def other(cup):
        return tuple(sorted(chance.randint(1, 6) for _ in cup))

    if not isinstance(game, Mia):
        table.game = replace(
            game, cups=tuple(c if n == observer else other(c) for n, c in enumerate(game.cups))
        )
    elif game.seen_by != observer or observer is None:
        table.game = replace(game, cup=other(game.cup))
    twin.chance.seed(chance.random())
    return twin


@pytest.mark.parametrize(
    "options", ["mia", "mia norepeat", "mia german survivor", "liars", "liars classic dice=2"]
)
@pytest.mark.parametrize("seed", range(3))
def test_what_is_shown_never_depends_on_hidden_dice(options, seed):
    office, chance, compared = Office(seed), Random(seed), 0
    office.say("tg:1", "/start")
    office.say("tg:1", f"/new {options} timeout=penalty", group=GROUP)
    [code] = [table.code for table in office.tables()]
    for player in SEATED[1:]:
        office.say(player, f"/join {code}", group=GROUP if player.startswith("tg") else None)
    office.say("tg:1", "/begin", group=GROUP)

    for _ in range(70):
        if (table := office.table(code)).ending:
            break
        player, text = SEATED[table.turn.seat], typed(chance.choice(table.game.view(None).legal_moves()[:5]))
        if chance.random() < 0.5:
            player, text = chance.choice([*SEATED, SPECTATOR]), chance.choice(LOOKS)
        details = {}
        if player.startswith("tg"):
            tap = {"tap": "1", "target": Target(code, table.stamp, table.turn_number)}
            details = {"group": GROUP} | (tap if chance.random() < 0.5 else {})
        observer, waits = chance.choice([None, *range(len(SEATED))]), chance.random() < 0.05
        twin, logged = with_other_hidden_dice(office, code, observer, chance), len(office.log)

        seen = []
        for world in (office, twin):
            sent = (
                [message for _, message in world.wait(3 * 3600)]
                if waits
                else world.say(player, text, **details)
            )
            readers = [GROUP, SPECTATOR]
            if (
                observer is not None
                and len({w.table(code).game.view(observer).dice for w in (office, twin)}) == 1
            ):
                readers.append(SEATED[observer])
            seen.append((sent, readers, public_facts(world.table(code)), world.log[logged:]))
        news = [event for _, entry in office.log[logged:] for event in entry.news]
        if office.table(code).ending or any(
            isinstance(e, CupLifted | CupsLifted | RolledForMia) for e in news
        ):
            continue
        readers = seen[1][1]
        ours, theirs = ([message for message in sent if message.to in readers] for sent, *_ in seen)
        assert ours == theirs and seen[0][2:] == seen[1][2:]
        compared += len(ours)
    assert compared > 10
