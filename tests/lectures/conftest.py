import pytest

from evalcourse.course.lessons import run_lessons
from evalcourse.lectures import frames, publish
from jupyterlab import chromium
from sites import NOTEBOOKS, no_faults, questions


@pytest.fixture(scope="session")
def fresh():
    return run_lessons(NOTEBOOKS, extension=frames.__name__)


@pytest.fixture(scope="session")
def site(fresh, tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    assert publish(fresh[0], out, None, questions()) == []
    return out


@pytest.fixture(scope="module")
def browser(site):
    with chromium() as page:
        yield page.context.browser


@pytest.fixture(scope="module")
def shared_page(browser):
    """Shared, as a new one takes longer to start than most tests take to run."""
    context = browser.new_context(offline=True)
    yield context.new_page()
    context.close()


@pytest.fixture
def page(shared_page):
    shared_page.set_viewport_size({"width": 1280, "height": 720})
    shared_page.emulate_media(media="null", color_scheme="light")
    with no_faults(shared_page.context):
        yield shared_page
        for popup in shared_page.context.pages[1:]:
            popup.close()
        shared_page.goto("about:blank")


@pytest.fixture
def phone(browser):
    screen = {"width": 390, "height": 844}
    context = browser.new_context(viewport=screen, is_mobile=True, has_touch=True, offline=True)
    yield context.new_page()
    context.close()
