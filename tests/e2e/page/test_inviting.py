"""The way from a friend's invitation to dice, and sharing one from the Mini App."""

import json
import re
import time
from urllib.parse import parse_qs, quote, urlsplit

from playwright.sync_api import expect

from tests.support.mini_app import init_data
from tests.support.waiting import until


def test_dice_are_three_taps_from_an_inline_lobby(site, new_tab):
    ines, chat = site.telegram.user("Ines"), site.telegram.other_chat("Pub")
    query = site.telegram.inline.ask(ines, chat, "liars quiet=off")
    until(lambda: query.results)
    ines.tap(message := query.send(), "Join")
    link = until(lambda: re.search(r"/\?join=\w+", message.text))[0]

    page = new_tab().open(link)  # The first tap.
    page.click("#name")
    page.keyboard.type("Paul")
    page.click("#accept")
    until(lambda: "Paul" in message.text)
    ines.tap(message, "Begin with one cup" if "Begin" not in message.labels else "Begin")
    expect(page.locator("#hand .die").filter(visible=True)).to_have_count(5)


def test_the_mini_app_shares_through_telegrams_own_list_of_chats(site, new_tab):
    mona, tab = site.telegram.user("Mona"), new_tab(reused=False)
    mona.say("/mia")
    code = until(lambda: mona.chat.last and re.search(r"table (\w+)", mona.chat.last.text))[1]
    tab.page.add_init_script("window.TelegramWebviewProxy = {postEvent(type, data) { window[type] = data }}")
    page = tab.open(f"/app?table={code}#tgWebAppData={quote(init_data(mona, time.time()), safe='')}")
    page.wait_for_selector("[data-key=share]")
    tab.click("[data-key=share]")
    link = urlsplit(json.loads(page.evaluate("web_app_open_tg_link"))["path_full"])
    assert link.path == "/share/url" and parse_qs(link.query)["url"][0].endswith(f"/?join={code}")
