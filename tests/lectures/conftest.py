import pytest

from evalcourse.course.lessons import run_lessons
from evalcourse.lectures import frames, publish
from jupyterlab import chromium
from sites import NOTEBOOKS, offline_page, questions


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


@pytest.fixture
def page(browser):
    with offline_page(browser, viewport={"width": 1280, "height": 720}) as page:
        yield page


@pytest.fixture
def phone(browser):
    screen = {"width": 390, "height": 844}
    context = browser.new_context(viewport=screen, is_mobile=True, has_touch=True, offline=True)
    yield context.new_page()
    context.close()
