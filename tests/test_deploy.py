"""The deployment files must agree with the code and with each other."""

import json
import os
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from service import intake, web
from service.app import people, records, requester
from service.channels.receiving import MAX_BODY
from service.channels.registry import Settings, load_settings
from service.chat.parser import MAX_TEXT
from service.config.sources import env_name
from service.store import inboxes, outboxes
from service.table import clocks
from service.table.names import MAX_NAME
from tests.support.machine import find_program
from tests.support.redis_server import RedisServer
from tests.support.rig import ADMIN, DAY, HOUR, Rig
from workers.cli import main

ROOT = Path(__file__).parent.parent
NAMES = set(map(env_name, Settings.model_fields))


def read(name):
    return (ROOT / name).read_text("utf-8")


def test_the_example_names_every_setting_and_changes_none():
    assert set(re.findall(r"(?m)^#?(\w+)=", read("deploy/example.env"))) == NAMES
    assert load_settings(ROOT / "deploy/example.env") == Settings()


def test_the_manual_names_every_setting_command_and_metric(rig):
    manual = read("docs/hosts/operating.md")
    metrics = re.findall(r"# TYPE (\w+)", rig.request("GET", "/metrics", headers=ADMIN).text)
    commands = [f"dicecup {name}" for name in main.list_commands(None)]
    assert metrics and not [name for name in (*NAMES, *commands, *metrics) if f"`{name}" not in manual]


def test_the_manual_states_the_limits_that_the_code_has():
    stated = dict(re.findall(r"(?m)^\| ([^|]+) \| (\d+)\b", read("docs/hosts/operating.md")))
    limits = {
        "A request's body": MAX_BODY / 1024,
        "Inputs from one sender": intake.INPUTS_A_MINUTE,
        "A typed command": MAX_TEXT,
        "A name": MAX_NAME,
        "Open tables of one player": people.TABLES_PER_PLAYER,
        "Wrong table codes from one player": requester.WRONG_CODES_AN_HOUR,
        "Messages waiting for one chat": outboxes.OUTBOX_LENGTH,
        "Inputs of one inbox in one batch": inboxes.ENTRIES_AT_ONCE,
        "Tables on a page of `/admin/tables`": web.TABLES_A_PAGE,
        "An idle lobby": clocks.IDLE_LOBBY / DAY,
        "An idle game": clocks.IDLE_TABLE / DAY,
        "A finished table": clocks.FINISHED_KEPT / DAY,
        "A table's log": inboxes.LOG_LENGTH,
        "A chat's unsent messages, from the last one queued": outboxes.OUTBOX_KEPT / DAY,
        "The id that tells a repeated webhook": inboxes.DUPLICATES_KEPT / HOUR,
        "An input that was set aside": inboxes.SET_ASIDE_KEPT / DAY,
        "A player with no games or settings": records.STRANGER_KEPT / DAY,
    }
    assert {what: int(stated[what]) for what in limits} == limits


def test_requirements_pin_every_dependency_and_install_dicecup():
    *lines, last = (line for line in read("requirements.txt").splitlines() if not line.startswith("#"))
    assert last == "."
    pins = dict(re.fullmatch(r"([\w.-]+)==([\w.]+)(?: ; .*)?", line).groups() for line in lines)
    for wanted in map(Requirement, tomllib.loads(read("pyproject.toml"))["project"]["dependencies"]):
        pinned = pins.get(canonicalize_name(wanted.name))
        assert pinned and pinned in wanted.specifier, f"{wanted}: run `make pins`"


def test_heroku_runs_the_procfile_with_known_settings():
    app = json.loads(read("app.json"))
    processes = dict(line.split(": ") for line in read("Procfile").splitlines())
    assert processes == {name: f"dicecup {name}" for name in [*app["formation"], "release"]}
    assert set(app["env"]) <= NAMES
    # A second package manager's file fails the build.
    assert not [name for name in ("uv.lock", "poetry.lock", "Pipfile.lock") if (ROOT / name).exists()]


def test_the_image_is_not_root_and_has_herokus_python_and_every_package():
    dockerfile = read("deploy/Dockerfile")
    assert set(re.findall(r"(?m)^FROM python:([\d.]+)", dockerfile)) == {read(".python-version").strip()}
    assert int(re.findall(r"(?m)^USER (\d+)", dockerfile)[-1]) > 0
    project = tomllib.loads(read("pyproject.toml"))
    needed = [
        *project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"],
        project["project"]["readme"],
    ]
    assert {"*", *(f"!{name}" for name in needed)} <= set(read(".dockerignore").splitlines())


def test_compose_has_valid_settings_and_keeps_redis_private(monkeypatch, tmp_path):
    services = yaml.safe_load(read("deploy/compose.yaml"))["services"]
    for name, value in services["dicecup"]["environment"].items():
        monkeypatch.setenv(name, value)
    settings = load_settings(tmp_path / "none")
    assert settings.redis_url == "redis://redis:6379"
    assert not settings.browser_on(settings.host)
    assert "ports" not in services["redis"]
    assert "redis-data:/data" in services["redis"]["volumes"]
    caddy = services["caddy"]
    assert caddy["profiles"] == ["https"] and caddy["environment"]["UPSTREAM"] == f"dicecup:{settings.port}"
    assert not {"env_file", "networks"} & set(caddy), "Caddy needs no secret, and no way to Redis"


def test_redis_with_our_configuration_loses_nothing_when_killed(tmp_path):
    with RedisServer(tmp_path, "--include", str(ROOT / "deploy/redis.conf")) as server:
        # Only a power cut, or a full Redis, would show these two.
        settings = server.client.config_get("appendfsync", "maxmemory-policy")
        assert settings == {"appendfsync": "always", "maxmemory-policy": "noeviction"}
        with Rig(server.url) as rig:
            group, *users = rig.friends("Anna", "Ben")
            code = rig.deal(group, users, dice=(5, 4))
            with rig.workers_down():
                users[0].say("/say 54", group)
                before = rig.table(code)
                server.kill()
                server.start()
                rig.restart()
                assert rig.table(code) == before
            assert rig.table(code).moves == before.moves + 1


@pytest.mark.parametrize("changed", [None, "pyproject.toml", "requirements.txt"])
@pytest.mark.parametrize("target", ["run", "test"])
def test_make_installs_again_only_after_a_change(tmp_path, target, changed):
    shutil.copy(ROOT / "Makefile", tmp_path)
    (tmp_path / ".venv").mkdir()
    files = ["pyproject.toml", "requirements.txt", *(f".venv/{s}.stamp" for s in ("ready", "runtime", "dev"))]
    for name in files:
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (2000, 2000) if name == changed else (1000, 1000))
    command = [find_program("make"), "--dry-run", target]
    plan = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stdout
    assert ("pip install" in plan) == bool(changed)
    assert "-m venv" not in plan


def fake_programs(folder, **scripts):
    """A clone whose .venv holds these shell scripts. Each notes its arguments in `calls` first."""
    shutil.copy(ROOT / "Makefile", folder)
    (folder / ".venv/bin").mkdir(parents=True)
    (folder / "requirements.txt").write_text("rq==3\n")
    for name in ("pyproject.toml", ".venv/ready.stamp"):
        (folder / name).touch()
    for name, script in scripts.items():
        program = folder / ".venv/bin" / name
        program.write_text(f'#!/bin/sh\necho "{name} $*" >> calls\n{script}\n')
        program.chmod(0o755)


def make(folder, *words):
    """Returns how make ended, and the calls of the fake programs."""
    command, env = [find_program("make"), *words], os.environ | {"MAKEFLAGS": ""}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    return done, (folder / "calls").read_text().splitlines()


@pytest.mark.parametrize(
    ("pips_setting", "uvs_status", "installers"),
    [
        ("global.timeout='60'", 0, ["uv"]),
        ("global.index-url='https://mirror.example/simple'", 0, ["python"]),
        (":env:.no-index='1'", 0, ["python"]),
        ("global.cert='/company.pem'", 2, ["uv", "python"]),
    ],
)
def test_pip_installs_where_uv_would_miss_its_settings(tmp_path, pips_setting, uvs_status, installers):
    fake_programs(tmp_path, python=f'echo "{pips_setting}"', uv=f"exit {uvs_status}", dicecup="")
    done, calls = make(tmp_path, "run")
    assert [call.split()[0] for call in calls if "--editable" in call] == installers
    assert done.returncode == 0 and calls[-1] == "dicecup serve"


def test_nothing_is_served_or_marked_as_installed_if_neither_can_install(tmp_path):
    fake_programs(tmp_path, python="exit 1", uv="exit 1", dicecup="")
    done, calls = make(tmp_path, "run")
    assert done.returncode and "dicecup serve" not in calls
    assert not (tmp_path / ".venv/runtime.stamp").exists()


@pytest.mark.parametrize("failing", [None, "python", "mypy"])
def test_make_test_runs_lint_and_the_tests_and_fails_with_either(tmp_path, failing):
    scripts = dict.fromkeys(["python", "uv", "ruff", "mypy", "lint-imports"], 'echo "$0 has run"')
    if failing:
        scripts[failing] += "; exit 1"
    fake_programs(tmp_path, **scripts)
    (tmp_path / "tools/page").mkdir(parents=True)
    (tmp_path / "tools/page/check").symlink_to(tmp_path / ".venv/bin/ruff")
    done, calls = make(tmp_path, "test")
    assert bool(done.returncode) == bool(failing) and "python -m pytest -n 3" in calls
    assert "mypy has run" in done.stdout and "page/check has run" in done.stdout
