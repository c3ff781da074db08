"""Push and the Mini App in Chromium, against `dicecup serve`. No name resolves: all is on loopback."""

import json
import time
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from service.store import keys
from tests.support.browser import CALL, player_with
from tests.support.mini_app import init_data
from tests.support.push_service import FakePushService
from tests.support.waiting import PATIENCE, until

# A real subscription would come from Google's service.
SUBSCRIBE = """
let kept = null;
PushManager.prototype.getSubscription = async () => kept;
PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
  window.subscribedTo = applicationServerKey;
  return (kept = %s);
};
"""
# Chromium drops a notification that is asked about while it is being shown, so the test waits for that.
AWAIT_SHOWING = """() => {
  const show = registration.showNotification.bind(registration);
  registration.showNotification = (...given) => show(...given).then(() => (self.hasShown = true));
}"""
SHOWN = "registration.getNotifications().then((all) => all.map((n) => [n.body, n.tag]))"


@pytest.fixture
def context(browser):
    with browser.new_context(locale="en") as context:
        context.set_default_timeout(PATIENCE * 1000)
        yield context


def table_of(site, name):
    """No other test on this site uses these names."""
    return until(lambda: next((each for each in site.tables() if name in json.dumps(each)), None))


def test_a_push_is_shown_with_the_page_closed_and_the_page_can_be_installed(site, context):
    context.grant_permissions(["notifications"])
    with FakePushService() as pushes:
        context.add_init_script(SUBSCRIBE % json.dumps(pushes.subscription))
        page, agnes = context.new_page(), site.telegram.user("Agnes")
        agnes.say("/quiet off")
        agnes.say("/mia")
        code = table_of(site, "Agnes")["code"]
        page.goto(f"{site.url}/?join={code}")
        page.evaluate(CALL, ["core/server", "post", {"text": "/quiet off"}])
        page.fill("#name", "Bruno")
        page.click("#accept")
        page.click("#notify")
        until(lambda: site.store.redis.keys(f"{keys.PUSH}*"))
        assert page.evaluate(CALL, ["core/push", "pushState"]) == "on"
        key = page.evaluate("subscribedTo")
        table_of(site, "Bruno")
        player = player_with(context.cookies()[0]["value"])
        blank = context.new_page()
        until(lambda: site.store.feeds.is_watched(player))
        page.close()
        until(lambda: not site.store.feeds.is_watched(player))
        agnes.say("/begin")
        if until(lambda: table_of(site, "Agnes")["turn"]) == "Agnes":
            agnes.say("31")
        push = until(lambda: pushes.pushes, explain=site.logs)[0]
    assert push.signed_by == key

    tools, registrations = context.new_cdp_session(blank), []
    tools.on(
        "ServiceWorker.workerRegistrationUpdated", lambda news: registrations.extend(news["registrations"])
    )
    tools.send("ServiceWorker.enable")
    until(lambda: registrations, pause=lambda seconds: blank.wait_for_timeout(seconds * 1000))
    message = {"registrationId": registrations[0]["registrationId"], "data": json.dumps(push.content)}
    (worker,) = context.service_workers
    worker.evaluate(AWAIT_SHOWING)
    tools.send("ServiceWorker.deliverPushMessage", {"origin": site.url, **message})
    until(lambda: worker.evaluate("self.hasShown"))
    assert worker.evaluate(SHOWN) == [[f"It is your turn at table {code}.", code]]

    page = context.new_page()
    page.goto(f"{site.url}/#settings")
    page.wait_for_selector("body[data-screen=settings]")
    # Without a real tap the window may not be given the focus.
    worker.evaluate("code => openTable(code).catch(() => {})", code)
    page.wait_for_selector("body[data-screen=table]")

    tools = context.new_cdp_session(page)
    assert json.loads(tools.send("Page.getAppManifest")["data"])["display"] == "standalone"
    obstacles = tools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {each["errorId"] for each in obstacles} <= {"in-incognito"}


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


def test_a_subscription_that_the_browser_lost_is_renewed_or_else_the_player_is_told(site, context):
    context.grant_permissions(["notifications"])
    with FakePushService() as pushes:
        # Each load begins with no subscription, and gives a new one unless it is told to refuse.
        anew = f"""localStorage.refuses ? null : {{
            ...{json.dumps(pushes.subscription)}, endpoint: "{pushes.url}/" + crypto.randomUUID() }}"""
        context.add_init_script(SUBSCRIBE % anew)
        page = context.new_page()
        page.goto(site.url)
        assert page.evaluate(CALL, ["core/push", "enablePush"]) == "on"
        key = keys.PUSH + player_with(context.cookies()[0]["value"])
        first = site.store.redis.get(key)
        page.reload()
        until(lambda: site.store.redis.get(key) not in (first, None))
        page.evaluate("localStorage.refuses = 'yes'")
        page.reload()
        page.get_by_text("Notifications have stopped").wait_for()
        assert not site.store.redis.exists(key)
