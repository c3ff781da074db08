"""What anyone is shown is the same whatever the dice that they may not see, and whatever the seed."""

import logging
import re
from random import Random

import pytest
from msgspec.structs import replace

from engine.events import ShowsDice
from service.chat.buttons import Target
from service.chat.text import plain
from service.chat.translator import Translator
from service.chat.view_context import ViewContext
from service.chat.views.result_picture import result_picture
from service.features.tells.records import Habits
from service.pictures import draw
from service.store import keys
from service.table.events import Behind, Drawn
from service.table.history import proof_of
from service.web.listing import public_facts
from tests.support.cli import dicecup
from tests.support.memory_app import DEPLOYMENT, GROUP, MemoryApp, typed
from tests.support.memory_table import ANNA, BEN, NAMES, WEBB
from tests.support.played_games import next_move, play, seeded_lobby
from tests.support.rig import ADMIN
from tests.support.twins import SEATED, answers, with_other_secrets

SPECTATOR = "tg:9"
LOOKS = ["status", "dice", "stats", "games", "plan", "listen", "again", "rules", "qty 3", "say 31", "bid 1 1"]
LOOKS += ["odds", "odds", "guess", "guess lie", "guess true", "tells", "stats Ben"]
AFTER_THE_GAME = ["/replay", "/replay 2", "/verify", "/status", "/dice", "/stats", "/stats Ben", "/games"]
AFTER_THE_GAME += ["/tells", "/guess"]
TALK = ["/chat nice bluff", "I have nothing", "send 1", "/poke", "react {reveal} 1", "/mute Ben"]


def shown_to_the_host(world, code, logged):
    table = world.table(code)
    return public_facts(table), world.log[logged:], proof_of(table, world.history(code))


@pytest.mark.parametrize(
    "options",
    [
        "mia",
        "mia norepeat",
        "mia german survivor",
        "liars",
        "liars classic dice=2",
        "perudo",
        "mia cups=each",
        "liars cups=3",
        "liars cups=each sealed",
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_what_is_shown_never_depends_on_hidden_dice(options, seed):
    app, chance, compared = MemoryApp(seed), Random(seed), 0
    app.say(ANNA, "/start", name="Anna")
    app.say(ANNA, f"/new {options} timeout=penalty", group=GROUP)
    [code] = [table.code for table in app.tables()]
    for player in SEATED[1:]:
        app.say(player, f"/join {code}", group=GROUP if player == BEN else None, name="Ben" * (player == BEN))
    app.say(ANNA, "/begin", group=GROUP)

    for _ in range(80):
        if (table := app.table(code)).ending:
            break
        turn = chance.choice(table.turns)
        app.now += 6
        player, text = (
            SEATED[turn.seat],
            typed(chance.choice(table.cups.games[turn.cup].view(None).legal_moves()[:5])),
        )
        if chance.random() < 0.55:
            player = chance.choice([*SEATED, SPECTATOR])
            text = chance.choice(chance.choice([LOOKS, TALK, AFTER_THE_GAME[:3]]))
            text = text.format(reveal=app.read_state(code).total)
        details = {}
        if player.startswith("tg"):
            tap = {"tap": "1", "target": Target(code, table.stamp, table.turn_number)}
            details = {"group": GROUP} | (tap if chance.random() < 0.5 else {})
        observer, waits = chance.choice([None, *range(len(SEATED))]), chance.random() < 0.05
        twin, logged = with_other_secrets(app, code, observer, chance), len(app.log)
        twin.chance.seed(chance.random())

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
            seen.append((sent, readers, shown_to_the_host(world, code, logged)))
        news = [event for _, entry in app.log[logged:] for event in entry.news]
        if app.table(code).ending or any(isinstance(e, ShowsDice) for e in news):
            continue
        readers = seen[1][1]
        ours, theirs = ([message for message in sent if message.to in readers] for sent, *_ in seen)
        assert ours == theirs and seen[0][2:] == seen[1][2:]
        compared += len(ours)
    assert compared > 10


@pytest.mark.parametrize("options", ["mia lives=4", "liars lives=2 cups=each"])
def test_a_computers_remarks_go_by_what_was_revealed_alone(options):
    """The twin shares the dice of the cup that is lifted, and no other secret."""
    game, chance, remarks = None, Random(1), 0
    while remarks < 2:
        if game is None or game.table.ending:  # A computer has only a few remarks a game.
            game = seeded_lobby(options, (ANNA, BEN))
            game.say(ANNA, "/addbot easy", "/addbot easy", group=GROUP)
            app = game.begin(()).app
            app.dice.chance = app.chance
        if (table := play(game, moves=1, seed=chance.random()).table).ending:
            continue
        turn, player = table.turn, table.seats[table.turn.seat].player
        claims = table.cups.games[turn.cup].claims
        if not (player and claims and table.seats[claims[-1].seat].level):
            continue
        twin = with_other_secrets(app, game.code, turn.seat, chance)
        games = list(twin.table(game.code).cups.games)
        games[turn.cup] = table.cups.games[turn.cup]
        twin.table(game.code).cups = replace(table.cups, games=tuple(games))
        seen = []
        for world in (app, twin):
            world.now += 20
            sent = world.say(player, "/liar") + [message for _, message in world.wait(0.1)]
            seen.append(
                [message for message in sent if message.to in (GROUP, player) and "💬" in plain(message.text)]
            )
        assert seen[0] == seen[1]
        remarks += bool(seen[0])


@pytest.mark.parametrize("options", ["mia lives=2", "liars cups=each"])
@pytest.mark.parametrize("why", ["sealed", "begun with no seed"])
def test_a_sealed_game_keeps_its_secrets_for_good(options, why):
    game = seeded_lobby(f"{options} sealed" if why == "sealed" else options, SEATED)
    if why != "sealed":
        game.table.seeds, game.sent = [], []
    table = play(game.begin(())).table
    twin = with_other_secrets(game.app, game.code, None, Random(1))
    assert answers(game.app, game.code, AFTER_THE_GAME) == answers(twin, game.code, AFTER_THE_GAME)
    history = game.app.history(game.code)
    assert table.ending and proof_of(table, history) is None and not table.boldest.dice
    assert history and not any(isinstance(entry, Behind | Drawn) for entry in history)
    assert not any(re.search("[0-9a-f]{64}", repr(message)) for _, message in game.sent)


@pytest.mark.parametrize("options", ["mia lives=2", "liars cups=each lives=2"])
@pytest.mark.parametrize("is_sealed", [True, False])
def test_guesses_and_tells_go_by_uncalled_dice_only_once_an_open_game_is_over(options, is_sealed):
    """The twin is made before the last move. All of its earlier claims had other dice behind them."""

    def guesses_and_tells(world):
        guesses = [
            re.findall("🔮.*", plain(each.text)) for each in world.say(WEBB, "/status", table=game.code)
        ]
        return guesses, answers(world, game.code, ["/tells"]), world.get(Habits, BEN)

    game, chance = seeded_lobby(options + " sealed" * is_sealed, SEATED).begin(()), Random(1)
    while not game.table.ending:
        game.say(SPECTATOR, "/guess lie", group=GROUP)
        player, move = next_move(game.table, chance)
        before = game.app.fork() if move in ("liar", "roll") else None
        game.say(player, f"{game.code} {move}")
    twin = with_other_secrets(before, game.code, None, chance)
    assert guesses_and_tells(twin) == guesses_and_tells(before) and before.get(Habits, BEN) is None
    twin.table(game.code).cups = before.table(game.code).cups
    twin.table(game.code).seeds = before.table(game.code).seeds
    twin.now = game.app.now
    twin.say(player, f"{game.code} {move}", name=NAMES[player])
    ours, theirs = guesses_and_tells(game.app), guesses_and_tells(twin)
    assert "claims: Zed" in repr(ours[0])
    assert (ours == theirs) == is_sealed == (ours[2] is None)


@pytest.mark.parametrize("options", ["mia lives=2", "liars cups=each", "perudo"])
@pytest.mark.parametrize("is_sealed", [True, False])
def test_a_results_picture_shows_uncalled_dice_only_if_the_table_is_open(options, is_sealed):
    game = play(seeded_lobby(options + " sealed" * is_sealed, SEATED).begin(()))
    [(to, sent)] = [(message.to, message.picture) for _, message in game.sent if message.picture]
    twin, bluff = with_other_secrets(game.app, game.code, None, Random(1)), game.table.boldest
    twin.table(game.code).boldest = replace(bluff, dice=((1, 1),) * len(SEATED))

    def drawn(world):
        table, tr = world.table(game.code), Translator()
        ctx = ViewContext(table, tr, world.now, DEPLOYMENT, world.read_state(game.code))
        return draw(result_picture(ctx, world.history(game.code))).result()

    assert to == GROUP and draw(sent).result() == drawn(game.app)
    assert (drawn(game.app) == drawn(twin)) == is_sealed == (sent.bluff.held == ())


def test_the_twin_is_told_apart_once_an_open_game_is_over():
    game = play(seeded_lobby("mia lives=1", SEATED).begin(()))
    twin = with_other_secrets(game.app, game.code, None, Random(1))
    assert shown_to_the_host(game.app, game.code, 0) != shown_to_the_host(twin, game.code, 0)


def test_the_host_sees_the_same_whatever_the_dice_and_never_the_seed(new_rig, tmp_path, caplog):
    """The same inputs at a table with another seed, through the whole service."""
    caplog.set_level(logging.DEBUG, "service")
    caplog.set_level(logging.DEBUG, "workers")
    seen, dice = [], []
    for seeds_before, options in ((0, ""), (7, ""), (7, "sealed")):
        with new_rig(seeded_dice=True) as rig:
            caplog.clear()
            rig.dice.seeds = seeds_before
            group, anna, ben = rig.friends("Anna", "Ben")
            code = rig.deal(group, [anna, ben], f"/liars cups=each {options}")
            for user, text in ((anna, "/bid 2 3"), (ben, "/chat no way"), (ben, "/replay"), (ben, "/verify")):
                user.say(text, group)
            if options:
                anna.say("/leave", group)
                anna.say("/leave yes", group)
                assert rig.table(code).ending
            assert rig.request("GET", f"/proof/{code}", headers=ADMIN).status_code == 404
            output = [rig.request("GET", path, headers=ADMIN).text for path in ("/admin/tables", "/metrics")]
            output += map(repr, (entry.news for entry in rig.store.directory.log(code)))
            if url := rig.settings.redis_url:
                commands = (("tables", "--ids"), ("usage",), ("failed",))
                output += [dicecup(tmp_path, *words, REDIS_URL=url).output for words in commands]
            output += caplog.messages
            secret = rig.table(code).seeds[0].secret
            assert secret not in repr([output, caplog.text, rig.transcript()]) and code in output[0]
            holders = [key for key in rig.store.redis.scan_iter() if secret in repr(stored(rig, key))]
            assert holders == [(keys.TABLE + code).encode()]
            seen.append(output)
            dice.append(rig.table(code).game.cups)
    assert seen[0] == seen[1] and dice[0] != dice[1]


def stored(rig, key):
    redis = rig.store.redis
    readers = {b"hash": redis.hgetall, b"string": redis.get, b"list": lambda key: redis.lrange(key, 0, -1)}
    return readers.get(redis.type(key), repr)(key)
