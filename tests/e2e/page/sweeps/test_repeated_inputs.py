"""On every screen, a tap or key that is repeated within a second sends nothing that the first did not."""

import pytest

from tests.e2e.page.sweeps.scenes import SCENES, catch_up, come_to_rest, smallest_phone, visit

GAPS = (0, 1000, 400)
"""In ms, from each press to the next. The first repeat waits for nothing; the others meet the new screen."""
MOST_STAGINGS = 30

# The page's time stands still, apart from what the test adds to `now`.
STOPPED_CLOCK = """window.now = 0;
performance.now = () => now;
Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });"""
# The controls by name. Of a long row, such as the ranks, only the ends. A language is left out, as it loads
# the page anew. A name holds no number, as those differ from one staging to the next.
CONTROLS = """window.controls = () => {
  const front = document.querySelector("dialog[open]") ?? document;
  const all = [...front.querySelectorAll("button, a[href^='#']")].filter(
    each => each.getClientRects().length && !each.matches(":disabled, [inert] *, [data-key^=language]"));
  const [named, counts] = [{}, {}];
  for (const each of all) {
    const row = all.filter(other => other.parentNode === each.parentNode);
    if (row.length >= 5 && each !== row[0] && each !== row.at(-1) && !each.matches("a")) continue;
    const own = each.id || (each.matches("a") ? "link" : each.dataset.key ?? each.textContent);
    const kind = `${each.parentNode.closest("[id]")?.id} ${own.replace(/\\S*\\d\\S*/g, "N")}`;
    counts[kind] = (counts[kind] ?? 0) + 1;
    named[`${kind} ${counts[kind]}`] = each;
  }
  return named;
}"""
# Each control is tapped. By key, as the browser treats them alike, one of each look in a region is pressed,
# and each that has a shortcut. The third value says that it is part of a game, and not of the page around it.
TRIALS = """() => {
  const looks = new Set();
  return Object.entries(controls()).flatMap(([name, each]) => {
    const look = [name.split(" ")[0], each.tagName, each.className, each.ariaKeyShortcuts].join();
    const isInGame = Boolean(each.closest("#table, #today, #notices, #sheet"));
    const means = looks.has(look) ? ["tap"] : ["tap", "key"];
    looks.add(look);
    return means.map(by => [name, by, isInGame]);
  });
}"""
# Resolves to the control's middle and its shortcut, after a pause that ends any earlier run of presses.
AIM = """async name => {
  const control = controls()[name];
  for (const box of control.form?.querySelectorAll("input") ?? []) box.value ||= "Berlin";
  control.scrollIntoView({block: "center"});
  control.focus();
  dispatchEvent(new Event("scroll"));
  await null;
  now += 5000;
  const { x, y, width, height } = control.getBoundingClientRect();
  return [x + width / 2, y + height / 2, control.getAttribute("aria-keyshortcuts")?.split(" ").at(-1)];
}"""
# A name that is typed but not saved would be sent on the way to the next screen.
TIDY_UP = """() => {
  document.querySelector("#sheet").close();
  for (const box of document.querySelectorAll("input")) if (box.value === "Berlin") box.value = "";
}"""


def posts_by_repeating(site, tab, name, means):
    """Presses the control, and again after each gap. Returns how many posts the repeats made."""
    page, before = tab.page, tab.posts
    x, y, shortcut = page.evaluate(AIM, name)

    def press():
        # A touch becomes a click at some later time. The mouse's click has happened when this returns.
        page.mouse.click(x, y) if means == "tap" else tab.keys(shortcut or "Enter")

    press()
    by_the_first = tab.posts
    for gap in GAPS:
        if gap:
            page.evaluate(f"now += {gap}")
        press()
        if (posts := come_to_rest(tab)) > before:
            before = posts = catch_up(site, tab)
    return posts - by_the_first


@pytest.fixture(scope="module")
def tried():
    """A control outside a game, such as Home's, is the same in every scene, and so is tried in one."""
    return set()


@pytest.mark.parametrize("scene_name", SCENES)
def test_a_repeated_input_sends_nothing(site, new_tab, tried, scene_name):
    tab, scene = smallest_phone(new_tab, STOPPED_CLOCK, CONTROLS, is_unhurried=False), SCENES[scene_name]
    page, faults = tab.page, []

    def trials_at(place):
        found = page.evaluate(TRIALS)
        return [(place, name, means, is_in_game and scene_name) for name, means, is_in_game in found]

    def stage():
        return dict(zip(scene.places, scene.stage(site, tab), strict=True))

    def survey():
        found = set()
        for place, address in addresses.items():
            visit(tab, address)
            found |= {*trials_at(place)}
        assert {place for place, *_ in found} == set(scene.places)
        return found

    def try_what_is_offered(place, address):
        while left := {each for each in wanted - tried if each[0] == place}:
            if page.evaluate("location.hash") != f"#{address}":
                visit(tab, address)
            if not (trial := next((each for each in trials_at(place) if each in left), None)):
                return
            if posts_by_repeating(site, tab, *trial[1:3]):
                faults.append(trial[:3])
            tried.add(trial)
            page.evaluate(TIDY_UP)

    # Staging is what costs, so one serves for as long as it offers something that is still to be tried.
    addresses = stage()
    wanted = survey()
    for _ in range(MOST_STAGINGS):
        count = len(tried)
        for place, address in reversed(addresses.items()):
            try_what_is_offered(place, address)
        if wanted <= tried:
            break
        if len(tried) == count:
            wanted = survey()  # Other dice offer other moves.
        else:
            addresses = stage()
    assert not faults
    assert wanted <= tried
