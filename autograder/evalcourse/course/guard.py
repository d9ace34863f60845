"""The one check of what goes to students. It judges a file by its content, never by its name."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions

from evalcourse.course.folder import EXAMS, Course
from evalcourse.course.lessons import read_lesson
from evalcourse.course.master import SILENT, other_files
from evalcourse.course.references import with_pictures
from evalcourse.course.staff_files import letters, searchable_text, staff_file_in
from evalcourse.course.unpacking import CannotLookInside, unpacked
from evalcourse.errors import CourseError
from evalcourse.files import CATALOGUE, QUESTIONS, contents, files_in
from nlpeval.checks.keys.unit_files import SUFFIX
from nlpeval.notebook.cells import Cell, grade_id, is_answer, text_of
from nlpeval.notebook.reading import stored_cells
from nlpeval.text import decoded

# In letters and digits. Less than this is said by chance, as `return tp / (tp + fp)` is.
SHORTEST_LINE, SHORTEST_SECRET = 8, 40
ENOUGH = 0.8  # of a secret, for a file to hold it
SMALLEST_WORK = 200  # bytes
PRACTICE = "(window.PRACTICE ??= []).push("  # how a practice page's questions begin


class Secret(NamedTuple):
    what: str
    lines: list[str]
    of_a_question: bool  # a practice variant with other numbers may have the same solution

    def is_in(self, text: str) -> bool:
        may_lack = (1 - ENOUGH) * sum(map(len, self.lines))
        for line in self.lines:
            may_lack -= 0 if line in text else len(line)
            if may_lack < 0:
                return False
        return True


def _solutions_in(stored: Any) -> Iterator[str]:
    if isinstance(stored, dict) and isinstance(stored.get("solution"), str):
        yield stored["solution"]
    elif isinstance(stored, dict | list):
        for each in stored.values() if isinstance(stored, dict) else stored:
            yield from _solutions_in(each)


class _Guard:
    def __init__(self, course: Course) -> None:
        self.course, settings = course, {"config": course.config, "log": SILENT}
        answers, tests = ClearSolutions(**settings), ClearHiddenTests(**settings)
        scheme = ClearMarkScheme(**settings)
        self.stubs = [letters(each) for each in (answers.text_stub, *answers.code_stub.values())]
        self.regions = {
            "a solution": (answers.begin_solution_delimeter, answers.end_solution_delimeter),
            "a hidden test": (tests.begin_test_delimeter, tests.end_test_delimeter),
            "a rubric": (scheme.begin_mark_scheme_delimeter, scheme.end_mark_scheme_delimeter),
        }

    def what_it_holds(self, content: bytes) -> str:
        """The secret in this file, in words. Empty if students may have it."""
        for cell in filter(is_answer, stored_cells(content) if b'"cells"' in content else []):
            if not any(stub in letters(text_of(cell)) for stub in self.stubs):
                return f"an answer to {grade_id(cell)}"
        written = searchable_text(content)
        for what, delimiters in self.regions.items():
            if all(each in written for each in delimiters):
                return what
        text = letters(written)
        for secret in self.secrets:
            if secret.of_a_question and written.startswith(PRACTICE):
                continue
            if secret.is_in(text):
                return secret.what
        if any(path.read_bytes() == content for path in self.students_files.get(len(content), [])):
            return "a student's work or marks"
        return staff_file_in(text) or ""

    @cached_property
    def secrets(self) -> list[Secret]:
        """Solutions, hidden tests, rubrics and answers, less lines that students see anyway."""
        hidden, shown = list[tuple[str, str]](), list[str]()
        worked = set[str]()
        for unit in self.course.units():
            for path in self.course.folder("source", unit).glob("*.ipynb"):
                for cell in stored_cells(path):
                    parts, rest = self._split(cell)
                    hidden += [(f"{what} from {unit}, {grade_id(cell)}", t) for what, t in parts]
                    shown.append(rest)
            if (lesson := self.course.lesson_path(unit)).is_file():
                shown += map(text_of, stored_cells(lesson))
        for folder in (CATALOGUE, QUESTIONS, EXAMS):
            for name, content in contents(self.course.root / folder).items():
                hidden.append((f"the answers in {folder}/{name}", decoded(content)))
                with suppress(ValueError, RecursionError):
                    solutions = [*_solutions_in(json.loads(content))]
                    worked.update(solutions)
                    hidden += [(f"a solution from {folder}/{name}", each) for each in solutions]
        public = {letters(line) for text in shown for line in text.splitlines()}
        secrets = []
        for what, text in hidden:
            lines = {line for line in map(letters, text.splitlines()) if len(line) >= SHORTEST_LINE}
            if sum(map(len, lines - public)) >= SHORTEST_SECRET:
                longest_first = sorted(lines - public, key=len, reverse=True)
                secrets.append(Secret(what, longest_first, text in worked))
        return secrets

    def _split(self, cell: Cell) -> tuple[list[tuple[str, str]], str]:
        """A master's cell as its secret parts, and the rest."""
        parts, rest = [], text_of(cell)
        for what, (begin, end) in self.regions.items():
            region = re.compile(f"{re.escape(begin)}(.*?){re.escape(end)}", re.DOTALL)
            parts += [(what, "\n".join(found))] if (found := region.findall(rest)) else []
            rest = region.sub("", rest)
        if is_answer(cell) and not parts:
            parts, rest = [("a solution", rest)], ""
        if cell.get("cell_type") == "markdown":  # a model answer and its rubric may be copied apart
            parts = [(what, each) for what, text in parts for each in text.split("\n\n")]
        return parts, rest

    @cached_property
    def students_files(self) -> dict[int, list[Path]]:
        """Students' files, pages and histories by size, without the files that they were given."""
        course, found = self.course, defaultdict(list)
        released = files_in(course.folder("release", "."), most=math.inf)
        given = {path.name for path in released if path.suffix != ".ipynb"}
        for folder in (course.directory("submitted"), course.directory("feedback"), course.history):
            for path in files_in(folder, most=math.inf):
                if path.name not in given and (size := path.stat().st_size) >= SMALLEST_WORK:
                    found[size].append(path)
        if (roster := course.root / "roster.json").is_file():
            found[roster.stat().st_size].append(roster)
        return found


def refuse_secrets(course: Course, files: Mapping[str, bytes]) -> None:
    """`files` are about to go to students, and are named as the instructor can find them."""
    guard, found = _Guard(course), list[str]()
    for name, content in files.items():
        try:
            held = ((path, guard.what_it_holds(each)) for path, each in unpacked(name, content))
            found += islice((f"{path} holds {what}" for path, what in held if what), 1)
        except CannotLookInside as why:
            found.append(f"{name} cannot be checked for solutions, as {why}")
    if found:
        it = "it" if len(found) == 1 else "them"
        raise CourseError(f"{'; '.join(found)}. Students would get {it}: move {it} elsewhere.")


def beside_master(course: Course, unit: str) -> dict[str, bytes]:
    """What the instructor has put in a unit's folder, all of which nbgrader releases."""
    folder = course.folder("source", unit).resolve()
    shown = folder.relative_to(course.root) if folder.is_relative_to(course.root) else folder
    return {
        f"{shown.as_posix()}/{name}": Path(path).read_bytes()
        for name, path in other_files(course, unit).items()
        if name != unit + SUFFIX
    }


def lessons_as_sent(paths: Iterable[Path]) -> dict[str, bytes]:
    """Each with the pictures that it points at, which travel inside it."""
    files = {}
    for path in paths:
        cells, _ = with_pictures(read_lesson(path)["cells"], path)
        files[f"{path.parent.name}/{path.name}"] = json.dumps({"cells": cells}).encode()
    return files
