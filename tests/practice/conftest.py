import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from evalcourse.lectures import publish
from jupyterlab import chromium
from sites import COMMITTED, offline_page, questions


def outline(lesson):
    """Its headings and objectives, which are all that practice uses, and quick to build."""
    cells = []
    for cell in lesson.cells:
        if "objectives" in cell.metadata.get("tags", []):
            cells.append(cell)
        elif cell.cell_type == "markdown":
            headings = [line for line in cell.source.splitlines() if line.startswith("##")]
            title = [cell.source.splitlines()[0]] if cell.source.startswith("# ") else []
            cells.append(new_markdown_cell("\n\n".join(title + headings)))
    return new_notebook(cells=cells)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    out = tmp_path_factory.mktemp("practice")
    publish({unit: outline(lesson) for unit, lesson in COMMITTED.items()}, out, None, questions())
    return out


@pytest.fixture(scope="module")
def browser():
    with chromium() as page:
        yield page.context.browser


@pytest.fixture
def phone(browser):
    screen = {"width": 390, "height": 844}
    with offline_page(browser, viewport=screen, is_mobile=True, has_touch=True) as page:
        yield page
