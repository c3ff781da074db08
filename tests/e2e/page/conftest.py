"""`dicecup serve` on a real Redis, with the fake Telegram, and Chromium."""

import functools
import time
from collections import defaultdict

import pytest
from playwright.sync_api import expect, sync_playwright

from service.channels.registry import Settings
from service.store.connection import open_backend
from service.store.store import Store
from tests.support.browser import CHEAP_CHROMIUM, Tab
from tests.support.cluster import Cluster
from tests.support.fakes.telegram import FakeTelegram
from tests.support.machine import installed
from tests.support.redis_server import running_redis
from tests.support.waiting import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)

ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    settings = {"DICECUP_BROWSER": "on", "DICECUP_RATE_LIMITS": "off", "DICECUP_PUSH_HOSTS": "127.0.0.1"}
    with (
        running_redis(folder) as url,
        FakeTelegram() as telegram,
        Cluster(folder, telegram, REDIS_URL=url, **settings) as cluster,
        open_backend(Settings(redis_url=url)) as backend,
    ):
        cluster.start("serve")
        cluster.telegram, cluster.store = telegram, Store(backend, time.time)
        yield cluster
        assert "Traceback" not in cluster.logs()


# Not for the session: while Playwright runs, no other test could start an event loop on this thread.
@pytest.fixture(scope="package")
def launch():
    """Starts the Chromium at a path."""
    with sync_playwright() as playwright:
        yield functools.cache(
            lambda path: playwright.chromium.launch(
                executable_path=path, args=[ONLY_LOOPBACK, *CHEAP_CHROMIUM]
            )
        )


@pytest.fixture(scope="package")
def browser(chromium, launch):
    """The headless shell if it is installed. It draws pages as Chromium does, and costs less."""
    return launch(installed("chromium-headless-shell") or chromium)


@pytest.fixture(scope="package")
def idle_tabs():
    """By their options."""
    return defaultdict(list)


@pytest.fixture
def new_tab(site, browser, idle_tabs):
    """A tab that is later given a script or a clock, which cannot be taken back, must not be `reused`."""
    taken = []

    def new_tab(reused=True, **options):
        idle = idle_tabs[repr(options)] if reused else None
        tab = idle.pop() if idle else Tab(browser, site.url, service_workers="block", **options)
        taken.append((tab, idle))
        return tab

    yield new_tab
    faults = [fault for tab, _ in taken for fault in tab.faults]
    for tab, idle in taken:
        if idle is None:
            tab.context.close()
        else:
            tab.reset()
            idle.append(tab)
    assert faults == []
