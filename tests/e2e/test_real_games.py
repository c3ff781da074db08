"""Whole games through the real processes, a real Redis, and the providers' clients over HTTP."""

import signal
import subprocess

import pytest

from tests.support.cli import dicecup
from tests.support.cluster import DICECUP, Cluster
from tests.support.fakes.telegram import FakeTelegram
from tests.support.fakes.twilio import FakeTwilio
from tests.support.forked import dicecup_script, run_forked
from tests.support.redis_server import running_redis
from tests.support.rig import card_in
from tests.support.scripted_games import Host, Tapper, Texter, Typist
from tests.support.waiting import PATIENCE, until

TYPED = "\ufeffLiar!\r\n\r\n1 1\r\nroll\r\nmia\r\n" * 100


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Shared, because starting the processes costs more than a game."""
    folder = tmp_path_factory.mktemp("site")
    with (
        running_redis(folder) as url,
        FakeTelegram() as telegram,
        FakeTwilio() as twilio,
        Cluster(folder, telegram, twilio, REDIS_URL=url, DICECUP_RATE_LIMITS="off") as cluster,
    ):
        cluster.start("web", "worker")
        yield cluster, telegram, twilio
        assert cluster.kill(signal.SIGTERM) == [0, 0]
        logs = cluster.logs()
        # One test kills the web process, and Telegram's failed calls are then rightly logged.
        errors = [
            line for line in logs.splitlines() if "level=error" in line and "cannot deliver" not in line
        ]
        assert not errors and "Traceback" not in logs
        assert not any(
            secret in logs for secret in (telegram.token, twilio.auth_token, "2025550", "Your dice")
        )
        assert twilio.refusals == []


@pytest.fixture
def host(site):
    return Host(*site)


def test_both_games_are_finished_by_typing_by_buttons_and_by_text(host):
    for kind in (Typist, Tapper):
        group = host.telegram.group("Friends")
        players = [kind(host, name, group) for name in ("Anna", "Ben", "Cleo")]
        host.play(players, "mia lives=1")
        host.play(players, "liars lives=1")

    group, dave = host.telegram.group("Mixed"), Texter(host, "Dave", "+12025550123")
    mixed = [Typist(host, "Anna", group), Tapper(host, "Ben", group), dave]
    host.play(mixed, "mia lives=2")
    host.play(mixed, "liars lives=1")
    host.play(
        [dave, Texter(host, "Erin", "+12025550124"), Texter(host, "Finn", "+12025550125")], "mia lives=1"
    )
    # Not asked of the next test: after a kill, a call may be made again, and refused as done already.
    assert [call for call in host.telegram.refusals if call.status != 403] == []


def test_killing_everything_mid_turn_loses_nothing_and_a_silent_player_is_stood_in_for(host):
    group = host.telegram.group("Friends")
    players = {name: Tapper(host, name, group) for name in ("Anna", "Ben", "Cleo")}
    table = host.gather(list(players.values()), "mia")
    players[table["turn"]].take_turn(table)
    roller = players[host.table()["turn"]]
    host.until(roller.has_prompt)
    rolled = roller.tap("Roll")
    host.site.kill()
    roller.user.say("/say@dicecup_bot 11", group)
    host.site.start("web", "worker")
    follower = players[host.table(lambda table: table["claim"] == "11")["turn"]]
    host.until(follower.has_prompt)
    follower.tap("Liar!")
    reveal = f"It was {rolled.rpartition('Your dice: ')[2]}."
    host.until(lambda: any(reveal in message.text for message in group.bot_messages))

    other = host.telegram.group("Others")
    silent, keen = Typist(host, "Emil", other), Typist(host, "Fay", other)
    host.gather([silent, keen], "liars turn=6s lives=6")
    keen.send("plan auto")
    host.table(lambda table: table["seats"][0]["away"])
    host.until(lambda: "stand-in takes the seat" in silent.user.chat.last.text)
    assert "Still your turn" in silent.user.chat.bot_messages[-2].text


def test_serve_polls_telegram_and_keeps_its_games_in_the_embedded_store(tmp_path):
    with FakeTelegram() as telegram, Cluster(tmp_path, telegram, polling=True, PATH="/nowhere") as cluster:
        anna = telegram.user("Anna")
        group = telegram.group("Friends", anna)
        cluster.start("serve")
        anna.say("/liars@dicecup_bot", group)
        until(lambda: group.last)
        cluster.kill()
        anna.say("/addbot@dicecup_bot", group)
        cluster.start("serve")
        until(lambda: "Anna, Robo" in card_in(group).text)
        assert cluster.kill(signal.SIGTERM) == [0]


def test_play_reads_piped_lines_to_the_end_of_a_game(tmp_path):
    command = [DICECUP, "play", "mia", "lives=1"]
    played = subprocess.run(
        command, input=TYPED.encode(), capture_output=True, cwd=tmp_path, timeout=PATIENCE
    )
    assert (played.returncode, played.stderr) == (0, b"")
    assert "The game begins" in played.stdout.decode() and "🏆" in played.stdout.decode()


def test_play_reads_a_file_to_the_end_of_a_game(tmp_path):
    played = run_forked(dicecup_script("play", "liars", "lives=1"), tmp_path, TYPED)
    assert (played.returncode, played.stderr) == (0, "")
    assert "The game begins" in played.stdout and "🏆" in played.stdout


def test_play_names_a_bad_option(tmp_path):
    played = dicecup(tmp_path, "play", "mia", "livs=2")
    assert played.exit_code == 2 and "Did you mean lives" in played.stderr
