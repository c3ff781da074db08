"""`dicecup serve` on a real Redis, with the fake Telegram, and Chromium."""

import time

import pytest
from playwright.sync_api import expect, sync_playwright

from service.channels.registry import Settings
from service.store.connection import open_backend
from service.store.store import Store
from tests.support.browser import Tab
from tests.support.cluster import Cluster
from tests.support.fakes.telegram import FakeTelegram
from tests.support.redis_server import running_redis
from tests.support.waiting import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    settings = {"DICECUP_BROWSER": "on", "DICECUP_RATE_LIMITS": "off"}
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
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def new_tab(site, browser):
    tabs = []

    def new_tab(**options):
        tabs.append(Tab(browser, site.url, service_workers="block", **options))
        return tabs[-1]

    yield new_tab
    for tab in tabs:
        tab.context.close()
    assert [fault for tab in tabs for fault in tab.faults] == []
