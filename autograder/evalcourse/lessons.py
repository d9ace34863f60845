"""Run a lesson from a clean kernel, keeping outputs that read anywhere."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def run_lesson(path: Path) -> nbformat.NotebookNode:
    lesson = nbformat.read(path, as_version=4)
    metadata = dict(lesson.metadata)
    NotebookClient(
        lesson,
        timeout=300,
        extra_arguments=["--IPKernelApp.log_level=ERROR"],
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        resources={"metadata": {"path": str(path.parent)}},
    ).execute()
    lesson.metadata = metadata  # the kernel adds its Python version, which differs by machine
    for cell in lesson.cells:
        for output in cell.get("outputs", []):
            # Without its kernel a widget shows an error, and hides the still picture beside it.
            output.get("data", {}).pop(WIDGET_VIEW, None)
    return lesson
