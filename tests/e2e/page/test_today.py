import re

from playwright.sync_api import expect

SMALLEST = {"viewport": {"width": 320, "height": 568}, "is_mobile": True, "has_touch": True}


def test_the_daily_bluff_is_played_from_home_on_the_smallest_phone_and_its_line_is_shared(new_tab):
    tab = new_tab(reused=False, **SMALLEST)
    tab.page.add_init_script("navigator.share = async ({ text }) => { window.shared = text; }")
    tab.open()
    step, keys = tab.page.locator("#today .felt"), tab.page.locator("#today .keys button")
    expect(tab.page.locator("#to-today")).to_be_in_viewport(ratio=1)
    tab.click("#to-today")
    expect(step).to_contain_text("too low lies")
    for judged in range(1, 6):
        expect(keys.last).to_be_in_viewport(ratio=1)
        keys.first.dispatch_event("click")
        expect(step).to_contain_text(re.compile(f"(🟩|🟥){{{judged}}}"))
        if judged == 2:
            tab.page.reload()
    expect(step).to_contain_text("You rolled")
    expect(keys.last).to_be_in_viewport(ratio=1)
    keys.last.dispatch_event("click")
    tab.page.locator("[data-key=share-line]").dispatch_event("click")
    line = tab.page.evaluate("window.shared")
    assert re.fullmatch("Daily bluff #1 [🟩🟥]{5} 🔥1", line)
    tab.go("new")
    expect(tab.page.locator("#today-line")).to_have_text(line)
