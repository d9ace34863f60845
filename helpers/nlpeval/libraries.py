"""Which libraries some code needs, and installing them for a single-file notebook."""

import importlib
import re
import subprocess
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

IN_BROWSER = sys.platform == "emscripten"
_PART = r"nlpeval(\.| import (\([\w\s,]*|[\w ,]*)\b)"  # what comes before a part's name
# Code that matches the pattern uses these modules, though it does not import them itself.
USED_INDIRECTLY = {
    rf"{_PART}(score|compare|scoring|tables)\b": (
        "bs4 matplotlib numpy openpyxl pandas scipy sklearn"
    ),
    rf"{_PART}corpora\b": "conllu pooch requests tqdm",
    rf"{_PART}plots|\.(plot|hist|boxplot)\b": "matplotlib",
    rf"{_PART}(pictures|explorer)": "ipywidgets numpy",
    r"pictures\.(entities|leaderboard|ngrams|trees)": "nltk",
    r"pictures\.(prompts|simulated_tests|tries)": "scipy",
    r"pictures\.curves": "sklearn",
    r"pictures\.ngrams": "sacrebleu",
    r"pictures\.word_errors": "jiwer",
    r"pictures\.(agreement|judges)|vader_ratings|\bverdicts\(": "vaderSentiment",
    r"\.(to_latex|style)\b": "jinja2",
    r"\.(read|to)_excel": "openpyxl",
}
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from +(\w+)|import +([\w., ]+))")


def imported_by(code: str) -> set[str]:
    names = ",".join(map("".join, _IMPORT.findall(code)))
    return set(re.findall(r"(?:^|,) *(\w+)", names))


def modules_for(code: str) -> set[str]:
    indirect = [modules for pattern, modules in USED_INDIRECTLY.items() if re.search(pattern, code)]
    return imported_by(code) | set(" ".join(indirect).split())


class Installer:
    """Installs what is missing, and says so. `requirements` has one for each module that it may."""

    def __init__(self, requirements: dict[str, str]) -> None:
        self.untried = dict(requirements)
        self.failed: list[str] = []

    def _missing(self, modules: set[str]) -> Iterator[str]:
        for module in sorted(modules & self.untried.keys()):
            requirement = self.untried.pop(module)
            if not find_spec(module):
                print(f"Installing {requirement}, which this notebook needs.", flush=True)
                yield requirement
                importlib.invalidate_caches()

    def _fail(self, requirement: str, why: str) -> None:
        print(f"  That failed. {why}")
        self.failed.append(re.split("[<>=]", requirement)[0])

    def _with_pip(self, modules: set[str]) -> None:
        for requirement in self._missing(modules):
            command = [sys.executable, "-m", "pip", "install", "--quiet", requirement]
            done = subprocess.run(command, capture_output=True, text=True, errors="replace")
            if done.returncode:
                lines = done.stderr.strip().splitlines() or ["pip failed."]
                errors = (line for line in lines if line.lower().startswith("error"))
                self._fail(requirement, next(errors, lines[-1]))

    async def install(self, modules: set[str]) -> None:
        if not IN_BROWSER:
            return self._with_pip(modules)
        for requirement in self._missing(modules):
            try:
                # If it stopped at a first failure, its other look-ups would go on to PyPI.
                await importlib.import_module("piplite").install(requirement, keep_going=True)
            except Exception as error:  # its errors, some from JavaScript, share no other class
                self._fail(requirement, str(error).strip().partition("\n")[0])

    def serve_each_cell(self, shell: Any) -> None:
        """A student's own cell may need more than the notebook did."""

        async def in_browser(lines: list[str]) -> list[str]:
            await self.install(modules_for("".join(lines)))
            return lines

        def elsewhere(cell: Any) -> None:
            self._with_pip(modules_for(cell.raw_cell))

        if IN_BROWSER:  # only this step of a cell can wait for a download
            _replace_hook(shell.kernel.lite_transform_manager.cleanup_transforms, in_browser)
        else:
            _replace_hook(shell.events.callbacks["pre_run_cell"], elsewhere)


def _replace_hook(hooks: list[Any], hook: Any) -> None:
    """Set up may be run again."""
    hooks[:] = [each for each in hooks if getattr(each, "__module__", "") != __name__] + [hook]
