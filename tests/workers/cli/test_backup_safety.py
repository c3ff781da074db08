"""Neither an export nor an import destroys the only copy of anything."""

import os
import subprocess
import time

import pytest

from service.channels.registry import Settings
from service.store import keys
from service.store.connection import open_backend
from service.store.export_file import Export, Item, lines_of
from service.store.importing import restore
from service.table.events import Restored
from tests.support.cli import FIXTURE, dicecup, read, records
from tests.support.forked import dicecup_script, run_forked
from tests.support.machine import find_program
from tests.support.rig import Rig
from tests.support.stored import take_export

SAMPLE = FIXTURE.read_bytes()
# As `unshare -rm` does, which could only run a process that imports everything anew.
MOUNT_READ_ONLY = """
import ctypes, os, pathlib, subprocess
CLONE_NEWUSER, CLONE_NEWNS = 0x10000000, 0x20000
ids = {"setgroups": "deny", "uid_map": f"0 {os.getuid()} 1", "gid_map": f"0 {os.getgid()} 1"}
assert ctypes.CDLL(None).unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0
for name, text in ids.items():
    pathlib.Path("/proc/self", name).write_text(text)
data = os.environ["DICECUP_DATA_DIR"]
subprocess.run([os.environ["MOUNT"], "--bind", "-o", "ro", data, data], check=True)
assert os.statvfs(data).f_flag & os.ST_RDONLY
"""


@pytest.fixture
def rig(redis_url):
    with Rig(redis_url, seed=77, now=time.time()) as rig:
        yield rig


@pytest.fixture
def run(tmp_path, redis_url):
    return lambda *words: dicecup(tmp_path, *words, REDIS_URL=redis_url)


@pytest.fixture
def backup(tmp_path):
    (file := tmp_path / "games.jsonl").write_bytes(SAMPLE)
    return file


def restore_signals(rig):
    """The moments that each game has been told of, once the workers have had their turn."""
    rig.settle()
    logs = {table.code: rig.store.directory.log(table.code) for table in rig.store.directory.tables()}
    return {
        code: moments
        for code, log in logs.items()
        if (moments := [event.at for entry in log for event in entry.news if isinstance(event, Restored)])
    }


def test_an_empty_store_replaces_no_file_unless_forced(rig, run, backup):
    rig.friends("Zoe")
    result = run("export", backup)
    assert result.exit_code == 1 and "is empty" in result.stderr and "--force" in result.stderr
    assert backup.read_bytes() == SAMPLE
    assert "is empty" in run("export", "new.jsonl").stderr
    assert run("export", backup, "--force").exit_code == 0
    assert not records(read(backup.read_bytes()))


def test_a_mistyped_data_folder_is_not_created_and_replaces_no_file(tmp_path, backup):
    result = dicecup(tmp_path, "export", backup)
    assert result.exit_code == 1 and f"{tmp_path / 'data'}, where there is no store" in result.stderr
    for command in ("tables", "usage", "failed"):
        assert dicecup(tmp_path, command).exit_code == 0
    assert list(tmp_path.iterdir()) == [backup] and backup.read_bytes() == SAMPLE


def test_the_backup_from_before_a_wipe_is_kept_for_good(rig, run, tmp_path):
    file = tmp_path / "games.jsonl"
    rig.telegram.user("Anna").say("/mia")
    run("export", file)
    before = file.read_bytes()
    rig.store.redis.flushall()
    rig.telegram.user("Stranger").say("/mia")
    result = run("export", file)
    (kept,) = tmp_path.glob("games.kept-*.jsonl")
    assert result.exit_code == 0 and kept.name in result.stderr

    # Within one store's history, what has gone since the last export is no reason to keep that.
    rig.store.redis.delete(*rig.store.redis.keys(keys.PLAYER + "*"))
    assert run("export", file).stderr == ""
    assert set(tmp_path.iterdir()) == {file, kept} and kept.read_bytes() == before


@pytest.mark.parametrize("form", ["inprocess", "private"])
@pytest.mark.parametrize("is_running", [False, True])
def test_a_read_only_disk_is_exported(tmp_path, monkeypatch, form, is_running):
    unshare, mount = map(find_program, ("unshare", "mount"))
    if subprocess.run([unshare, "-rm", mount, "--bind", tmp_path, tmp_path], capture_output=True).returncode:
        pytest.skip("this machine lets no user mount a folder read-only")
    monkeypatch.setenv("PATH", "") if form == "inprocess" else find_program("redis-server", "valkey-server")

    def export():
        script = MOUNT_READ_ONLY + dicecup_script("export", "-")
        return run_forked(script, tmp_path, DICECUP_DATA_DIR=str(tmp_path / "data"), MOUNT=mount)

    with open_backend(Settings(data_dir=tmp_path / "data")) as backend:
        backend.connect(1).set("dc:dice", "54")
        backend.save()
        result = is_running and export()
    result = result or export()
    assert result.returncode == 0, result.stderr
    assert [item.rows for item in read(result.stdout.encode()).items] == [[["54"]]]


def test_replace_restores_over_a_store_in_use_and_saves_what_it_held(rig, run, backup, tmp_path):
    group, *users = rig.friends("Zoe", "Yves")
    code = rig.deal(group, users)
    rig.store.blocks.block("tg:1")
    rig.store.channel_state.spend("7", 5, [("all", 5)])
    assert "--replace" in run("import", backup).stderr

    result = run("import", backup, "--replace")
    (held,) = tmp_path.glob("games.replaced-*.jsonl")
    assert result.exit_code == 0 and held.name in result.stdout and held.stat().st_mode & 0o777 == 0o600
    assert keys.TABLE + code in records(read(held.read_bytes()))
    assert records(take_export(rig.store)) == records(read(SAMPLE))
    assert rig.store.redis.zscore(keys.TIMERS, code) is None and not rig.store.directory.log(code)
    assert rig.store.redis.sismember(keys.BLOCKED, "tg:1")
    assert rig.store.channel_state.spend("7", 1, [("all", 5)]) == "all"
    open_tables = [table.code for table in rig.store.directory.tables() if table.turns]
    at = min(read(SAMPLE).taken_ms / 1000, time.time())
    assert restore_signals(rig) == {code: [pytest.approx(at, abs=300)] for code in open_tables}


def test_nothing_is_replaced_unless_it_could_be_saved(rig, run, backup, monkeypatch):
    def disk_is_full(_):
        raise OSError(28, "No space left on device")

    rig.telegram.user("Zoe").say("/mia")
    monkeypatch.setattr(os, "fsync", disk_is_full)
    result = run("import", backup, "--replace")
    assert result.exit_code == 1 and "Nothing was imported" in result.stderr
    assert len(list(rig.store.directory.tables())) == 1 and not rig.store.redis.keys("dc-import:*")


def test_tables_hear_of_an_import_that_died_before_it_told_them(rig):
    export = read(SAMPLE)
    rig.clock.now = export.taken_ms / 1000 + 3600
    restore(rig.store, export)
    open_tables = [table.code for table in rig.store.directory.tables() if table.turns]
    assert restore_signals(rig) == {code: [export.taken_ms / 1000] for code in open_tables}


def test_a_channels_open_outage_ends_with_the_export(rig):
    start = rig.clock.now - 60
    rig.store.heartbeat.report_cut_off("tg", start, "no route")
    export = take_export(rig.store)
    rig.store.redis.flushall()
    restore(rig.store, export)
    assert rig.store.heartbeat.cut_off_channels() == {}
    ((began, ended, prefix),) = map(bytes.split, rig.store.redis.lrange(keys.CHANNEL_OUTAGES, 0, -1))
    assert (float(ended) - float(began), prefix) == (pytest.approx(60, abs=1), b"tg")


@pytest.mark.parametrize(
    ("old", "new"), [(b'"1.5"', b'"nan"'), (b'"1.5",', b""), (b'"a"', rb'"\ud800"'), (b"dc:z", rb"dc:\udcff")]
)
def test_a_line_that_redis_would_refuse_is_named(tmp_path, old, new):
    content = b"".join(lines_of(Export(1, 1, [Item("dc:z", "zset", None, [["1.5", "a"]])])))
    (tmp_path / "bad").write_bytes(content.replace(old, new))
    assert "line 2 is damaged" in dicecup(tmp_path, "import", "bad").stderr


def test_endless_lines_and_endless_blank_lines_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("service.store.export_file._LONGEST_LINE", 5000)
    header = SAMPLE.splitlines(keepends=True)[0]
    for rest, why in ((b"x" * 6000, "line 2 is longer than"), (b"\n" * 2000, "blank lines")):
        (tmp_path / "bad").write_bytes(header + rest)
        assert why in dicecup(tmp_path, "import", "bad").stderr
