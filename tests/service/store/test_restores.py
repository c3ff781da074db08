"""What players meet after the store has lost data, whatever the cause."""

import json
import re
import shutil
import time
from contextlib import contextmanager

import pytest

from service.app.people import TABLES_PER_PLAYER
from service.app.storage import person_at
from service.channels.registry import Settings
from service.store import keys
from service.store.connection import open_backend
from service.store.export_file import lines_of
from service.store.importing import restore
from service.wiring import Service
from tests.support.cli import dicecup
from tests.support.played_games import announce_restore, play, seeded_lobby
from tests.support.redis_server import RedisServer, append_only
from tests.support.rig import DAY, MINUTE, Rig, card_in
from tests.support.stored import keys_holding, take_export

NUMBER = "+12025550123"
PHONE = f"sms:{NUMBER}"


def replace_with(rig, export):
    restore(rig.store, export, before_replacing=lambda: None)
    beat(rig)
    rig.wait(MINUTE)


def beat(rig):
    """One heartbeat. The rig's clock leaps, which further ones would take for outages."""
    rig.store.heartbeat.beat("worker")
    rig.store.redis.hdel(keys.HEARTBEAT, "up_until", "worker")


@contextmanager
def an_import(rig, server):
    export = take_export(rig.store)
    yield
    replace_with(rig, export)


@contextmanager
def two_imports(rig, server):
    with an_import(rig, server), an_import(rig, server):
        yield


@contextmanager
def a_restart_from_a_snapshot(rig, server):
    server.client.save()
    yield
    beat(rig)
    server.kill()
    server.start()
    rig.wait(MINUTE)


@contextmanager
def a_wipe_and_an_import(rig, server):
    with an_import(rig, server):
        yield
        beat(rig)
        server.client.flushall()
        beat(rig)


@pytest.fixture(params=[an_import, a_restart_from_a_snapshot])
def undone(request, tmp_path):
    """A rig, and a context whose changes the store loses."""
    with RedisServer(tmp_path) as server, Rig(server.url) as rig:
        beat(rig)
        yield rig, request.param(rig, server)
        assert not rig.store.redis.exists(keys.SET_ASIDE, keys.RESTORING, keys.OWED)


def link(rig, user, phone):
    user.say("/link")
    phone.text(re.search(r"LINK \w+", user.chat.last.text)[0])
    phone.text("link yes")
    user.say("/link yes")
    assert person(rig, PHONE) == person(rig, f"tg:{user.id}")


def person(rig, address):
    return person_at(rig.store.directory.records(), address)


def seated_by_text(rig, phone):
    """Anna's game, in which the phone's player is on turn."""
    (anna := rig.telegram.user("Anna")).say("/liars quiet=off")
    phone.text(f"join {rig.table().code} Davina")
    rig.chance.opener = 1
    anna.say("/begin")


@pytest.mark.parametrize("words", ["please don't text me again", "STOP", "/forget all"])
def test_a_number_that_withdrew_is_not_texted_again(undone, words):
    rig, loss = undone
    phone = rig.twilio.phone(NUMBER, "Dave")
    seated_by_text(rig, phone)
    with rig.workers_down():
        phone.text("rules")  # Still waiting in the backup, and so answered a second time.
        loss.__enter__()
    rig.wait(MINUTE)
    phone.text(words)
    rig.wait(MINUTE)
    texts, refusals = len(phone.inbox), len(rig.twilio.refusals)
    loss.__exit__(None, None, None)
    rig.wait(10 * MINUTE)
    assert (len(phone.inbox), len(rig.twilio.refusals)) == (texts, refusals)
    if "forget" in words:
        assert keys_holding(rig, NUMBER, "Davina") == []
    else:
        assert person(rig, PHONE).opted_out


def test_a_stranger_who_opted_out_since_stays_so_under_a_hash(undone):
    rig, loss = undone
    rig.friends("Anna")
    phone = rig.twilio.phone(NUMBER, "Dave")
    with loss:
        phone.text("please don't text me again")
    texts = len(phone.inbox)
    phone.text("mia")
    assert len(phone.inbox) == texts


@pytest.mark.parametrize("linked_before", [True, False])
def test_an_unlinked_phone_gets_no_dice(undone, linked_before):
    rig, loss = undone
    phone, dave = rig.twilio.phone(NUMBER, "Dave"), rig.telegram.user("Dave")
    seated_by_text(rig, phone)
    if linked_before:
        link(rig, dave, phone)
        phone.text("notify here")
    with loss:
        if not linked_before:
            link(rig, dave, phone)
        dave.say("/unlink phone")
        rig.wait(MINUTE)
        texts, posts = len(phone.inbox), len(dave.chat.bot_messages)
    assert len(phone.inbox) == texts and not getattr(person(rig, PHONE), "tables", None)
    assert not linked_before or len(dave.chat.bot_messages) > posts


@pytest.mark.parametrize(
    "undone", [two_imports, a_restart_from_a_snapshot, a_wipe_and_an_import], indirect=True
)
def test_blocks_mutes_and_leaving_stay(undone):
    rig, loss = undone
    group, anna, ben, emil = rig.friends("Anna", "Ben", "Emil")
    rig.deal(group, [anna, ben, emil])
    cleo = rig.telegram.user("Cleo")
    with loss:
        emil.say("/leave")
        anna.say("/mute Ben")
        ben.say("/mute")
        cleo.say("/mute")
        rig.store.blocks.block("tg:666")
        muted = person(rig, f"tg:{anna.id}").muted
    cleo.say("/help")
    assert person(rig, f"tg:{anna.id}").muted == muted != []
    assert person(rig, f"tg:{ben.id}").mutes_all and person(rig, f"tg:{cleo.id}").mutes_all
    assert rig.store.blocks.is_blocked("tg:666")
    assert [seat.left for seat in rig.table().seats] == [False, False, True]


def test_the_list_keeps_nothing_of_a_deleted_table_or_a_forgotten_players_mutes(rig):
    group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
    rig.deal(group, [anna, ben, cleo])
    for user, text in ((anna, "/mute Ben"), (anna, "/leave"), (ben, "/leave"), (anna, "/forget all")):
        user.say(text)

    def kinds():
        return sorted(json.loads(each)[1] for each in rig.store.redis.zrange(keys.WITHDRAWALS, 0, -1))

    assert kinds() == ["forgotten", "known_as", "left"]
    rig.wait(15 * DAY)
    assert kinds() == ["forgotten", "known_as"]


def test_what_was_taken_back_or_is_in_the_backup_is_not_done_again(rig):
    phone, dave, cleo = rig.twilio.phone(NUMBER, "Dave"), rig.telegram.user("Dave"), rig.telegram.user("Cleo")
    cleo.say("/forget all")
    cleo.say("/name Cleopatra")
    link(rig, dave, phone)
    export = take_export(rig.store)
    for user, text in ((dave, "/mute"), (dave, "/unmute"), (dave, "/unlink phone")):
        user.say(text)
    link(rig, dave, phone)
    phone.text("STOP")
    phone.text("START")
    replace_with(rig, export)
    restored = person(rig, PHONE)
    assert len(restored.devices) == 2 and not restored.mutes_all and not restored.device(PHONE).opted_out
    assert person(rig, f"tg:{cleo.id}").chosen_name == "Cleopatra"


def test_an_opt_out_from_before_there_was_a_list_outlasts_an_import(tmp_path, redis_url):
    with Rig(redis_url, now=time.time() - DAY) as rig:
        seated_by_text(rig, phone := rig.twilio.phone(NUMBER, "Dave"))
        (tmp_path / "old").write_bytes(b"".join(lines_of(take_export(rig.store))))
        phone.text("please don't text me again")
        rig.store.redis.delete(keys.WITHDRAWALS)
        # The command has none of the service's secrets, as when it is run from another machine.
        assert dicecup(tmp_path, "import", "old", "--replace", REDIS_URL=redis_url).exit_code == 0
        rig.settle()
        assert person(rig, PHONE).opted_out


def test_input_that_waits_or_arrives_during_an_import_is_kept(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben])
    anna.say("43")
    export, card = take_export(rig.store), card_in(group)
    rig.wait(MINUTE)
    rig.is_working = False
    anna.say("/name Before")

    def meanwhile():
        ben.say("/name During")
        ben.tap(card, "Liar!")
        assert not rig.advancer.step().is_busy

    restore(rig.store, export, before_replacing=meanwhile)
    rig.is_working = True
    rig.settle()
    # The call was meant for dice that are void.
    assert [seat.name for seat in rig.table().seats] == ["Before", "During"] and rig.table().lives == (6, 6)
    assert rig.table().game.round == 2
    assert "OLD_BUTTON" in [entry.refused for entry in rig.store.directory.log(rig.table().code)]


@pytest.mark.parametrize(
    ("options", "is_restore"), [((), True), (append_only("everysec"), True), (append_only(), False)]
)
def test_a_restart_of_everything_is_a_restore_unless_redis_keeps_every_write(tmp_path, options, is_restore):
    with RedisServer(tmp_path, *options) as server:
        with Rig(server.url) as rig:
            group, anna, ben = rig.friends("Anna", "Ben")
            rig.deal(group, [anna, ben])
            beat(rig)
            server.client.save()
        server.kill()
        server.start()
        for _ in range(2):  # Restarting the service alone is no restore.
            with Rig(server.url) as rig:
                rig.friends("Anna", "Ben")
                assert rig.table().game.round == 1 + is_restore


@pytest.mark.parametrize("path", [None, ""])
def test_a_copy_of_a_data_folder_counts_as_a_restore(tmp_path, monkeypatch, path):
    def is_restored(folder):
        settings = Settings(_env_file=None, data_dir=folder)
        with open_backend(settings) as backend, Service(settings, backend).store.redis as client:
            return client.exists(keys.RESTORING)

    if path is not None:
        monkeypatch.setenv("PATH", path)
    assert not is_restored(tmp_path / "data") and not is_restored(tmp_path / "data")
    assert is_restored(shutil.copytree(tmp_path / "data", tmp_path / "copy"))


@pytest.mark.parametrize("options", ["mia", "liars", "perudo", "mia cups=3", "liars cups=2"])
@pytest.mark.parametrize("state", ["playing", "paused", "last round"])
def test_every_round_in_play_is_dealt_again_and_costs_nobody(options, state):
    game = play(seeded_lobby(options).begin(()), moves=3)
    game.table.paused, game.table.last_round = state == "paused", state == "last round"
    before = game.table
    announce_restore(game)
    table = game.table
    assert (table.lives, table.status, table.last_round) == (before.lives, before.status, before.last_round)
    assert table.seeds[-1].rolls and table.turns[0].number > before.turn_count + 100
    for old, new in zip(before.cups.games, table.cups.games, strict=True):
        assert (new.round, new.turn, new.claims) == (old.round + 1, old.turn, ())
    table.paused = False
    assert play(game).table.ending == "played"


def test_a_missing_table_frees_its_players_and_leaves_nothing_behind(rig):
    anna = rig.telegram.user("Anna")
    for _ in range(TABLES_PER_PLAYER):
        anna.say("/mia", rig.telegram.group("Friends", anna))
    codes = [table.code for table in rig.store.directory.tables()]
    assert len(codes) == TABLES_PER_PLAYER
    rig.store.redis.delete(*(keys.TABLE + code for code in codes))
    anna.say("/mia")
    assert rig.table().code not in codes
    rig.wait(2 * DAY)
    assert not rig.store.redis.keys(keys.LOG + "*") and not rig.store.redis.exists(keys.TABLES)
