import io

import pytest
import segno

from service.channels.registry import Settings
from service.chat.text import plain
from service.config import SettingsError
from service.config.lan import best_first
from tests.support.browser import Visitor
from tests.support.rig import POLLING, card_in

LAN = "http://192.168.1.7:8000"


@pytest.fixture
def home(new_rig):
    with new_rig(**POLLING) as rig:
        yield rig


@pytest.fixture
def on_lan(home):
    home.settings = home.settings.on_lan(["192.168.1.7", "172.17.0.1"])
    home.restart()
    return home


def get(rig, path, **headers):
    return rig.request("GET", path, headers=Visitor(rig).headers | headers)


def test_an_invitation_for_this_machine_alone_says_so_and_how_to_mend_it(home):
    address = get(home, "/browser/address").json()
    assert address["url"] == "http://localhost:8000" and "--lan" in address["warning"]
    assert "--lan" in "".join(home.service.channels["web"].greeting(home.store))


def test_on_the_lan_every_invitation_has_its_address(on_lan):
    assert get(on_lan, "/browser/address").json() == {"url": LAN, "warning": None}
    group, anna = on_lan.friends("Anna")
    anna.say("/mia", group)
    assert f"{LAN}/?join=" in card_in(group).text and "--lan" not in card_in(group).text
    ben = Visitor(on_lan, "Ben")
    ben.say("/link")
    assert LAN in plain(ben.update.lines[-1].text)


def test_on_the_lan_a_foreign_name_is_still_refused(on_lan):
    hosts = ["192.168.1.7:8000", "192.168.1.8:8000", "localhost:8000", "192.168.1.7.other.example:8000"]
    assert [get(on_lan, "/", host=host).status_code for host in hosts] == [200, 200, 200, 421]


def test_only_our_own_addresses_are_drawn(on_lan):
    wanted = io.BytesIO()
    segno.make_qr(f"{LAN}/?join=K7QM", error="m").save(wanted, kind="svg", scale=6, light="#fff")
    assert get(on_lan, "/browser/qr", **{"x-path": "/?join=K7QM"}).content == wanted.getvalue()
    for path in (
        "",
        "@other.example/",
        ".other.example/",
        "//other.example",
        "https://other.example",
        "/?" + "a" * 99,
    ):
        assert get(on_lan, "/browser/qr", **{"x-path": path}).status_code == 400


def test_the_likeliest_address_comes_first_unless_host_names_another():
    interfaces = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.3.4", "wlan0": "10.0.0.5"}
    found = best_first(interfaces.items())
    assert found == ["10.0.0.5", "172.17.0.1", "169.254.3.4"]
    assert Settings(host="172.17.0.1").on_lan(found).lan_urls == ["http://172.17.0.1:8000"]
    assert Settings(host="127.0.0.1").on_lan(found).host == "0.0.0.0"
    with pytest.raises(SettingsError, match="no network"):
        Settings().on_lan(best_first([("lo", "127.0.0.1")]))
