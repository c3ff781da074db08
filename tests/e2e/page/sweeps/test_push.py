"""Push and installing, which need the whole of Chromium. No name resolves: all is on loopback."""

import json

import pytest

from service.store import keys
from tests.support.browser import CALL, PATIENT, UNHURRIED, player_with
from tests.support.page_games import table_of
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
def context(chromium, launch):
    with launch(chromium).new_context(locale="en") as context:
        context.set_default_timeout(PATIENCE * 1000)
        context.add_init_script(UNHURRIED + PATIENT)
        yield context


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
