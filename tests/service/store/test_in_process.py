"""The in-process store's files: what is saved, and how format 1's store.json becomes them."""

import json
import os
import resource
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random

import pytest
import redis

from service.app.inputs import PlayerInput
from service.channels.registry import Settings
from service.store.backend import StoreError, new_client
from service.store.connection import open_backend
from service.store.embedded import read_folder
from service.store.embedded.memory import WatchedMemory
from service.store.store import Store
from service.wiring import Service
from tests.support.cli import FIXTURE
from tests.support.stored import take_export
from workers.advancer import Advancer

OLD_STORE = FIXTURE.with_name("format-1-store.json")
RUN = "return redis.call((unpack or table.unpack)(ARGV))"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    return tmp_path / "da ta?#%"


@contextmanager
def opened(folder, visiting=False):
    with open_backend(Settings(data_dir=folder), visiting) as backend, backend.connect(4) as client:
        yield backend, client


def refusal(folder):
    with pytest.raises(StoreError) as caught, opened(folder):
        pass
    return str(caught.value)


def contents(backend):
    return {item.key: item.rows for item in take_export(Store(backend, time.time)).items}


def saved(folder):
    with read_folder(folder) as backend:
        return contents(backend)


def old_folder(folder):
    folder.mkdir()
    shutil.copy(OLD_STORE, folder / "store.json")
    return saved(folder)


def test_whatever_commands_and_scripts_do_is_saved(folder):
    chance, words = Random(3), ["a", "b", "c", "1", "NX", "a\nb", ""]
    forms = (
        "ZADD z # w # w", "ZADD z NX # w", "ZINCRBY z # w", "ZREM z w w", "ZREMRANGEBYRANK z 0 0",
        "HSET h w w w w", "HSETNX h w w", "HINCRBY h 1 #", "HDEL h w w", "SADD s w w", "SREM s w w",
        "RPUSH l w w w", "LPUSH l w", "LPOP l", "LREM l 1 w", "LTRIM l 1 -1", "SET t w", "SET rq:job w",
        "DEL *", "RENAME * other", "RENAME other *", "EXPIRE * 600", "PERSIST *",
    )  # fmt: skip

    def word(form):
        names = {name: f"dc:{name}" for name in ("z", "h", "s", "l", "t", "other")}
        drawn = {"w": chance.choice(words), "#": chance.randrange(9), "*": "dc:" + chance.choice("zhslt")}
        return (names | drawn).get(form, form)

    with opened(folder) as (backend, client):
        script = client.register_script(RUN)
        for _ in range(40):
            for form in chance.choices(forms, k=12):
                command = list(map(word, form.split()))
                try:
                    script(args=command) if chance.random() < 0.85 else client.execute_command(*command)
                except redis.ResponseError:
                    continue  # A key of another kind, or none.
            backend.save()
            assert saved(folder) == contents(backend)


def test_a_key_that_expired_does_not_come_back_with_its_namesake(folder):
    with opened(folder) as (backend, client):
        client.sadd("dc:set", "old")
        client.set("dc:brief", 1)
        client.pexpire("dc:set", 200)
        client.pexpire("dc:brief", 200)
        backend.save()
        time.sleep(0.21)
        client.register_script(RUN)(args=["SADD", "dc:set", "new"])
    assert saved(folder) == {"dc:set": [["new"]]}
    with closing(sqlite3.connect(folder / "store.sqlite3")) as sql:
        assert sql.execute("SELECT key FROM members").fetchall() == [(b"dc:set",)]


def test_only_the_members_that_a_script_changed_are_read_back():
    memory = WatchedMemory([])
    client = new_client(memory.options)
    client.zadd("dc:timers", {f"T{n}": n for n in range(100)})
    memory.take_changes()
    client.register_script(RUN)(args=["ZADD", "dc:timers", "0.5", "T7"])
    client.zrange("dc:timers", 0, -1)
    client.set("rq:heartbeat", 1)
    assert [entry.members for entry in memory.take_changes()] == [{b"T7": b"0.5"}]
    assert memory.take_changes() == []


def test_a_full_disk_fails_each_save_until_there_is_room(folder):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with opened(folder) as (backend, client):
        client.hset("dc:table", "dice", "54")
        backend.save()
        client.register_script(RUN)(args=["HSET", "dc:table", "claim", "61"])
        client.set("dc:long", "x" * 50_000)
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, limits[1]))
        try:
            for _ in range(2):
                with pytest.raises(StoreError, match="could not be saved"):
                    backend.save()
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert saved(folder) == {"dc:table": [["dice", "54"]]}
        backend.save()
        assert saved(folder) == contents(backend)


def test_a_save_holds_whole_transactions_and_the_callers_own(folder):
    with opened(folder) as (backend, client), ThreadPoolExecutor(6) as threads:

        def move(_):
            mine, _ = client.pipeline().incr("dc:a").incr("dc:b").execute()
            backend.save()
            now = saved(folder)
            assert now["dc:a"] == now["dc:b"]
            assert int(now["dc:a"][0][0]) >= mine

        list(threads.map(move, range(40)))


def test_a_visitor_to_a_store_in_use_gets_a_copy(folder):
    with opened(folder) as (backend, client):
        client.set("dc:a", 1)
        backend.save()
        with opened(folder, visiting=True) as (visitor, copy):
            assert visitor.read_only
            assert copy.incr("dc:a") == 2
            with pytest.raises(StoreError, match="Nothing was changed"):
                visitor.save()
        assert saved(folder) == {"dc:a": [["1"]]}
        assert {file.stat().st_mode & 0o077 for file in folder.iterdir()} == {0}


def test_format_1_is_read_in_place_then_migrated_and_played_on(folder):
    before = old_folder(folder)
    assert (folder / "store.json").read_bytes() == OLD_STORE.read_bytes()
    assert before["dc:blocked"] == [["tg:42"]] and "dc:memo:far" in before and "dc:memo:past" not in before
    with opened(folder) as (backend, client):
        assert contents(backend) == before and client.ttl("dc:memo:far") > 0
        (table,) = Store(backend, time.time).directory.tables()
        service = Service(Settings(), backend, clock=lambda: table.active_at)
        service.intake.hear("move", PlayerInput(sender=table.seats[table.turn.seat].player, text="/say 43"))
        advancer = Advancer(service)
        while advancer.step().is_busy:
            pass
    with opened(folder) as (backend, _):
        assert Store(backend, time.time).directory.records().table(table.code).moves == table.moves + 1
    # This is what makes format 1's code say that a newer dicecup wrote the folder.
    assert json.loads((folder / "store.json").read_text())["format"] > 1


@pytest.mark.parametrize("renames", [0, 1])
def test_a_migration_that_is_cut_off_is_taken_up_again(folder, monkeypatch, renames):
    before, done = old_folder(folder), []

    def replace(old, new):
        if len(done) == renames:
            raise KeyboardInterrupt
        done.append(os.replace(old, new))

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", replace)
        with opened(folder):
            pass
    assert ((folder / "store.json").read_bytes() == OLD_STORE.read_bytes()) == (renames == 0)
    assert saved(folder) == before
    with opened(folder) as (backend, _):
        assert contents(backend) == before


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda text: "", "damaged"),
        (lambda text: text[:-9], "damaged"),
        (lambda text: text.replace("Anna", "Anne"), "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: '{"format": 3, "tables": {}}', "newer dicecup"),
        (lambda text: '{"format": 2}', "store.sqlite3 is missing"),
    ],
)
def test_a_damaged_or_newer_store_json_is_refused_and_kept(folder, damage, complaint):
    folder.mkdir()
    (folder / "store.json").write_text(damaged := damage(OLD_STORE.read_text()))
    assert complaint in refusal(folder)
    assert (folder / "store.json").read_text() == damaged


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-2000],
        lambda data: data.replace(b"five", b"four"),
        lambda data: b"?" * 5000,
    ],
)
def test_a_damaged_database_is_refused_and_kept(folder, damage):
    with opened(folder) as (_, client):
        client.set("dc:die", "five")
    file = folder / "store.sqlite3"
    file.write_bytes(damaged := damage(file.read_bytes()))
    assert "damaged" in refusal(folder)
    assert file.read_bytes() == damaged


def test_an_old_store_json_put_back_replaces_nothing(folder):
    with opened(folder) as (_, client):
        client.set("dc:a", 1)
    shutil.copy(OLD_STORE, folder / "store.json")
    assert "two stores" in refusal(folder)
    (folder / "store.json").unlink()
    with opened(folder) as (_, client):
        assert client.get("dc:a") == b"1"
    assert (folder / "store.json").exists()
