"""What holds on every screen. With SCREENSHOTS set to a folder, each is also saved there, to be looked at."""

import os
import re
from pathlib import Path

import pytest

from tests.e2e.page.sweeps.scenes import NO_LONG_TIMERS, SCENES, SMALLEST_PHONE, visit
from tests.support.machine import find_program

AXE = Path(__file__).parents[4] / "tools/page/node_modules/axe-core/axe.min.js"
SERIOUS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
  .filter(({impact}) => ["serious", "critical"].includes(impact))
  .flatMap(({id, nodes}) => nodes.map(node => `${id}: ${node.target} ${node.any[0]?.message ?? ""}`))"""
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


def resize(page, size):
    """The felt is divided anew over a few frames."""
    page.set_viewport_size(size)
    page.evaluate("async () => { for (let n = 0; n < 4; n++) await new Promise(requestAnimationFrame) }")


@pytest.fixture
def axe():
    find_program("npm")
    return AXE.read_text()


@pytest.mark.parametrize("name", SCENES)
def test_a_screen_is_accessible_and_made_for_a_phone(site, new_tab, axe, name):
    tab, faults = new_tab(reused=False, **SMALLEST_PHONE), []
    tab.context.add_init_script(NO_LONG_TIMERS)
    page, places = tab.page, SCENES[name].stage(site, tab)
    page.evaluate(axe)
    for number, place in enumerate(places):
        visit(tab, place)
        screen, found = page.get_attribute("body", "data-screen"), []
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            found += [f"{scheme}, {each}" for each in page.evaluate(SERIOUS)]
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{name}-{number}-{screen}.png", full_page=True)
        if page.evaluate("document.documentElement.scrollWidth") > 320:
            found.append("It scrolls sideways.")
        words = CHAT_WORDS.findall(page.inner_text("body"))
        found += [each for each in words if not (screen in SHOWS_THE_SEAL and len(each) == 64)]
        resize(page, ROOMY_PHONE)
        found += page.evaluate(SMALL_TARGETS)
        resize(page, SMALLEST_PHONE["viewport"])
        faults += [f"{screen}: {each}" for each in found]
    assert not faults, "\n".join(faults)
