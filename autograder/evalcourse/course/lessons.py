"""Run lessons from a clean kernel, keeping outputs that read anywhere.

Jupyter is imported only when a lesson runs, so that feedback pages get `anchor` cheaply.
"""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from evalcourse.errors import CourseError
from nlpeval.notebook.cells import is_code, text_of

if TYPE_CHECKING:
    from nbformat import NotebookNode

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
CELL_SECONDS = 300


def anchor(heading: str) -> str:
    """The id of a lesson's heading on the course site."""
    return "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", heading.lower())))


def lesson_paths(notebooks: Path) -> list[Path]:
    paths = sorted(notebooks.glob("[!.]*.ipynb"))
    if not paths:
        raise CourseError(f"There are no lessons in {notebooks}.")
    return paths


def read_lesson(path: Path) -> NotebookNode:
    import nbformat

    try:
        return nbformat.read(path, as_version=4)
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} cannot be read as a notebook: {error}") from None


def headings_of(path: Path) -> set[str]:
    prose = "\n".join(text_of(cell) for cell in read_lesson(path).cells if not is_code(cell))
    return set(re.findall(r"(?m)^#+ +(.+?) *$", prose))


def objectives_of(path: Path) -> dict[int, str]:
    """The numbered list in a lesson's first cell."""
    opening = "".join(map(text_of, read_lesson(path).cells[:1])) if path.is_file() else ""
    return {int(n): text for n, text in re.findall(r"(?m)^(\d+)\. +(.*?)[;.]?$", opening)}


def run_lesson(path: Path, extension: str = "") -> NotebookNode:
    """The lesson with new outputs. `extension` names an IPython extension for its kernel."""
    from jupyter_client.kernelspec import NoSuchKernel
    from nbclient import NotebookClient, exceptions

    lesson = read_lesson(path)
    metadata = dict(lesson.metadata)
    options = ["--IPKernelApp.log_level=ERROR", *([f"--ext={extension}"] if extension else [])]
    started: list[int] = []
    client = NotebookClient(
        lesson,
        # The course's own environment, whatever the kernel was called when the lesson was saved.
        kernel_name="python3",
        timeout=CELL_SECONDS,
        extra_arguments=options,
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        resources={"metadata": {"path": str(path.parent)}},
        on_cell_execute=lambda cell, cell_index: started.append(cell_index + 1),
        on_cell_executed=_stop_at_shown_error,
    )
    try:
        client.execute()
    except exceptions.CellExecutionError as error:
        problem = f"{error.ename}: {error.evalue}"
    except exceptions.CellTimeoutError:
        problem = f"it was still running after {CELL_SECONDS} seconds."
    except exceptions.DeadKernelError:
        problem = "the kernel died."
    except NoSuchKernel:
        raise CourseError("Jupyter has no python3 kernel. Install ipykernel.") from None
    else:
        lesson.metadata = metadata  # the kernel adds its Python version, which differs by machine
        _keep_still_pictures(lesson)
        return lesson
    raise CourseError(f"{path.name} failed in cell {started[-1]}: {problem}")


def _stop_at_shown_error(cell: NotebookNode, **_: object) -> None:
    """A picture that fails to draw shows an error, yet the kernel reports success."""
    from nbclient.exceptions import CellExecutionError

    is_expected = "raises-exception" in cell.metadata.get("tags", [])
    for output in cell.outputs:
        if output.output_type == "error" and not is_expected:
            raise CellExecutionError("", output.ename, output.evalue)


def _keep_still_pictures(lesson: NotebookNode) -> None:
    """Without its kernel a widget shows an error, and hides the still picture beside it."""
    for cell in lesson.cells:
        for output in cell.get("outputs", []):
            if output.get("data", {}).pop(WIDGET_VIEW, None):
                output.metadata["explorer"] = True
        if cell.get("outputs"):
            cell.outputs = [o for o in cell.outputs if not o.get("metadata", {}).get("spare")]


def run_lessons(notebooks: Path, extension: str = "") -> tuple[dict[str, NotebookNode], list[str]]:
    """Each unit's lesson, freshly run if its data is here, and a notice for each that was not."""
    from nlpeval import corpora

    absent = [name for name in corpora.CORPORA if corpora.find(name) is None]
    lessons, notices = {}, []
    for path in lesson_paths(notebooks):
        saved = read_lesson(path)
        if absent and any("needs-corpora" in cell.metadata.get("tags", []) for cell in saved.cells):
            lessons[path.stem] = saved
            commands = " and ".join(f"`nlpeval download {name}`" for name in absent)
            notices.append(
                f"{path.stem} was not run, so its committed outputs are used. "
                f"It needs corpora that are not here; fetch them with {commands}."
            )
        else:
            lessons[path.stem] = run_lesson(path, extension)
    return lessons, notices


def refresh(notebooks: Path) -> list[str]:
    """Rerun the lessons and save their outputs. If any of them fails, no file changes."""
    import nbformat

    lessons, notices = run_lessons(notebooks)
    for unit, lesson in lessons.items():
        path = notebooks / f"{unit}.ipynb"
        if lesson != read_lesson(path):
            nbformat.write(lesson, path)
            notices.append(f"{unit} has new outputs.")
    return notices
