"""A store of format 1 opens whole, and goes on in the present one."""

import json
from random import Random

import pytest

from engine import bots
from service.app.inputs import PlayerInput
from service.features.standings.records import standing_of
from service.store import codec, keys
from service.store.importing import restore
from service.store.scripts import Scripts
from tests.fixtures.make_export import cast, say
from tests.support.cli import FIXTURE, read
from tests.support.memory_app import MemoryApp, typed
from tests.support.rig import card_in
from tests.support.stored import assert_holds, take_export

EXPORT = read(FIXTURE.read_bytes())
GROUP, GROUPS_TABLE = "tg:-5000004", "A8Q3"


def stored(prefix):
    found = (item for item in EXPORT.items if item.key.startswith(prefix))
    return {item.key.removeprefix(prefix): json.loads(dict(item.rows)["d"]) for item in found}


def as_json(record):
    return json.loads(codec.encode(record))


@pytest.fixture
def upgraded(new_rig):
    """The rig on the released store as it stood, with the fixture's people. Nothing has been worked on."""
    with new_rig(now=EXPORT.taken_ms / 1000, browser=True) as rig:
        group, users, phone = cast(rig)
        rig.store.redis.flushall()
        restore(rig.store, EXPORT)
        redis = rig.store.redis
        redis.delete(keys.RESTORING, keys.HEARTBEAT)  # An upgrade, unlike an import, undoes nothing.
        # These fakes number their updates afresh, and do not know the tap that is being answered.
        redis.delete(*redis.keys(f"{keys.SEEN}*"), *redis.keys(f"{keys.OUTBOX}tap:*"))
        yield rig, group, users, phone


def rewrite(rig, key, change):
    record = json.loads(rig.store.redis.hget(key, "d"))
    change(record)
    rig.store.redis.hset(key, "d", json.dumps(record))


def standings_in(group):
    return next(post for post in reversed(group.bot_messages) if "Standings" in post.text)


def all_figures(user, group):
    """The words behind the group's picture. They come in a pop-up if they fit, and else in private."""
    pop_up = user.tap(standings_in(group), "All figures").answer.text or ""
    return pop_up if "Standings" in pop_up else user.chat.last.text


def test_every_table_player_and_group_opens_with_nothing_dropped(upgraded):
    records = upgraded[0].store.directory.records()
    assert len(stored(keys.TABLE)) == 12
    for code, old in stored(keys.TABLE).items():
        table = records.table(code)
        renamed = {"game": table.game, "turn": table.turn, "open_bluff": table.open_bluffs.get(0)}
        assert_holds(as_json(table) | as_json(renamed | {"telling": records.read_state(code)}), old, (code,))
    for player, old in stored(keys.PLAYER).items():
        assert_holds(as_json(records.player(player)), old, (player,))
    for group, old in stored(keys.GROUP).items():
        standings = {player: standing_of(records, group, player).score for player in old["standings"]}
        assert_holds(as_json(records.group(group)) | {"standings": as_json(standings)}, old, (group,))


def test_every_running_game_is_played_on_to_its_end(upgraded):
    rig, chance = upgraded[0], Random(1)
    rig.settle()
    running = [table.code for table in rig.store.directory.tables() if table.game and not table.ending]
    assert len(running) == 7
    for code in running:
        app = MemoryApp(1)
        app.now, records = rig.clock.now, rig.store.directory.records()
        table = records.table(code)
        for record in (table, records.group(GROUP), *map(records.player, table.players())):
            app.put(record)
        app.read_states[code], app.delivered[code] = records.read_state(code), records.notices(code)
        for player in table.players():
            for text in ("/resume", "/back"):
                app.say(player, text)
        for _ in range(300):
            app.wait(10)
            if (table := app.table(code)).ending:
                break
            if player := table.seats[table.turn.seat].player:
                app.say(
                    player, typed(bots.choose("easy", table.game.view(table.turn.seat), table.notes, chance))
                )
        assert table.ending == "played" and len(table.places) == len(table.seats), code


def test_a_button_that_the_release_sent_still_works_and_an_older_one_does_not(upgraded):
    rig, group, (_, ben, _), _ = upgraded
    rig.store.redis.delete(keys.INBOX + GROUP)  # Ben's typed bid was waiting there.
    rig.settle()
    prompt = next(message for message in ben.chat.bot_messages if "Liar!" in message.labels)
    assert "earlier turn" in ben.tap_data(prompt, "A8Q3:aq2h:1:liar").answer.text
    ben.tap_data(prompt, "A8Q3:aq2h:2:liar")
    table = rig.table(GROUPS_TABLE)
    assert (table.lives, table.game.round) == ((2, 1, 2, 2), 2) and "👉 Ben ♥1" in card_in(group).text


def test_standings_and_ratings_show_as_before_and_forgetting_erases_them(upgraded):
    _, group, (anna, _, cleo), _ = upgraded
    anna.say("/stats", group)
    assert standings_in(group).text.splitlines()[1:4] == ["1. Ben 1026", "1. Cleo 🎲 1026", "3. Anna 975"]
    assert all_figures(anna, group).splitlines()[1:4] == [
        "1. Ben: rating 1026, won 1 of 1, right calls 100%",
        "1. Cleo 🎲: rating 1026, won 1 of 1",
        "3. Anna: rating 975, won 0 of 1, bluffs in 100% of claims",
    ]
    anna.say("/stats")
    anna.tap(anna.chat.last, "All figures")
    assert "Your record: rating 975, won 0 of 1, bluffs in 100% of claims." in anna.chat.last.text

    cleo.say("/forget all")
    anna.say("/stats", group)
    assert "Anna" in group.last.text and "Cleo" not in group.last.text


def test_forgetting_erases_a_standing_that_is_still_inside_its_group(upgraded):
    rig, _, (_, _, cleo), _ = upgraded
    rig.store.redis.delete(*rig.store.redis.keys(f"{keys.INBOX}*"), keys.READY)
    cleo.say("/forget all")
    everything = str([item for item in take_export(rig.store).items if not item.key.startswith(keys.OUTBOX)])
    assert "Anna" in everything and "Cleo" not in everything
    assert rig.store.redis.zscore(keys.RANKING + GROUP, f"tg:{cleo.id}") is None


def test_a_finished_game_keeps_its_winners(upgraded):
    _, _, (anna, _, _), _ = upgraded
    anna.say("/status F3JR")
    assert "Bën <3 and Cleo 🎲 share the win" in anna.chat.last.text


def test_someone_who_left_before_the_upgrade_does_not_win_over_a_stand_in(upgraded):
    rig = upgraded[0]
    [code] = rig.store.directory.records().player("web:liarsplaying").tables

    def host_has_left(table):
        table["seats"][0]["left"], table["game"]["lives"][0] = True, 0
        table["seats"][2] = {"name": "Zed", "player": "term:liarslobby", "absence": [2, 5]}

    rewrite(rig, keys.TABLE + code, host_has_left)
    say(rig, "term:liarsplaying", "/leave")
    assert rig.table(code).winners == (2,)


def test_an_input_reads_no_more_for_a_groups_5000_past_players(upgraded, monkeypatch):
    rig, group, (anna, _, _), _ = upgraded
    past = {f"tg:{n}": {"name": f"Player {n}", "games": 3, "skill": [20 + n / 1000, 8]} for n in range(5000)}
    rewrite(rig, keys.GROUP + GROUP, lambda record: record["standings"].update(past))
    rig.settle()
    assert rig.store.redis.zcard(keys.RANKING + GROUP) == 5003

    fetched, run = [], Scripts.run_each

    def counted(self, *arguments):
        fetched.append(result := run(self, *arguments))
        return result

    monkeypatch.setattr(Scripts, "run_each", counted)
    for command in ("/status", "/stats"):
        anna.say(command, group)
    assert len(str(fetched)) < 30_000 < len(json.dumps(past)) / 10
    fetched.clear()
    assert "Player 4999" in all_figures(anna, group) and len(str(fetched)) < 30_000


def test_what_this_version_writes_is_format_3_which_an_older_worker_leaves_alone(rig, monkeypatch):
    group, anna, ben = rig.friends("Anna", "Ben")
    code = rig.deal(group, [anna, ben], "/mia cups=2")
    redis = rig.store.redis

    def records():
        names = (key for kind in (keys.TABLE, keys.PLAYER, keys.GROUP) for key in redis.keys(f"{kind}*"))
        return {key: redis.hmget(key, "f", "d") for key in names}

    before = records()
    assert {stored_format for stored_format, _ in before.values()} == {b"3"}
    with monkeypatch.context() as older:
        older.setattr(codec, "FORMAT", 2)
        rig.service.intake.hear("move", PlayerInput(sender=f"tg:{anna.id}", text="43"))
        rig.advancer.step()
    assert records() == before
    rig.wait(120)
    assert rig.table(code).moves == 1


def test_a_player_who_had_only_chosen_a_name_no_longer_expires(upgraded):
    redis, upgrades = upgraded[0].store.redis, upgraded[0].store.upgrades
    for player, more in (("tg:71", {"chosen_name": "Grete"}), ("tg:72", {})):
        redis.hset(keys.PLAYER + player, mapping={"f": 1, "v": "a", "d": json.dumps({"id": player} | more)})
        redis.expire(keys.PLAYER + player, 1000)
    redis.set(keys.FORMAT, 1)
    upgrades.mark_format()
    assert redis.ttl(keys.PLAYER + "tg:71") == -1 < redis.ttl(keys.PLAYER + "tg:72")
