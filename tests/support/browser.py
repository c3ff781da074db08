"""Browser players: `Visitor` speaks HTTP to a rig, and `Tab` is a page in Chromium."""

import itertools
import json
import time

import msgspec
from starlette.requests import Request

from service.channels.browser import assets
from service.channels.browser.events import Update
from service.channels.browser.visitors import COOKIE, Visitors
from service.config import Settings
from tests.support.waiting import PATIENCE, until

ZONE = "Asia/Tokyo"
PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
CALL = f"async ([file, name, ...given]) => (await import(`{assets.folder()}/${{file}}.js`))[name](...given)"
"""Calls a function of one of the page's modules."""

_UNWANTED_FEATURES = [
    # Parts of Chromium's window that are pages themselves, and cost more than ours.
    "InitialWebUI,PreloadTopChromeWebUI,WebUIReloadButton",
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup",
    # Frames and processes made anew for each page.
    "RenderDocument,SpareRendererForSitePerProcess",
    # This list replaces Playwright's, of which these matter here.
    "HttpsUpgrades,MediaRouter,OptimizationHints,PaintHolding",
]
CHEAP_CHROMIUM = [
    f"--disable-features={','.join(_UNWANTED_FEATURES)}",
    "--enable-features=NetworkServiceInProcess2",
    "--disable-gpu",
    "--in-process-gpu",
    "--kiosk",
]
"""Flags that halve what a new tab costs. A Chromium that does not know one ignores it."""

# Logs the event stream and the status of each post: cheaper than having the browser report every request.
_EAVESDROP = """{
  const send = fetch;
  const copy = () => {
    const decoder = new TextDecoder();
    let rest = "";
    return new TransformStream({transform(bytes, onward) {
      const events = (rest + decoder.decode(bytes, {stream: true})).split("\\n\\n");
      rest = events.pop();
      for (const event of events) console.debug(event);
      onward.enqueue(bytes);
    }});
  };
  window.fetch = async (path, options) => {
    if (options?.method === "POST") window.posts = (window.posts ?? 0) + 1;
    const response = await send(path, options);
    if (options?.method === "POST") console.debug(`answer: ${response.status}`);
    const isStream = path.startsWith("/browser/events");
    return isStream ? new Response(response.body.pipeThrough(copy()), response) : response;
  };
}"""

# The page ignores an input that comes within a second of a change, and goes by the events' time stamps.
# This dates each input well after the last, so that no test has to wait. A double click stays one.
UNHURRIED = """{
  const { get } = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp");
  let waited = 0;
  for (const type of ["click", "keydown"])
    addEventListener(type, (event) => { waited += event.detail > 1 ? 0 : 2000; }, true);
  Object.defineProperty(Event.prototype, "timeStamp", { get() { return get.call(this) + waited; } });
}"""

# However slow the machine is, no request is given up, and no note or playback closes by itself.
PATIENT = """{
  const set = setTimeout;
  const isHeld = () => /(notes|playback|sending)\\.js/.test(new Error().stack.split("\\n")[3]);
  window.setTimeout = (...given) => (isHeld() ? -1 : set(...given));
  AbortSignal.timeout = () => new AbortController().signal;
}"""

# The page is laid out and takes input as ever, but is not painted, which is most of what it costs.
_UNPAINTED = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("html, dialog, ::backdrop { opacity: 0 !important }");
  document.adoptedStyleSheets = [sheet];
  Element.prototype.animate = () => {};
}"""

_ids = itertools.count()


def player_with(token):
    request = Request({"type": "http", "headers": [(b"cookie", f"{COOKIE}={token}".encode())]})
    return Visitors(Settings.model_construct(), "127.0.0.1").player(request)


class Visitor:
    def __init__(self, rig, name="", **headers):
        self.rig, self.name = rig, name
        self.token = f"{next(_ids):043}"
        self.player = player_with(self.token)
        self.headers = {"host": "localhost:8000", "cookie": f"{COOKIE}={self.token}"} | headers

    def post(self, headers=None, **body):
        body = {"id": str(next(_ids)), "name": self.name} | body
        headers = self.headers | {"content-type": "application/json"} | (headers or {})
        response = self.rig.request("POST", "/browser/say", content=json.dumps(body), headers=headers)
        self.rig.settle()
        return response

    def say(self, text, **more):
        assert self.post(text=text, **more).status_code == 204

    @property
    def update(self):
        """The whole feed, as the page gets it."""
        update = Update(0)
        for entry in self.rig.store.feeds.read(self.player).entries:
            update.add(entry)
        return msgspec.json.decode(msgspec.json.encode(update), type=Update)

    @property
    def board(self):
        return self.update.boards[-1].board

    @property
    def record(self):
        return self.rig.store.directory.records().player(self.player)


class Tab:
    """It keeps every event and every other answer that the server sends it."""

    def __init__(self, browser, url, is_unhurried=True, is_painted=False, scripts=(), **options):
        self.context = browser.new_context(**{"reduced_motion": "reduce", "timezone_id": ZONE} | options)
        self.context.set_default_timeout(PATIENCE * 1000)
        self.page, self.url = self.context.new_page(), url
        self._viewport = self.page.viewport_size
        self.events, self.answers, self.faults = [], [], []
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", self._note)
        self.page.add_init_script(_EAVESDROP)
        self.context.add_init_script(PATIENT)
        if not is_painted:
            self.context.add_init_script(_UNPAINTED)
        if is_unhurried:
            self.context.add_init_script(UNHURRIED)
        for script in scripts:
            self.page.add_init_script(script)

    def _note(self, line):
        kind, _, rest = line.text.partition(": ")
        if kind == "data":
            self.events.append(rest)
        elif kind == "answer":
            self.answers.append(int(rest))
        elif "Policy" in line.text:
            self.faults.append(line.text)

    def reset(self):
        """Makes it a stranger's, at half the cost of a new one. Only the page's files stay in its cache."""
        self.page.unroute_all()
        self.page.goto(f"{self.url}/healthz")
        self.page.evaluate("localStorage.clear()")
        self.context.clear_cookies()
        self.page.set_viewport_size(self._viewport)
        self.page.emulate_media(reduced_motion="reduce")
        self.events, self.answers, self.faults = [], [], []

    @property
    def is_blank(self):
        return self.page.url in ("about:blank", f"{self.url}/healthz")

    def open(self, path="/"):
        self.page.goto(self.url + path)
        self.page.wait_for_selector("body[data-screen]")
        return self.page

    def stop_clock(self):
        """From now on the page's time passes only by `page.clock.run_for`."""
        self.page.clock.install()
        self.page.clock.pause_at(time.time() + PATIENCE)

    @property
    def posts(self):
        """How many the page has begun since it was loaded."""
        return self.page.evaluate("window.posts ?? 0")

    def until(self, condition, **more):
        """Playwright hands over events only while it is called."""
        return until(condition, pause=lambda seconds: self.page.wait_for_timeout(seconds * 1000), **more)

    def say(self, text):
        """Through the command box, without going to the screen that shows it."""
        self.page.eval_on_selector(
            "#text", "(box, text) => { box.value = text; box.form.requestSubmit() }", text
        )

    def post(self, **body):
        """As this player, without the page's knowing that it has acted."""
        assert self.page.evaluate(CALL, ["core/server", "post", body]) is None

    def click(self, selector):
        """By a script, which is cheaper than by the pointer, and which the guard lets through."""
        self.page.locator(selector).filter(visible=True).dispatch_event("click")

    def go(self, place):
        self.page.evaluate("place => { location.hash = place }", place)

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def tab_to(self, selector):
        self.page.wait_for_selector(selector)
        for _ in range(40):
            if self.page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
            self.keys("Tab")
        raise AssertionError(f"Tab never reaches {selector}")

    @property
    def player(self):
        return player_with(self.context.cookies()[0]["value"])
