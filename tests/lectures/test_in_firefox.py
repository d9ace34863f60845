"""Smoke tests of the site and the slides in the system's Firefox, which Playwright cannot drive."""

import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from sites import MISFITS, MOVE_AND_RETURN, TOOLS, UNITS

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("course-site")]


@pytest.fixture(scope="module")
def running_firefox():
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    driver = shutil.which("geckodriver") or shutil.which(TOOLS / "gecko/bin/geckodriver")
    if not (program and driver):
        pytest.skip("needs Firefox and geckodriver; see .ci/run")
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program, True
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as firefox:
        firefox.set_script_timeout(120)
        frame = firefox.execute_script(
            "return [outerWidth - innerWidth, outerHeight - innerHeight]"
        )
        firefox.set_window_size(1280 + frame[0], 720 + frame[1])
        yield firefox


@pytest.fixture
def firefox(running_firefox):
    """An error in any script fails the test."""
    errors = []
    handler = running_firefox.script.add_javascript_error_handler(errors.append)
    yield running_firefox
    running_firefox.script.remove_javascript_error_handler(handler)
    # Firefox says this of a formula that it draws while the page is still arriving.
    assert [error.text for error in errors if not error.text.startswith("Invalid markup")] == []


def until(firefox, script):
    return WebDriverWait(firefox, 60, 0.1).until(
        lambda _: firefox.execute_script(f"return {script}")
    )


def visit(firefox, path, query=""):
    firefox.get(path.as_uri() + query)
    until(firefox, "window.Reveal?.isReady() ?? true")
    firefox.execute_script("return Promise.all([...document.fonts].map(font => font.load()))")


@pytest.mark.sampled
@pytest.mark.parametrize("unit", UNITS)
def test_a_lesson_fits_and_its_explorers_move(site, firefox, unit):
    visit(firefox, site / f"{unit}.html")
    assert firefox.execute_script("return document.documentElement.scrollWidth") <= 1280
    assert firefox.execute_script("return [...document.images].every(each => each.naturalWidth)")
    outcomes = firefox.execute_script(f"return ({MOVE_AND_RETURN})()")
    assert outcomes or firefox.find_elements("css selector", ".still")
    assert [each for each in outcomes if not (each["moved"] and each["back"])] == []


@pytest.mark.sampled
@pytest.mark.parametrize("unit", UNITS)
def test_every_slide_fits(site, firefox, unit):
    visit(firefox, site / "slides" / f"{unit}.html")
    assert firefox.execute_script(f"return ({MISFITS})()") == []


def test_search_finds_a_definition(site, firefox):
    visit(firefox, site / "search.html", "?q=NER")
    assert until(firefox, "document.querySelector('#search-results li a')?.text").startswith("07")


@pytest.mark.parametrize("selector", ["[type=range]", "[type=checkbox]", "summary"])
def test_the_keys_turn_the_page_after_a_click(site, firefox, selector):
    visit(firefox, site / "slides" / f"{UNITS[0]}.html")
    slide = until(firefox, f"Reveal.getSlides().findIndex(s => s.querySelector('{selector}'))")
    firefox.execute_script(f"Reveal.slide({slide})")
    firefox.find_element("css selector", f".present {selector}").click()
    ActionChains(firefox).send_keys(Keys.ARROW_RIGHT).perform()
    assert firefox.execute_script("return Reveal.getIndices().h") == slide + 1


def test_the_speaker_view_follows_and_turns_the_deck(site, firefox):
    visit(firefox, site / "slides" / f"{UNITS[0]}.html")
    deck = firefox.current_window_handle
    ActionChains(firefox).send_keys("s").perform()
    (speaker,) = WebDriverWait(firefox, 60).until(lambda _: set(firefox.window_handles) - {deck})
    firefox.switch_to.window(speaker)
    notes = "document.querySelector('.speaker-controls-notes')?.innerText"
    try:
        until(firefox, f"{notes}.includes('from minute 0')")
        ActionChains(firefox).send_keys(Keys.ARROW_RIGHT).perform()
        until(firefox, f"!{notes}.includes('from minute 0')")
    finally:
        firefox.close()
        firefox.switch_to.window(deck)
    assert firefox.execute_script("return Reveal.getIndices().h") == 1
