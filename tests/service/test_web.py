"""The routes for the host, and the limits that hold on every route."""

import pytest
from prometheus_client.parser import text_string_to_metric_families

from service import web
from service.channels.receiving import MAX_BODY
from service.web import Web
from tests.support.rig import ADMIN, DAY, HOUR, Rig, card_in


def metrics(rig):
    families = text_string_to_metric_families(rig.request("GET", "/metrics", headers=ADMIN).text)
    return {
        ":".join([sample.name.removeprefix("dicecup_"), *sample.labels.values()]): sample.value
        for family in families
        for sample in family.samples
    }


def page(rig, cursor=""):
    return rig.request("GET", "/admin/tables", params={"cursor": cursor}, headers=ADMIN)


def test_healthz_needs_a_live_worker(rig):
    assert rig.request("GET", "/healthz").status_code == 503
    rig.store.heartbeat.beat("worker")
    assert rig.request("GET", "/healthz").status_code == 200
    rig.clock.now += 6
    assert rig.request("GET", "/healthz").status_code == 503


def test_the_hosts_routes_answer_503_without_redis(redis_url):
    with Rig(redis_url) as rig:
        rig.store.heartbeat.beat("worker")
        rig.store.redis.shutdown(nosave=True)
        for path in ("/healthz", "/metrics", "/admin/tables"):
            assert rig.request("GET", path, headers=ADMIN).status_code == 503


def test_the_hosts_routes_need_the_token(rig):
    token = rig.settings.admin_token
    for path in ("/metrics", "/admin/tables"):
        for wrong in (b"", b"Bearer", b"Bearer \xff", f"Bearer {token}x", f"Basic {token}", token):
            assert rig.request("GET", path, headers={"Authorization": wrong}).status_code == 401
        assert rig.request("GET", path, headers={"Authorization": f"bearer {token}"}).status_code == 200


def test_without_a_token_they_do_not_exist(new_rig):
    with new_rig(admin_token=None) as rig:
        for path in ("/metrics", "/admin/tables"):
            for headers in ({}, ADMIN, {"Authorization": "Bearer "}):
                assert rig.request("GET", path, headers=headers).status_code == 404


@pytest.mark.parametrize(
    ("command", "move", "claim"), [("mia", "/say 54", "54"), ("liars", "/bid 3 5", "3x5")]
)
def test_a_table_is_listed_with_public_facts_only(rig, command, move, claim):
    group, anna, ben = rig.friends("Anna", "Ben")
    code = rig.deal(group, [anna, ben], f"/{command} lives=2 day")
    anna.say(move, group)
    seats = [{"name": name, "lives": 2, "away": False} for name in ("Anna", "Ben")]
    facts = {"code": code, "game": command, "status": "playing", "round": 1, "moves": 1, "turn": "Ben"}
    facts |= {"claim": claim, "deadline": rig.clock.now + 4 * HOUR, "winners": [], "seats": seats}
    [cup] = page(rig).json()["tables"][0]["cups"]
    assert cup == {"cup": "red", "round": 1, "turn": "Ben", "claim": claim}
    assert page(rig).json() == {"tables": [facts | {"cups": [cup]}], "next": None}


def test_a_finished_table_is_listed_for_a_day(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/mia lives=1", dice=[3, 1])
    anna.say("/say 66", group)
    ben.say("/liar", group)
    rig.wait(DAY - 1)
    assert [(table["status"], table["winners"]) for table in page(rig).json()["tables"]] == [
        ("finished", ["Ben"])
    ]
    rig.wait(2)
    assert page(rig).json()["tables"] == []


def test_pages_hold_each_table_once(rig, monkeypatch):
    monkeypatch.setattr(web, "TABLES_A_PAGE", 2)
    monkeypatch.setattr("service.store.directory._PAGE", 3)
    anna = rig.telegram.user("Anna")
    for _ in range(6):
        anna.say("/mia")
    pages = [page(rig).json()]
    while pages[-1]["next"]:
        pages.append(page(rig, pages[-1]["next"]).json())
    codes = [table["code"] for each in pages for table in each["tables"]]
    assert (len(pages), codes) == (3, sorted(rig.store.directory.records().player(f"tg:{anna.id}").tables))
    assert {page(rig, cursor).status_code for cursor in ("(", "\0", "A" * 100, "K7QM\n")} == {400}


def test_metrics_follow_what_happens(rig):
    group, *users = rig.friends("Anna", "Ben")
    rig.deal(group, users)
    before = metrics(rig)
    with rig.workers_down():
        users[0].tap(card_in(group), "43")
        rig.clock.now += 2
        assert metrics(rig)["backlog:inboxes"] == 1
        rig.telegram.fail_next("sendMessage")
    rig.wait(2 * HOUR + 10)
    phone = rig.twilio.phone("+12025550142")
    phone.text("NEW MIA")
    grown = {name: value - before[name] for name, value in metrics(rig).items()}
    assert grown["inputs_total"] == 2
    assert grown["backlog:inboxes"] == grown["inputs_set_aside_total"] == 0
    assert (grown["move_latency_seconds_bucket:1.0"], grown["move_latency_seconds_bucket:2.5"]) == (0, 1)
    assert grown["move_latency_seconds_sum"] == pytest.approx(2)
    assert grown["timer_lateness_seconds_count"] >= 1
    assert grown["send_failures_total:tg"] == grown["messages_total:taps"] == 1
    assert grown["sms_segments_total"] == sum(text.segments for text in phone.inbox) > 0


def test_every_post_route_refuses_a_body_past_64_kb():
    async def in_chunks():
        for _ in range(10_000):
            yield b"x" * 1024
        raise AssertionError("it was read to its end")

    assert MAX_BODY == 64 * 1024
    with Rig(browser=True) as rig:
        routes = Web(rig.service).app.routes
        paths = [route.path for route in routes if "POST" in (getattr(route, "methods", None) or ())]
        assert {"/telegram", "/sms", "/sms/status", "/browser/say"} <= set(paths)
        paths.remove("/telegram")  # It has a limit, and a test, of its own.
        headers = {"Host": "localhost", "Cookie": f"dicecup={'c' * 43}", "Content-Type": "application/json"}
        for path in paths:
            for content in (b"x" * (MAX_BODY + 1), in_chunks()):
                assert rig.request("POST", path, content=content, headers=headers).status_code == 413, path
            assert rig.request("POST", path, content=b"x" * MAX_BODY, headers=headers).status_code != 413
