"""What /healthz and `dicecup doctor` say of a store or a provider in trouble."""

import pytest

from service.store import keys
from service.store.backend import StoreError
from service.store.codec import FORMAT
from tests.support.cli import dicecup
from tests.support.machine import free_port
from tests.support.redis_server import running_redis
from tests.support.rig import HOUR, Rig


def health(rig):
    answer = rig.request("GET", "/healthz")
    return answer.status_code, answer.text


@pytest.mark.parametrize("fault", ["CONFIG SET maxmemory 1", "REPLICAOF 127.0.0.1 {nobody}"])
def test_a_redis_that_cannot_be_written_is_unhealthy_and_an_outage(redis_url, fault):
    with Rig(redis_url) as rig:
        began = rig.clock()
        rig.store.heartbeat.beat("worker")
        assert health(rig) == (200, "ok")
        rig.store.redis.execute_command(*fault.format(nobody=free_port()).split())
        assert health(rig) == (503, "The store cannot be written.")
        for _ in range(3):
            rig.clock.now += 4
            with pytest.raises(Exception, match=r"maxmemory|read only"):
                rig.store.heartbeat.beat("worker")
        rig.store.redis.config_set("maxmemory", 0)
        rig.store.redis.replicaof("NO", "ONE")
        rig.store.heartbeat.beat("worker")
        assert health(rig) == (200, "ok")
        assert rig.store.redis.lrange(keys.OUTAGES, 0, -1) == [b"%.6f %.6f" % (began, began + 12)]


def test_so_is_a_store_that_cannot_be_saved(rig, monkeypatch):
    def save_to_a_full_disk():
        raise StoreError("No space left on device.")

    rig.store.heartbeat.beat("worker")
    monkeypatch.setattr(rig.store.backend, "save", save_to_a_full_disk)
    assert health(rig) == (503, "The store cannot be written.")


def test_a_provider_that_is_cut_off_is_named_without_secrets(rig):
    rig.store.heartbeat.beat("worker")
    rig.store.heartbeat.report_cut_off("tg", rig.clock() - 90, f"no answer to {rig.telegram.token}")
    status, body = health(rig)
    assert status == 200 and body.startswith("Telegram: cut off for 90 s (no answer to ")
    assert rig.telegram.token not in body
    rig.store.heartbeat.report_reachable("tg")
    assert health(rig) == (200, "ok")


def test_sends_that_keep_failing_are_named_until_one_goes(rig):
    rig.twilio.fail_next(21606, times=4)
    rig.twilio.phone("+12025550123").text("games")

    def after_retries(number):
        for _ in range(number):
            rig.wait_until(rig.next_due())
        rig.store.heartbeat.beat("worker")
        return health(rig)

    assert after_retries(0) == (200, "ok")
    status, body = after_retries(3)
    assert status == 200 and body.startswith("Sms: sends keep failing") and "21606" in body
    assert after_retries(1) == (200, "ok")
    rig.twilio.refusals.clear()


def test_doctor_names_them_too(redis_url, tmp_path):
    with Rig(redis_url) as rig:
        rig.store.heartbeat.report_cut_off("tg", 0, "no answer")
        telegram = {"TELEGRAM_BOT_TOKEN": rig.telegram.token, "TELEGRAM_API_URL": rig.telegram.url}
        said = dicecup(tmp_path, "doctor", REDIS_URL=redis_url, **telegram).stdout
        assert "FAIL provider Telegram: cut off" in " ".join(said.split())
        assert "cut off" not in dicecup(tmp_path, "doctor", REDIS_URL=redis_url).stdout


def test_one_table_in_a_newer_format_does_not_hide_the_others(redis_url, tmp_path):
    with Rig(redis_url) as rig:
        for name in ("Anna", "Ben", "Cleo"):
            rig.telegram.user(name).say("/mia")
        newer, *others = (table["code"] for table in rig.tables())
        rig.store.redis.hset(keys.TABLE + newer, "f", FORMAT + 1)
        rig.clock.now += HOUR
        assert [table["code"] for table in rig.tables()] == others
        listed = dicecup(tmp_path, "tables", REDIS_URL=redis_url)
        assert listed.exit_code == 0 and listed.stdout.endswith("2 tables.\n")


def test_release_needs_a_redis(tmp_path):
    result = dicecup(tmp_path, "release")
    assert result.exit_code != 0 and "REDIS_URL must be set" in result.output
    assert not (tmp_path / "data").exists()


def test_a_cluster_is_refused_even_if_it_withholds_info(tmp_path):
    cluster = ("--cluster-enabled", "yes", "--cluster-port", str(free_port()))
    for withheld in ((), ("--rename-command", "INFO", "")):
        with running_redis(tmp_path, *cluster, *withheld) as url:
            result = dicecup(tmp_path, "tables", REDIS_URL=url)
            assert result.exit_code != 0 and "Redis Cluster" in result.output
