"""What holds on every screen. With SCREENSHOTS set to a folder, each is also saved there, to be looked at."""

import os
import re
from pathlib import Path

import pytest

from tests.e2e.page.sweeps.scenes import SCENES, SMALLEST_PHONE, come_to_rest, smallest_phone, visit
from tests.support.machine import find_program

AXE = Path(__file__).parents[4] / "tools/page/node_modules/axe-core/axe.min.js"
SERIOUS = """async options => (await axe.run({resultTypes: ["violations"], ...options})).violations
  .filter(({impact}) => ["serious", "critical"].includes(impact))
  .flatMap(({id, nodes}) => nodes.map(node => `${id}: ${node.target} ${node.any[0]?.message ?? ""}`))"""
# The dark scheme changes nothing but colours.
RULES_BY_SCHEME = {"dark": {"runOnly": ["color-contrast", "link-in-text-block"]}, "light": {}}
# A link within a sentence is as large as its words.
SMALL_TARGETS = """() => [...document.querySelectorAll("button, a[href], input")].flatMap(control => {
  const { width, height } = control.getBoundingClientRect();
  const isInline = control.matches("p a");
  const isSmall = width > 0 && Math.min(width, height) < 43.5 && !isInline;
  return isSmall ? [`${control.id || control.dataset.key || control.textContent}: ${width}x${height}`] : [];
})"""
CHAT_WORDS = re.compile(r"(?<![\w/])/[a-z]+|(?<![\w?])[a-z]+=\w+|[⚀-⚅]|[0-9a-f]{64}")
"""Commands, options as they are typed, dice as glyphs, and hashes."""
SHOWS_THE_SEAL = ("fair", "replay")
ROOMY_PHONE = {"width": 390, "height": 844}
PHONE_ON_ITS_SIDE = {"width": 667, "height": 375}


def resize(tab, size):
    tab.page.set_viewport_size(size)
    come_to_rest(tab, frames=2)


def save_screenshots(tab, stem):
    tab.page.screenshot(path=f"{stem}.png", full_page=True)
    resize(tab, PHONE_ON_ITS_SIDE)
    tab.page.emulate_media(color_scheme="dark")
    tab.page.screenshot(path=f"{stem}-dark.png")


@pytest.fixture
def axe():
    find_program("npm")
    return AXE.read_text()


@pytest.mark.parametrize("name", SCENES)
def test_a_screen_is_accessible_and_made_for_a_phone(site, new_tab, axe, name):
    tab, faults = smallest_phone(new_tab, is_painted=True), []
    page, places = tab.page, SCENES[name].stage(site, tab)
    page.evaluate(axe)
    for number, place in enumerate(places):
        visit(tab, place)
        resize(tab, SMALLEST_PHONE["viewport"])
        screen, found = page.get_attribute("body", "data-screen"), []
        for scheme, rules in RULES_BY_SCHEME.items():
            page.emulate_media(color_scheme=scheme)
            found += [f"{scheme}, {each}" for each in page.evaluate(SERIOUS, rules)]
        if page.evaluate("document.documentElement.scrollWidth") > 320:
            found.append("It scrolls sideways.")
        words = CHAT_WORDS.findall(page.inner_text("body"))
        found += [each for each in words if not (screen in SHOWS_THE_SEAL and len(each) == 64)]
        if folder := os.environ.get("SCREENSHOTS"):
            save_screenshots(tab, f"{folder}/{name}-{number}-{screen}")
        resize(tab, ROOMY_PHONE)
        found += page.evaluate(SMALL_TARGETS)
        faults += [f"{screen}: {each}" for each in found]
    assert not faults, "\n".join(faults)
