"""A result's picture for the page, and the preview of a pasted link."""

import html
import io
import re

import pytest
from PIL import Image

from service.channels.guessing import WRONG_CODES_A_NETWORK
from tests.support.browser import Visitor

URL = "https://dicecup.example"
HOST = {"host": "dicecup.example"}


@pytest.fixture
def rig(new_rig):
    with new_rig(browser=True, rate_limits=True, public_url=URL) as rig:
        yield rig


def preview(rig, path, **headers):
    response = rig.request("GET", path, headers=HOST | headers)
    assert response.status_code == 200
    tags = re.findall(r'<meta property="og:([\w:]+)" content="([^"]*)">', response.text)
    return {key: html.unescape(value) for key, value in tags}


def test_a_finished_games_picture_is_for_its_players_alone(rig):
    anna, ben, stranger = (Visitor(rig, name) for name in ("Anna", "Ben", "Eve"))
    anna.say("/mia lives=1")
    code = rig.table().code
    ben.say(f"/join {code}")
    anna.say("/begin")

    def picture(visitor):
        return rig.request("GET", f"/browser/tables/{code}/picture", headers=visitor.headers)

    assert picture(anna).status_code == 404
    first, second = (anna, ben) if rig.table().turn.seat == 0 else (ben, anna)
    first.say("/say 66")
    second.say("/liar")
    shown = picture(ben)
    assert (
        Image.open(io.BytesIO(shown.content)).width == 1080 and shown.headers["cache-control"] == "no-store"
    )
    assert picture(stranger).status_code == 404
    assert rig.request("GET", f"/browser/tables/{code}/picture", headers=HOST).status_code == 401
    anna.say("/forget")
    anna.say("/forget yes")
    assert picture(ben).status_code == 200 and picture(ben).content != shown.content


def test_a_pasted_link_names_its_game_in_the_openers_language_and_no_player(rig):
    Visitor(rig, "Anna", **{"accept-language": "de"}).say("/liars")
    code, before = rig.table().code, rig.table()
    tags = preview(rig, f"/?join={code.lower()}")
    assert tags["title"] == "Spiel mit: Lügenwürfel" and "Würfel" in tags["description"]
    assert tags["image"] == f"{URL}/browser/previews/de/liars.jpg"
    assert "Anna" not in repr(tags) and rig.table() == before
    image = rig.request("GET", tags["image"].removeprefix(URL))
    assert Image.open(io.BytesIO(image.content)).size == (int(tags["image:width"]), int(tags["image:height"]))


def test_any_other_link_previews_dicecup_itself(rig):
    for path in ("/", "/?join=ZZZZ", '/?join="><b>', "/?join=" + "9" * 5000):
        assert preview(rig, path)["title"] == "dicecup"
    for path, status in (("en/dicecup", 200), ("xx/mia", 404), ("en/chess", 404)):
        assert rig.request("GET", f"/browser/previews/{path}.jpg").status_code == status


def test_a_preview_is_limited_like_any_look_at_a_code(rig):
    Visitor(rig, "Anna").say("/mia")
    link = f"/?join={rig.table().code}"
    for _ in range(WRONG_CODES_A_NETWORK):
        preview(rig, "/?join=ZZZZ", **{"sec-fetch-site": "cross-site"})
    assert preview(rig, link)["title"] == "Come and play Mia"
    for _ in range(WRONG_CODES_A_NETWORK):
        preview(rig, "/?join=ZZZZ")
    assert preview(rig, link) == preview(rig, "/?join=ZZZZ")
