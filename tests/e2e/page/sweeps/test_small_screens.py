"""A turn needs no scrolling, at the fullest tables, with long names and in German."""

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.page_games import LONG_NAMES, Game
from tests.support.waiting import until

SIZES = [(320, 568), (360, 640), (390, 720), (667, 375), (844, 390)]
# Scrolled away, cut off, or under something else. A selector that finds nothing counts too.
OUT_OF_VIEW = """selectors => selectors.filter(selector => {
  const nodes = [...document.querySelectorAll(selector)];
  return !nodes.length || nodes.some(node => {
    const { left, right, top, bottom } = node.getBoundingClientRect();
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    const edges = [[x, top + 2], [x, bottom - 2], [left + 2, y], [right - 2, y]];
    const isCut = node.id === "prompt" && node.scrollHeight > node.clientHeight + 1;
    return isCut || !edges.every(point => node.contains(document.elementFromPoint(...point)));
  });
})"""
# The letters of each seat's name that lie within their boxes.
LEGIBLE_NAMES = """() => [...document.querySelectorAll("#seats .name")].map(name =>
  (name.dataset.number ?? "") + [...name.children].map(part => {
    const room = part.getBoundingClientRect().right - (part.scrollWidth > part.clientWidth ? 10 : -1);
    return [...part.textContent].filter((_, n) => {
      const letter = new Range();
      letter.setStart(part.firstChild, n);
      letter.setEnd(part.firstChild, n + 1);
      return letter.getBoundingClientRect().right <= room;
    }).join("");
  }).join(""))"""
DISMISS_ALL = "for (let one; (one = document.querySelector('[data-key=dismiss]')); ) one.click()"
LINES_SHOWN = """box => {
  const { paddingTop, lineHeight } = getComputedStyle(box);
  return (box.clientHeight - parseFloat(paddingTop)) / parseFloat(lineHeight);
}"""
IS_SCROLLABLE = """() => [document.documentElement, document.querySelector("#felt")].some(
  box => box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth)"""


def crowded_table(site, new_tab, command, seats):
    tab = new_tab(**PHONE, locale="de")
    tab.open()
    game = Game.opened_by(site, tab, command, LONG_NAMES[0])
    game.seat(*LONG_NAMES[1:seats])
    game.begin()
    return tab, game


def check_turn(tab, *dice_and_ranks, also=()):
    page, needed = tab.page, [".claim .who", ".claim strong", "#prompt", "#controls button", *dice_and_ranks]

    def check(selectors):
        for width, height in SIZES:
            page.set_viewport_size({"width": width, "height": height})
            until(
                lambda: not page.evaluate(OUT_OF_VIEW, selectors),
                explain=lambda: f"{page.viewport_size}: {page.evaluate(OUT_OF_VIEW, selectors)}",
            )
            assert not page.evaluate(IS_SCROLLABLE), (width, height)
            names = page.evaluate(LEGIBLE_NAMES)
            assert len(set(names)) == len(names) > 4, names

    # A newcomer's lesson may cover so many seats, but nothing that the move depends on.
    check(needed)
    page.evaluate(DISMISS_ALL)
    check([*needed, "#house-rules a", "#seats .seat", *also])


def test_twelve_seats_of_mia_with_six_cups_and_the_german_rules(site, new_tab):
    tab, game = crowded_table(site, new_tab, "/mia higher atleast lille cups=each quiet=off", 12)
    game.play_until_facing_a_claim(0, tab)
    expect(tab.page.locator("#house-rules")).to_contain_text("jede Ansage muss die letzte übertreffen")
    expect(tab.page.locator(".ladder li")).to_have_count(21)
    check_turn(tab, ".ladder li", also=["#cups li"])
    tab.click("[data-key=roll]")
    expect(tab.page.locator(".ranks button")).to_have_count(21)
    tab.click(".ranks button >> nth=-1")
    expect(tab.page.locator("[data-key=place]")).to_contain_text("Mäxchen")  # The longest label.
    check_turn(tab, "#hand .die", also=["#cups li"])


def test_a_lesson_leaves_the_lives_in_view_and_gives_way_to_the_odds(new_tab):
    tab = new_tab(**PHONE, locale="de")
    page = tab.open()
    page.set_viewport_size({"width": 320, "height": 568})
    tab.click("[data-game=mia] .links button >> nth=0")
    expect(page.locator(".lesson")).to_contain_text("3 Leben")
    needed = ["#seats .seat", ".lesson p", "#hand .die", "#controls button"]
    until(lambda: not page.evaluate(OUT_OF_VIEW, needed), explain=lambda: page.evaluate(OUT_OF_VIEW, needed))
    tab.click("[data-key=odds]")
    expect(page.locator(".notice:visible")).to_contain_text("%")
    expect(page.locator(".lesson")).to_be_hidden()


def test_eight_seats_of_liars_dice(site, new_tab):
    tab, game = crowded_table(site, new_tab, "/liars classic dice=6 quiet=off", 8)
    game.play_until_facing_a_claim(0, tab)
    tab.page.reload()
    expect(tab.page.locator("#house-rules")).to_contain_text("Einsen sind Joker")
    check_turn(tab, "#hand .die")


def test_the_previous_round_in_brief_shows_only_whole_lines(site, new_tab):
    tab, game = crowded_table(site, new_tab, "/liars quiet=off", 3)
    turn, _ = game.play_until(lambda turn, _: turn.seat == 0, tab)
    game.move(turn, "bid 15 2", tab)
    game.move(game.table.turn, "liar")
    tab.click("#next")
    tab.page.evaluate(DISMISS_ALL)
    brief = tab.page.locator("#reveal .brief:visible")
    expect(brief).to_contain_text("Vorige Runde")
    is_cut = brief.evaluate("box => box.scrollHeight > box.clientHeight")
    assert not is_cut or round(brief.evaluate(LINES_SHOWN), 1) in (2, 3)
