"""Telegram, SMS and push all go through the proxy that the environment names."""

import asyncio

import pytest

from service.channels import connections
from tests.support.browser import Visitor
from tests.support.fakes.wire import Listener
from tests.support.push_service import FakePushService


@pytest.fixture
def proxy():
    """It notes whom it is asked for, and connects to nobody."""

    def refuse(request):
        listener.asked.append((request.verb, request.path))
        return 502, {}

    listener = Listener(refuse)
    listener.asked = []
    yield listener
    listener.close()


@pytest.mark.parametrize("name", ["HTTPS_PROXY", "https_proxy", "ALL_PROXY"])
@pytest.mark.parametrize("form", ["127.0.0.1:{}", "http://127.0.0.1:{}", "user:secret@127.0.0.1:{}"])
def test_a_proxy_is_named_with_or_without_its_scheme(proxy, monkeypatch, name, form):
    monkeypatch.setenv(name, form.format(proxy.port))
    asyncio.run(connections.ask_once("GET", f"https://localhost:{proxy.port}/", 5))
    assert proxy.asked == [("CONNECT", f"localhost:{proxy.port}")]


def test_no_proxy_names_the_hosts_that_are_called_directly(proxy, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", f"127.0.0.1:{proxy.port}")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    asyncio.run(connections.ask_once("GET", f"http://127.0.0.1:{proxy.port}/direct", 5))
    assert proxy.asked == [("GET", "/direct")]


def test_every_provider_is_called_through_it(new_rig, proxy, monkeypatch):
    with FakePushService() as pushes, new_rig(browser=True, push_hosts="127.0.0.1") as rig:
        anna, ben = Visitor(rig, "Anna"), Visitor(rig, "Ben")
        anna.say("/mia")
        ben.say(f"join {anna.board.table}")
        rig.request("PUT", "/browser/push", headers=ben.headers, json=pushes.subscription)
        monkeypatch.setenv("HTTP_PROXY", f"127.0.0.1:{proxy.port}")
        rig.restart()
        rig.chance.opener = 0
        anna.say("begin")
        anna.say("31")
        rig.twilio.phone("+12025550123").text("games")
        for url in (rig.telegram.url, rig.twilio.url, pushes.url):
            assert any(path.startswith(f"{url}/") for _, path in proxy.asked)
        assert not (pushes.pushes or rig.twilio.calls)
