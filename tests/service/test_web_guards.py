"""What every route refuses: too many tries at a code, and numbers that are too long."""

import re

import pytest

from service.web import Web
from tests.support.browser import Visitor
from tests.support.rig import ADMIN, HOUR

HUGE = "9" * 5000


def get(path):
    return lambda visitor: visitor.rig.request("GET", path, headers=visitor.headers)


WAYS = {
    "proof": get("/proof/K7QM"),
    "invitation": get("/browser/invitations/K7QM"),
    "screen": get("/browser/tables/K7QM/rules"),
    "typed": lambda visitor: visitor.post(text="join K7QM"),
    "talk": lambda visitor: visitor.post(text="hello", table="K7QM", is_talk=True),
    "button": lambda visitor: visitor.post(button="K7QM:acde:1:join"),
    "link": lambda visitor: visitor.post(text="link AAAA2222"),
}


def test_every_way_of_trying_a_code_shares_one_limit(new_rig, monkeypatch):
    monkeypatch.setattr("service.channels.guessing.WRONG_CODES_A_NETWORK", len(WAYS))
    with new_rig(browser=True, rate_limits=True) as rig:
        for is_refused in (False, True):
            statuses = {name: attempt(Visitor(rig)).status_code for name, attempt in WAYS.items()}
            assert {name: status == 429 for name, status in statuses.items()} == dict.fromkeys(
                WAYS, is_refused
            )


def test_past_the_limit_a_proof_is_refused_too_until_the_next_hour(new_rig):
    with new_rig(rate_limits=True) as rig:
        group, anna, ben = rig.friends("Anna", "Ben")
        code = rig.deal(group, [anna, ben])
        # A table that is in play counts as a wrong code, or the limit would tell it from one.
        assert [rig.request("GET", f"/proof/{code}").status_code for _ in range(21)] == [404] * 20 + [429]
        ben.say("/leave", group)
        assert rig.request("GET", f"/proof/{code}").status_code == 429
        rig.clock.now += HOUR
        assert {rig.request("GET", f"/proof/{code}").status_code for _ in range(25)} == {200}


@pytest.mark.parametrize("place", ["path", "query", "headers", "body"])
def test_no_route_fails_on_a_huge_number(new_rig, place):
    with new_rig(browser=True) as rig:
        visitor = Visitor(rig, "Anna")
        visitor.say("/mia")
        rig.store.heartbeat.beat("worker")
        options = {"headers": visitor.headers | ADMIN}
        if place == "query":
            options["params"] = dict.fromkeys(("cursor", "lang", "join", "link", "table", "seen"), HUGE)
        if place == "headers":
            names = ("content-length", "last-event-id", "x-forwarded-for")
            options["headers"] |= dict.fromkeys(names, HUGE) | {"range": f"bytes={HUGE}-"}
        if place == "body":
            options["content"] = f'{{"id": {HUGE}, "update_id": {HUGE}}}'
            options["headers"] |= {"content-type": "application/json"}
        routes = [route for route in Web(rig.service).app.routes if route.path != "/browser/events"]
        for route in routes:
            path = route.path.replace("{code}", visitor.board.table)
            path = re.sub(r"\{.*?\}", HUGE if place == "path" else "1", path)
            for method in getattr(route, "methods", None) or ["GET"]:
                answer = rig.request(method, path, **options)
                if "{key}" in route.path and place == "path":  # A key is no number. It just opens no circle.
                    other = rig.request(method, path.replace(HUGE, "unknown"), **options)
                    assert (answer.status_code, answer.content) == (other.status_code, other.content)
                else:
                    assert answer.status_code >= 400 or HUGE not in path, (method, route.path)
                assert answer.status_code < 500, (method, route.path)
        assert len(routes) > 20
