"""A deck in the room: fingers, the keys after a control was used, and the speaker view."""

import pytest
from playwright.sync_api import expect

from sites import UNITS, visit

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("course-site")]

CONTROLS = ["[type=range]", "[type=checkbox]", "select", "summary"]


def open_at(page, site, selector):
    """Go to the first slide that has such an element, and return the slide's number."""
    visit(page, site / "slides" / f"{UNITS[0]}.html")
    page.evaluate(
        "selector => Reveal.slide(Reveal.getSlides().findIndex(s => s.querySelector(selector)))",
        selector,
    )
    return slide_of(page)


def slide_of(page):
    return page.evaluate("Reveal.getIndices().h")


def use(page, selector):
    control = page.locator(f".present {selector}").first
    control.click()
    if selector == "select":
        page.keyboard.press("Enter")  # closes the list, with no change
    return control


@pytest.mark.parametrize("key", ["ArrowRight", "Space"])
@pytest.mark.parametrize("selector", CONTROLS)
def test_after_a_click_on_a_control_the_keys_turn_the_page(site, page, selector, key):
    slide = open_at(page, site, selector)
    control = use(page, selector).element_handle()
    state = "control => [control.value, control.checked, control.parentElement.open]"
    before = control.evaluate(state)
    page.keyboard.press(key)
    assert (slide_of(page), control.evaluate(state)) == (slide + 1, before)


@pytest.mark.parametrize("selector", CONTROLS[:3])
def test_z_works_from_a_control_however_it_was_reached(site, page, selector):
    open_at(page, site, selector)
    page.locator(f".present {selector}").first.focus()
    page.keyboard.press("z")
    assert page.locator(".present.zoomed").count() == 1
    use(page, selector)
    page.keyboard.press("z")
    assert page.locator(".present.zoomed").count() == 0


def test_tab_reaches_only_the_slide_on_show_and_space_then_ticks(site, page):
    slide = open_at(page, site, "[type=checkbox]")
    box = page.locator(".present [type=checkbox]").first
    page.locator(".present footer .number").click()
    ticked = box.is_checked()
    for _ in range(30):
        page.keyboard.press("Tab")
        assert page.locator(":is(.past, .future) :focus").count() == 0
        if box.evaluate("box => box === document.activeElement"):
            break
    page.keyboard.press("Space")
    assert (slide_of(page), box.is_checked()) == (slide, not ticked)


def drag(page, element, start, end):
    """Slide a finger across the element, between two shares of its width."""
    box, browser = element.bounding_box(), page.context.new_cdp_session(page)
    for step in range(11):
        x = box["x"] + box["width"] * (start + (end - start) * step / 10)
        finger = [{"x": x, "y": box["y"] + box["height"] / 2}]
        kind = "touchMove" if step else "touchStart"
        browser.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": finger})
    browser.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_finger_moves_a_slider_and_elsewhere_turns_the_slide(site, phone):
    phone.set_viewport_size({"width": 1024, "height": 768})
    slide = open_at(phone, site, "[type=range]")
    slider = phone.locator(".present [type=range]")
    drag(phone, slider, 0.33, 1)
    assert (slide_of(phone), slider.input_value()) == (slide, slider.get_attribute("max"))
    drag(phone, phone.locator(".present img"), 0.8, 0.2)
    assert slide_of(phone) == slide + 1


@pytest.fixture
def speaker(site, page):
    visit(page, site / "slides" / f"{UNITS[0]}.html")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    opened.value.locator(".speaker-controls-notes").get_by_text("from minute 0").wait_for()
    return opened.value


def test_the_pacing_clock_runs_on_after_a_reload(page, speaker):
    page.reload()
    seconds = speaker.locator(".pacing .seconds-value")
    for _ in range(3):
        expect(seconds).not_to_have_text(seconds.inner_text(), timeout=20_000)
    speaker.keyboard.press("ArrowRight")
    page.wait_for_function("Reveal.getIndices().h === 1")


def test_another_deck_never_keeps_the_earlier_decks_speaker_view(site, page, speaker):
    with speaker.expect_event("close"):
        visit(page, site / "slides" / f"{UNITS[1]}.html")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    preview = opened.value.frame_locator("#current-slide iframe")
    expect(preview.locator(".present h1")).to_have_text(page.locator(".present h1").inner_text())


@pytest.mark.parametrize("window", ["deck", "speaker"])
def test_paging_quickly_never_jumps_back(page, speaker, window):
    page.evaluate("seen = []; Reveal.on('slidechanged', event => seen.push(event.indexh)); 0")
    for pause in [30, 190, 210, 30, 480, 200, 520, 10, 200]:
        (page if window == "deck" else speaker).keyboard.press("ArrowRight")
        page.wait_for_timeout(pause)
    preview = speaker.frame_locator("#current-slide iframe")
    expect(preview.locator(".present .number")).to_contain_text("10 /")
    page.wait_for_timeout(1000)  # the longest that the speaker view holds a message back
    assert page.evaluate("seen") == list(range(1, 10))
