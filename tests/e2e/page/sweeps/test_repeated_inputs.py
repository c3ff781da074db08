"""On every screen, a tap or key that is repeated within a second sends nothing that the first did not."""

import itertools

import pytest

from tests.e2e.page.sweeps.scenes import NO_LONG_TIMERS, SCENES, SMALLEST_PHONE, visit

# The page's time stands still, apart from what the test adds to `now`.
STOPPED_CLOCK = """window.now = 0;
performance.now = () => now;
Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });"""
# Of a long row, such as the ranks, only the ends. A language is left out, as it loads the page anew.
CONTROLS = """window.controls = () => {
  const front = document.querySelector("dialog[open]") ?? document;
  const all = [...front.querySelectorAll("button, a[href^='#']")].filter(
    each => each.getClientRects().length && !each.matches(":disabled, [inert] *, [data-key^=language]"));
  return all.filter((each, n) => {
    const row = all.filter(other => other.parentNode === each.parentNode);
    return row.length < 5 || each === row[0] || each === row.at(-1) || each.matches("a");
  });
}"""
LABELS = "controls().map(each => each.dataset.key || each.id || each.textContent)"
AIM = """number => {
  const control = controls().at(number % controls().length);
  for (const box of control.form?.querySelectorAll("input") ?? []) box.value ||= "Berlin";
  control.scrollIntoView({block: "center"});
  control.focus();
  dispatchEvent(new Event("scroll"));
  const { x, y, width, height } = control.getBoundingClientRect();
  return [x + width / 2, y + height / 2, control.getAttribute("aria-keyshortcuts")?.split(" ").at(-1)];
}"""
OTHER_WAYS = [("tap", 0), ("key", 1000), ("tap", 400), ("key", 0), ("key", 600)]
"""Each control is tapped at the longest gap, and then pressed in the next of these ways. Gaps are in ms."""


def await_receipts(tab):
    """The page posts in order, so one that is still open would hold the next back."""
    tab.until(lambda: tab.posts <= len(tab.answers))


def settle(site, tab):
    """Lets whatever was posted take effect, so that the next input meets the screen that follows."""
    await_receipts(tab)
    tab.until(site.is_idle)
    tab.page.wait_for_timeout(40)


def posts_by_repeating(site, tab, number, means, gap):
    page = tab.page
    await_receipts(tab)
    x, y, shortcut = page.evaluate(AIM, number)

    def press():
        # A touch becomes a click at some later time. The mouse's click has happened when this returns.
        page.mouse.click(x, y) if means == "tap" else tab.keys(shortcut or "Enter")

    page.evaluate("now += 5000")
    press()
    posts = tab.posts
    if gap:
        settle(site, tab)
        page.evaluate(f"now += {gap}")
    press()
    settle(site, tab)
    return tab.posts - posts


@pytest.mark.parametrize("name", SCENES)
def test_a_repeated_input_sends_nothing(site, new_tab, name):
    tab, scene = new_tab(reused=False, is_unhurried=False, **SMALLEST_PHONE), SCENES[name]
    for script in (NO_LONG_TIMERS, STOPPED_CLOCK, CONTROLS):
        tab.context.add_init_script(script)
    page, ways, faults, tried = tab.page, itertools.cycle(OTHER_WAYS), [], 0
    places = scene.stage(site, tab)
    for index in range(len(places)):
        visit(tab, places[index])
        labels = page.evaluate(LABELS)
        for number in range(len(labels)):
            for means, gap in (("tap", 1000), next(ways)):
                tried += 1
                if posts_by_repeating(site, tab, number, means, gap):
                    faults.append(f"{scene.places[index]}: {labels[number % len(labels)]}, {means}, {gap} ms")
                page.evaluate("document.querySelector('#sheet').close()")
                visit(tab, places[index])
                if page.evaluate(LABELS) != labels:
                    places = scene.stage(site, tab)
                    visit(tab, places[index])
                    labels = page.evaluate(LABELS)
    assert tried and not faults, "\n".join(faults)
