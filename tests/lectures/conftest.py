import pytest

from evalcourse.course.lessons import run_lessons
from evalcourse.lectures import frames, publish
from jupyterlab import chromium
from sites import NOTEBOOKS


@pytest.fixture(scope="session")
def fresh():
    return run_lessons(NOTEBOOKS, extension=frames.__name__)


@pytest.fixture(scope="session")
def site(fresh, tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    assert publish(fresh[0], out) == []
    return out


@pytest.fixture(scope="module")
def browser(site):
    with chromium() as page:
        yield page.context.browser


@pytest.fixture
def page(browser):
    """A page with no network. Any console error or request beyond the disk fails the test."""
    context = browser.new_context(viewport={"width": 1280, "height": 720}, offline=True)
    faults = []
    context.on("console", lambda message: message.type == "error" and faults.append(message.text))
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on("request", lambda sent: sent.url.startswith("file:") or faults.append(sent.url))
    yield context.new_page()
    context.close()
    assert faults == []


@pytest.fixture
def phone(browser):
    screen = {"width": 390, "height": 844}
    context = browser.new_context(viewport=screen, is_mobile=True, has_touch=True, offline=True)
    yield context.new_page()
    context.close()
