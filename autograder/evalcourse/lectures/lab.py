"""JupyterLite in the site: each lesson and assignment runs in the browser, as its single file."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote

from jupyter_core.paths import jupyter_path

from evalcourse.authoring import single
from evalcourse.course.folder import Course
from evalcourse.errors import CourseError
from evalcourse.lectures import wheels
from evalcourse.lectures.templating import render

# The instructor's other extensions, nbgrader's among them, need a server.
EXTENSIONS = ["@jupyterlite/pyodide-kernel-extension", "@jupyter-widgets/jupyterlab-manager"]
SITE_SETTINGS = {
    "appName": "Evaluating NLP systems",
    "exposeAppInBrowser": True,
    # Forget which notebooks were open, or each link from the site would open them all again.
    "enableMemoryStorage": True,
    "workspacesStorageDrivers": ["memoryStorageDriver"],
    "litePluginSettings": {
        "@jupyterlite/pyodide-kernel-extension:kernel": {"disablePyPIFallback": True}
    },
}
# That column would hide the end of a name, which tells a lesson from its assignment.
EDITOR_SETTINGS = {"@jupyterlab/filebrowser-extension:browser": {"showLastModifiedColumn": False}}
KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}


@dataclass(frozen=True)
class Lab:
    course: Course
    assignments: list[str]  # the units whose assignments are published
    pyodide: Path | None = None  # a local copy of Pyodide's distribution

    @classmethod
    def of(cls, course: Course, chosen: list[str] | None, pyodide: Path | None) -> "Lab":
        """With no choice, every assignment that has a lesson. Refuses now what would fail later."""
        if not (find_spec("jupyterlite_core") and find_spec("jupyterlite_pyodide_kernel")):
            raise CourseError(
                "--lab needs JupyterLite. Install it with:\n"
                "    python -m pip install jupyterlite-core jupyterlite-pyodide-kernel"
            )
        if pyodide and pyodide.is_dir():
            _runtime_in(pyodide, pyodide)
        elif pyodide and not tarfile.is_tarfile(pyodide):
            raise CourseError(f"{pyodide} is neither a folder nor a tar archive.")
        if chosen is None:
            chosen = [unit for unit in course.units() if course.lesson_path(unit).is_file()]
        names = [name for each in chosen for name in each.replace(",", " ").split()]
        units = {course.unit(name) for name in names if name.lower() != "none"}
        return cls(course, sorted(units), pyodide)

    def links(self, unit: str) -> dict[str, str]:
        """What a lesson's page offers: words -> address."""
        names = {"Run this lesson": single.lesson_name(unit)}
        if unit in self.assignments:
            names["Do the assignment"] = self.course.master_path(unit).name
        return {words: f"lab/lab/index.html?path={quote(name)}" for words, name in names.items()}

    def write(self, lessons: list[str], out: Path) -> list[str]:
        """Returns notices for the user."""
        notebooks = [single.lesson(self.course, unit) for unit in lessons]
        with self.course.locked():  # a stale key is made again
            notebooks += [single.assignment(self.course, unit) for unit in self.assignments]
        if twice := [name for name, n in Counter(each.name for each in notebooks).items() if n > 1]:
            raise CourseError(f"Two units have a notebook called {twice[0]}. Rename one of them.")
        # Always a new folder: a second build in the same one forgets the local Pyodide.
        with tempfile.TemporaryDirectory() as scratch:
            project = Path(scratch)
            (project / "files").mkdir()
            for each in notebooks:
                (project / "files" / each.name).write_text(_for_browser(each), encoding="utf-8")
            needed = {line for each in notebooks for line in each.libraries.values()}
            wheels.write(["comm", *sorted(needed)], project / "pypi")
            if self.pyodide:
                _copy_runtime(self.pyodide, project / "static" / "pyodide")
            _build(project, out)
        _add_to_page(out / "lab")
        return [notice for each in notebooks for notice in each.notices]


def _for_browser(original: single.Single) -> str:
    cells, metadata = original.notebook["cells"], original.notebook["metadata"]
    notice = single.notice_cell("in-the-browser", render("in_browser.md"))
    changes = {"cells": [notice, *cells], "metadata": {**metadata, "kernelspec": KERNEL}}
    return original._replace(notebook=original.notebook | changes).text


def _add_to_page(app: Path) -> None:
    shutil.copytree(Path(__file__).with_name("lab_page"), app / "course")
    ours = (
        '<link rel="stylesheet" href="course/page.css"><script type="module" src="course/main.js">'
    )
    html = (app / "index.html").read_text(encoding="utf-8")
    (app / "index.html").write_text(html.replace("</head>", f"{ours}</script></head>"), "utf-8")


def _runtime_in(folder: Path, given: Path) -> Path:
    for lock in [*folder.glob("pyodide-lock.json"), *folder.glob("*/pyodide-lock.json")]:
        if lock.with_name("pyodide.mjs").is_file() and any(lock.parent.glob("micropip-*.whl")):
            return lock.parent
    raise CourseError(
        f"{given} is not Pyodide's full distribution, which has pyodide.mjs, pyodide-lock.json and "
        "the libraries' wheels. The npm package and pyodide-core have no wheels."
    )


def _copy_runtime(given: Path, target: Path) -> None:
    if given.is_dir():
        shutil.copytree(_runtime_in(given, given), target)
        return
    with tempfile.TemporaryDirectory() as scratch:
        try:
            with tarfile.open(given) as archive:
                archive.extractall(scratch, filter="data")
        except (tarfile.TarError, EOFError):
            raise CourseError(f"{given} is cut short or damaged.") from None
        shutil.copytree(_runtime_in(Path(scratch), given), target)


def _extension(name: str) -> str:
    for folder in jupyter_path("labextensions"):
        if Path(folder, name, "package.json").is_file():
            return str(Path(folder, name))
    raise CourseError(f"--lab needs the JupyterLab extension {name}, which is not installed.")


def _build(project: Path, out: Path) -> None:
    options = {
        "apps": ["lab"],
        "output_dir": str(out),
        "federated_extensions": list(map(_extension, EXTENSIONS)),
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
    }
    for name, content in {
        "jupyter_lite_config.json": {"LiteBuildConfig": options},
        "jupyter-lite.json": {"jupyter-config-data": SITE_SETTINGS},
        "overrides.json": EDITOR_SETTINGS,
    }.items():
        (project / name).write_text(json.dumps(content), encoding="utf-8")
    built = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", "jupyterlite_core", "build"],
        cwd=project,
        env={name: value for name, value in os.environ.items() if "JUPYTERLITE" not in name},
        capture_output=True,
        encoding="utf-8",
    )
    if built.returncode:
        raise CourseError(f"JupyterLite could not be built:\n{built.stderr[-2000:]}")
