import errno
import json
import os
import pty
import re
import signal
import threading
import time
from itertools import islice
from random import Random

import pytest
import redis

from service.app.inputs import PlayerInput
from service.channels.registry import Settings
from service.features.standings.records import standing_of
from service.store import keys
from service.store.backend import StoreError
from service.store.codec import read_envelope, read_message
from service.store.connection import open_backend, throwaway_backend
from service.store.export import exporting
from service.store.export_file import BadExport, Export, Item, lines_of
from service.store.importing import restore
from service.store.store import Store
from service.table import clocks
from tests.fixtures.make_export import BLOCKED, cast
from tests.support.cli import FIXTURE, dicecup, read
from tests.support.forked import Forked, dicecup_script, run_forked
from tests.support.rig import DAY, HOUR, Rig
from tests.support.stored import take_export
from tests.support.waiting import until

SAMPLE = FIXTURE.read_bytes()
TOLD_OF_IMPORT = (keys.INBOX, keys.READY)
LINES = SAMPLE.splitlines(keepends=True)
ODD_ITEMS = [
    Item(keys.FEED + "web:listed", "list", 60_000_000, [["ü\n\u2028"], [""], ["\udcff\x00"]]),
]


def contents(export, ignored=()):
    """Lifetimes aside, and with scores as numbers, which each kind of store spells in its own way."""
    return {
        item.key: (
            item.ttl_ms is None,
            [(float(score), member) for score, member in item.rows] if item.kind == "zset" else item.rows,
        )
        for item in export.items
        if not item.key.startswith((keys.OUTAGES, *ignored))
    }


def store_at(url):
    with open_backend(Settings(redis_url=url)) as backend:
        return Store(backend, time.time)


def bulky(count, length=2000):
    items = [Item(f"{keys.MEMO}{n}", "string", None, [["x" * length]]) for n in range(count)]
    return Export(1, 1, [*read(SAMPLE).items, *items])


def start_after_import(rig):
    """The rig's clock leaps, which a service with heartbeats would take for one outage after another."""
    rig.store.heartbeat.beat("worker")
    rig.store.redis.hdel(keys.HEARTBEAT, "up_until", "web", "worker")
    rig.settle()


def test_the_fixture_holds_every_kind_of_thing_that_is_stored():
    with throwaway_backend() as backend:
        restore(store := Store(backend, time.time), export := read(SAMPLE))
    tables = list(store.directory.tables())
    statuses = ("lobby", "playing", "paused", "asleep", "finished")
    assert {(table.options.rules.name, table.status) for table in tables} == {
        (game, status) for game in ("mia", "liars") for status in statuses
    }
    assert any(table.votes for table in tables)
    assert any(seat.plan for table in tables for seat in table.seats)
    assert any(store.directory.records().notices(table.code) for table in tables)
    assert all(store.directory.log(table.code) for table in tables)
    players = [store.directory.records().player(player) for table in tables for player in table.players()]
    assert {player.id.partition(":")[0] for player in players} == {"tg", "sms", "web", "term"}
    feed = store.feeds.read("web:miaplaying").entries
    assert {"Board", "Secret"} <= {type(entry.message).__name__ for entry in feed}

    def entries(prefix):
        return [row[0].encode() for item in export.items if item.key.startswith(prefix) for row in item.rows]

    inputs = {type(read_envelope(entry).input).__name__ for entry in entries(keys.INBOX)}
    assert inputs == {"PlayerInput", "ReachChange", "GroupChange", "SeatSignal", "TableSignal"}
    messages = {type(read_message(entry)).__name__ for entry in entries(keys.OUTBOX)}
    assert messages == {"Post", "Card", "Secret", "Popup", "Board"}


def test_format_1_is_played_on_a_month_later():
    export = read(SAMPLE)
    # The hours let Dave wake up.
    with Rig(now=export.taken_ms / 1000 + 30 * DAY + 4 * HOUR, browser=True) as rig:
        group, (anna, ben, _), phone = cast(rig)
        restore(rig.store, export)
        before = {table.code: table for table in rig.store.directory.tables()}
        (code,) = (table.code for table in before.values() if table.group and not table.ending)
        start_after_import(rig)

        # Ben's new name and his bid were waiting. Cleo's plan follows, and then Dave is texted.
        rig.wait(60)
        table = rig.table(code)
        assert table.game.round == before[code].game.round + 1
        assert table.seats[1].name == "Ben"
        assert table.moves == before[code].moves + 2
        assert phone.last.body.startswith("Cleo bids") and "or LIAR" in phone.last.body
        phone.text("LIAR")
        assert sum(rig.table(code).lives) == sum(before[code].lives) - 1
        assert rig.table(code).game.round == before[code].game.round + 2
        assert "Dave doubts Cleo" in "".join(message.text for message in group.bot_messages)

        # The same update again is known for a duplicate, and the blocked sender stays blocked.
        seen = next(item.key for item in export.items if item.key.startswith(keys.SEEN + "tg:"))
        said = PlayerInput(sender=f"tg:{anna.id}", text="/leave")
        assert rig.service.intake.hear(seen.removeprefix(keys.SEEN), said) == "duplicate"
        assert rig.service.intake.hear("new", PlayerInput(sender=BLOCKED, text="/mia")) == "blocked"
        records = rig.store.directory.records()
        assert [
            standing_of(records, f"tg:{group.id}", f"tg:{user.id}").score.wins for user in (anna, ben)
        ] == [
            0,
            1,
        ]

        for game, move in (("mia", "43"), ("liars", "3 3")):
            for status, words in {"playing": [], "paused": ["/resume"], "asleep": ["/back"]}.items():
                player = f"term:{game}{status}"
                (code,) = rig.store.directory.records().player(player).tables
                for text in (*words, move):
                    rig.service.intake.hear(f"{player}:{text}", PlayerInput(sender=player, text=text))
                    rig.settle()
                assert rig.table(code).moves == before[code].moves + 1, (game, status)
        assert not rig.store.redis.exists(keys.SET_ASIDE)


@pytest.mark.parametrize("down_before", [0, 2 * HOUR])
def test_time_in_the_file_and_until_the_next_start_is_given_back(rig, down_before):
    group, *users = rig.friends("Anna", "Ben")
    code = rig.deal(group, users, "/mia day")
    rig.wait(HOUR)
    rig.store.heartbeat.beat("worker")
    rig.clock.now += down_before
    export = take_export(rig.store)
    with Rig(now=rig.clock.now + 20 * DAY) as later:
        later.friends("Anna", "Ben")
        later.store.redis.flushall()
        restore(later.store, export)
        later.clock.now += DAY
        start_after_import(later)
        table = later.table(code)
        assert clocks.deadline(table) - later.clock.now == pytest.approx(table.options.turn, abs=1)
        owed = later.store.redis.lrange(keys.OUTAGES, 0, 0)[0].split()
        assert float(owed[1]) - float(owed[0]) == pytest.approx(down_before + 20 * DAY, abs=1)
        assert (table.status, table.turn.nudges, table.moves) == ("playing", 0, 0)


def test_an_export_passes_through_all_three_kinds_of_store_unchanged(tmp_path, redis_url):
    original = read(SAMPLE)
    original.items.extend(ODD_ITEMS)
    (file := tmp_path / "games.jsonl").write_bytes(b"".join(lines_of(original)))
    stores = {
        "private": {"DICECUP_DATA_DIR": str(tmp_path / "private")},
        "inprocess": {"DICECUP_DATA_DIR": str(tmp_path / "inprocess"), "PATH": ""},
        "redis": {"REDIS_URL": redis_url},
    }
    for settings in stores.values():
        assert "Imported 12 tables" in dicecup(tmp_path, "import", file, **settings).stdout
        file.unlink()
        assert "Exported 12 tables" in dicecup(tmp_path, "export", file, **settings).stdout
        assert contents(read(file.read_bytes()), TOLD_OF_IMPORT) == contents(original, TOLD_OF_IMPORT)
        assert contents(original).keys() <= contents(read(file.read_bytes())).keys()
    assert (tmp_path / "inprocess/store.json").exists() and (tmp_path / "private/redis").is_dir()
    assert file.stat().st_mode & 0o777 == 0o600


def test_standard_streams_carry_an_export_and_a_terminal_shows_progress(tmp_path, redis_url):
    (screen, terminal), shown = pty.openpty(), bytearray()
    env = os.environ | {"REDIS_URL": redis_url, "TERM": "xterm"}
    process = Forked(dicecup_script("import", "-"), env, tmp_path, os.devnull, os.ttyname(terminal), FIXTURE)
    with open(screen, "rb", 0) as output, open(terminal, "rb", 0):
        os.set_blocking(screen, False)

        def has_ended():
            is_over = process.poll() is not None
            shown.extend(output.read() or b"")
            return is_over

        until(has_ended)
    assert process.poll() == 0
    assert re.search(rb"Importing.*100%", shown)
    result = dicecup(tmp_path, "export", "-", REDIS_URL=redis_url)
    assert contents(read(result.stdout_bytes), TOLD_OF_IMPORT) == contents(read(SAMPLE), TOLD_OF_IMPORT)


def test_an_export_is_one_instant_though_games_go_on_between_its_steps(redis_url, monkeypatch):
    monkeypatch.setattr("service.store.export._KEYS_AT_ONCE", 3)
    with Rig(redis_url) as rig:
        group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
        rig.deal(group, [anna, ben])
        cleo.say("/liars")
        before = contents(take_export(rig.store), [keys.MEMO])
        moves = [(anna, "43"), (ben, "liar"), (cleo, "/forget all"), (anna, "/leave"), (ben, "/perudo")]
        with exporting(rig.store) as export:
            items = []
            for user, text in moves:
                items += islice(export.items, 2)
                user.say(text)
            rig.wait(2 * DAY)
            items += export.items
        assert len(items) == len({item.key for item in items})
        assert contents(Export(1, 1, items), [keys.MEMO]) == before != contents(take_export(rig.store))
        assert not rig.store.redis.exists(keys.EXPORTING)


def test_an_export_that_another_overtakes_fails(redis_url):
    store = store_at(redis_url)
    with exporting(store) as first, pytest.raises(StoreError, match="broken off"):
        take_export(store)
        list(first.items)


@pytest.mark.parametrize("command", ["CONFIG SET maxmemory 1", "REPLICAOF 127.0.0.1 0"])
def test_a_redis_that_takes_no_writes_is_exported(redis_url, command):
    restore(store := store_at(redis_url), read(SAMPLE))
    before = contents(take_export(store))
    store.redis.execute_command(*command.split())
    assert contents(take_export(store)) == before


def test_an_import_holds_only_a_part_of_the_file_at_a_time(tmp_path, redis_url):
    (file := tmp_path / "games.jsonl").write_bytes(b"".join(lines_of(bulky(100, 200_000))))
    script = f"""
import tracemalloc, workers.cli.backup
from workers.cli import main
tracemalloc.start()
main(["import", {str(file)!r}], standalone_mode=False)
print(tracemalloc.get_traced_memory()[1])"""
    *_, imported, peak = run_forked(script, tmp_path, REDIS_URL=redis_url).stdout.splitlines()
    assert "Imported 12 tables" in imported and int(peak) < file.stat().st_size / 2


def test_a_file_too_large_for_an_embedded_store_is_refused_unread(tmp_path):
    with (tmp_path / "large").open("wb") as file:
        file.truncate(433_000_000)
    for settings, limit in (({}, r"(50|200) MB"), ({"PATH": ""}, "50 MB")):
        assert re.search(limit, dicecup(tmp_path, "import", "large", **settings).stderr)
    assert not (tmp_path / "data").exists()


def test_a_pipe_is_imported(tmp_path, redis_url):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[SAMPLE], daemon=True).start()
    assert "Imported 12 tables" in dicecup(tmp_path, "import", pipe, REDIS_URL=redis_url).stdout


def test_a_failed_export_leaves_the_earlier_one(tmp_path, redis_url, monkeypatch):
    def disk_is_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (file := tmp_path / "games.jsonl").write_bytes(SAMPLE)
    store_at(redis_url).redis.hset(keys.GROUP + "tg:-1", "d", "{}")
    monkeypatch.setattr(os, "fsync", disk_is_full)
    for target, why in ((file, "No space"), (tmp_path, "folder"), (tmp_path / "no/file", "No such")):
        result = dicecup(tmp_path, "export", target, REDIS_URL=redis_url)
        assert result.exit_code == 1 and why in result.stderr
    assert list(tmp_path.iterdir()) == [file]
    assert file.read_bytes() == SAMPLE


def test_a_service_that_has_only_been_started_and_greeted_counts_as_empty(rig):
    rig.store.upgrades.mark_format()
    rig.store.heartbeat.beat("web")
    rig.store.blocks.block("tg:1")
    rig.store.channel_state.set("telegram:username", "another_bot")
    rig.friends("Zoe")
    restore(rig.store, read(SAMPLE))
    assert len(list(rig.store.directory.tables())) == 12
    assert rig.store.redis.smembers(keys.BLOCKED) == {b"tg:1", BLOCKED.encode()}
    assert rig.store.channel_state.get("telegram:username", str) == "another_bot"


@pytest.mark.parametrize(
    ("typed", "is_working", "held"),
    [("/mia", True, "tables"), ("/timezone Berlin", True, "players"), ("/mia", False, "waiting input")],
)
def test_a_store_that_is_not_empty_is_refused_even_if_it_filled_meanwhile(rig, typed, is_working, held):
    zoe, before = rig.telegram.user("Zoe"), []
    rig.is_working = is_working

    def someone_plays(_):
        zoe.say(typed)
        before.append(contents(take_export(rig.store)))

    for _ in range(2):
        with pytest.raises(StoreError, match=f"not empty, it holds {held}"):
            restore(rig.store, read(SAMPLE), someone_plays)
    assert before == [contents(take_export(rig.store))]
    assert not rig.store.redis.keys("dc-import:*")


@pytest.mark.parametrize(("policy", "why"), [("noeviction", "Redis is full"), ("volatile-random", "evicted")])
def test_a_redis_that_fills_up_is_left_empty(redis_url, policy, why):
    store = store_at(redis_url)
    store.redis.config_set("maxmemory", "5mb", "maxmemory-policy", policy)
    with pytest.raises(StoreError, match=why):
        restore(store, bulky(3000))
    assert store.redis.keys() == []


def test_an_import_that_is_killed_leaves_nothing_and_can_be_run_again(tmp_path, redis_url):
    (file := tmp_path / "games.jsonl").write_bytes(b"".join(lines_of(bulky(500))))
    dies_midway = f"""
import os, time
from service.channels.registry import Settings
from service.store.connection import open_backend
from service.store.importing import restore
from service.store.export_file import reading
from service.store.store import Store
with open_backend(Settings(redis_url={redis_url!r})) as backend, open({str(file)!r}, "rb") as file:
    with reading(file) as export:
        restore(Store(backend, time.time), export, lambda _: os.kill(os.getpid(), 9))
"""
    assert run_forked(dies_midway, tmp_path).returncode == -signal.SIGKILL
    with redis.Redis.from_url(redis_url) as client:
        assert not client.keys("dc:*")
        assert min(map(client.ttl, client.keys("dc-import:*"))) > 0
        assert dicecup(tmp_path, "import", file, REDIS_URL=redis_url).exit_code == 0
        assert not client.keys("dc-import:*")


def test_an_in_process_store_in_use_is_exported_but_not_changed(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with open_backend(Settings(data_dir=tmp_path / "data")):
        assert dicecup(tmp_path, "export", "out").exit_code == 0
        for words in (("import", FIXTURE), ("block", "123"), ("close", "K7QM")):
            result = dicecup(tmp_path, *words)
            assert result.exit_code == 1 and "Stop dicecup" in result.stderr


def resaved(**options):
    return "".join(json.dumps(json.loads(line), **options) + "\n" for line in LINES).encode()


@pytest.mark.parametrize(
    "content",
    [
        *(
            SAMPLE.decode().encode(name)
            for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
        ),
        SAMPLE.replace(b"\n", b"\r\n").decode().encode("utf-16"),
        *(SAMPLE.replace(b"\n", end) for end in (b"\r\n", b"\r", b"\r\r\n", b" \n\n")),
        *(SAMPLE.rstrip(), b"\n" + SAMPLE + b"\x1a", resaved(sort_keys=True, ensure_ascii=False)),
    ],
    ids=lambda content: repr(content[:4] + content[-3:]),
)
def test_a_file_saved_another_way_reads_the_same(content):
    assert read(content) == read(SAMPLE)


@pytest.mark.parametrize(
    ("why", "content"),
    {
        "it is empty": b"",
        "not that of a dicecup export": b"TELEGRAM_BOT_TOKEN=1:secret\n",
        "compressed": b"\x1f\x8b\x08\x00",
        "cut short": b"".join(LINES[:-1]),
        "is cut short": SAMPLE[: len(SAMPLE) // 2].rstrip(),
        "line 3 is damaged": b"".join([*LINES[:2], b"[" * 100_000 + b"\n", *LINES[3:]]),
        "line 2 is damaged": SAMPLE.replace(b'"key":"dc:', b'"key":"rq:', 1),
        "last line says": b"".join(LINES[:5] + LINES[6:]),
        "line 4 repeats": b"".join(LINES[:3] + LINES[2:]),
        "checksum": SAMPLE.replace(b"Anna", b"Anne", 1),
        "after the export's end": SAMPLE + SAMPLE,
        "format 99": b'{"dicecup":"export","format":99,"new":true}\n',
    }.items(),
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_in_one_line_before_any_store_is_made(tmp_path, why, content):
    (tmp_path / "bad").write_bytes(content)
    result = dicecup(tmp_path, "import", "bad")
    (line,) = result.output.splitlines()
    assert result.exit_code == 1 and why in line and "secret" not in line
    assert not (tmp_path / "data").exists()


def test_a_mangled_file_is_refused_or_read_unchanged():
    whole, chance, refused = read(SAMPLE), Random(5), 0
    original = Export(whole.taken_ms, whole.up_until_ms, [*whole.items[:2], *ODD_ITEMS])
    clean = b"".join(lines_of(original))
    bits = [
        b"",
        b"\0",
        b"\n",
        b"\xff\xfe",
        b'"',
        b"\\ud800",
        b"null",
        b"[]",
        b"{}",
        b"1e999",
        b"9" * 5000,
        b" ",
    ]
    for _ in range(3000):
        content = bytearray(chance.choice([clean, clean.decode().encode("utf-16")]))
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(min(len(content), chance.choice([100, 10**6])) + 1)
            length = chance.choice([0, 1, 1, 5, 200, 10**6])
            content[at : at + length] = chance.choice([*bits, chance.randbytes(2), content[:at][-80:]])
        try:
            assert read(bytes(content)) == original
        except BadExport as refusal:
            assert str(refusal).isprintable()
            refused += 1
    assert 2000 < refused < 3000
