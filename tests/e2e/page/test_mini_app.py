"""The Mini App in Chromium, against `dicecup serve`. No name resolves: all is on loopback."""

import json
import time
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from service.store import keys
from tests.support.browser import CALL, PATIENT, UNHURRIED
from tests.support.mini_app import init_data
from tests.support.page_games import table_of
from tests.support.waiting import PATIENCE, until


@pytest.fixture
def context(browser):
    with browser.new_context(locale="en") as context:
        context.set_default_timeout(PATIENCE * 1000)
        context.add_init_script(UNHURRIED + PATIENT)
        yield context


def framed(context, parent, url):
    """The parent's page is made up here: nothing is fetched from its host."""
    script = "<script>heard = []; onmessage = (event) => heard.push(event.data)</script>"
    html = f'{script}<iframe src="{url}" width=390 height=700></iframe>'
    context.route(f"{parent}/", lambda route: route.fulfill(body=html, content_type="text/html"))
    context.grant_permissions(["local-network-access"])
    page = context.new_page()
    page.goto(parent)
    return page, page.frames[1]


def check_following_telegram(site, page, frame):
    def tell(kind, **data):
        event = json.dumps({"eventType": kind, "eventData": data})
        page.evaluate("event => frames[0].postMessage(event, '*')", event)

    def heard(kind):
        events = map(json.loads, page.evaluate("heard"))
        return [each["eventData"] for each in events if each["eventType"] == f"web_app_{kind}"]

    until(lambda: heard("request_write_access"))
    assert heard("ready") and heard("setup_back_button") == [{"is_visible": True}]
    tell("theme_changed", theme_params={"bg_color": "#17212b"})
    expect(frame.locator("body")).to_have_css("background-color", "rgb(16, 22, 20)")
    tell("safe_area_changed", top=40, bottom=20)
    tell("content_safe_area_changed", top=6)
    expect(frame.locator(".bar")).to_have_css("padding-top", "46px")
    assert frame.evaluate("document.documentElement.scrollHeight") == 700

    [watching] = until(lambda: site.store.redis.keys(f"{keys.WATCHING}web:app-*"))
    for is_visible in (False, True):
        tell("visibility_changed", is_visible=is_visible)
        until(lambda: site.store.redis.exists(watching) == is_visible)  # noqa: B023
    tell("back_button_pressed")
    until(lambda: heard("setup_back_button")[-1] == {"is_visible": False})
    frame.click("#tables a")


def test_the_mini_app_works_framed_and_with_no_cookies(site, context):
    clara, dirk, asked = site.telegram.user("Clara"), site.telegram.user("Dirk"), []
    clara.say("/mia")
    code = table_of(site, "Clara")["code"]
    dirk.say(f"/join {code}")
    table_of(site, "Dirk")
    context.on("request", lambda request: asked.append(request.url))
    data = init_data(clara, time.time())
    app = f"{site.url}/app?table={code}#tgWebAppData={quote(data, safe='')}&tgWebAppVersion=9.0"
    page, frame = framed(context, "https://webk.telegram.org", app)
    expect(frame.locator("body[data-screen=table]")).to_contain_text("Dirk")
    assert "tgWebAppData" not in frame.url

    check_following_telegram(site, page, frame)
    frame.evaluate(f"setTimeout({CALL}, 0, ['core/mini-app', 'reloadPage', 'de'])")
    expect(frame.locator("html[lang=de]")).to_contain_text("Dirk")
    frame.click("[data-key=begin]")
    assert until(lambda: table_of(site, "Clara")["turn"]) in ("Clara", "Dirk")
    assert context.cookies() == []
    assert not any(data[-64:] in url.partition("#")[0] for url in asked) and data[-64:] not in site.logs()

    assert framed(context, "https://other.example", app)[1].url.startswith("chrome-error:")
    assert framed(context, "https://web.telegram.org", site.url)[1].url.startswith("chrome-error:")


def test_a_launch_that_is_too_old_leads_to_the_chat(site, context):
    data = init_data(site.telegram.user("Olga"), time.time() - 13 * 3600)
    page = context.new_page()
    page.add_init_script("window.TelegramWebviewProxy = {postEvent(type) { window.told = type }}")
    page.goto(f"{site.url}/app#tgWebAppData={quote(data, safe='')}")
    expect(page.locator("#connection")).to_contain_text("too long ago")
    page.get_by_role("button", name="Go to the chat").click()
    assert page.evaluate("told") == "web_app_close"
