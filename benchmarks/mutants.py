"""Measure the hidden tests: what share of small changes to the solutions loses marks?

    python benchmarks/mutants.py [UNIT ...]

Visible checks get no credit, and a mutant that is still right counts against the figure.
"""

import json
import signal
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import CodeType
from typing import Any

from evalcourse.authoring.mutants import mutants_of
from evalcourse.course.answers import solutions_in
from nlpeval.checks.keys.unit_files import SUFFIX, use_key
from nlpeval.notebook.cells import grade_id, is_test, text_of

SOURCE = Path(__file__).resolve().parents[1] / "source"
TARGET = 0.95
CPU_SECONDS = 1


class EndlessLoop(BaseException):
    """Not an Exception, which the tests would take for the answer's own."""


@dataclass(frozen=True)
class Task:
    """An answer cell, with the hidden region of each of its tests by grade id."""

    unit: str
    name: str
    solution: str
    hidden: dict[str, CodeType]

    def namespace(self, answer: str) -> dict[str, Any]:
        names: dict[str, Any] = {"__name__": "answer"}
        exec(answer, names)
        return names

    @property
    def by_hand(self) -> bool:
        return f"def {self.name}():" in self.solution

    def passes(self, names: dict[str, Any]) -> Iterator[bool]:
        for test in self.hidden.values():
            try:
                exec(test, dict(names))
            except AssertionError:
                yield False
            else:
                yield True


def tasks() -> Iterator[Task]:
    use_key(*sorted(SOURCE.glob(f"*/*{SUFFIX}")))
    for path in sorted(SOURCE.glob("*/*.ipynb")):
        master = json.loads(path.read_bytes())
        regions = {
            grade_id(cell): text_of(cell).partition("### BEGIN HIDDEN TESTS")[2]
            for cell in filter(is_test, master["cells"])
        }
        for name, solution in solutions_in(master).items():
            own = [test for test in regions if test.rpartition("-")[0] == name]
            hidden = {test: compile(regions[test], test, "exec") for test in own}
            yield Task(path.parent.name, name, solution, hidden)


def mutants(task: Task) -> dict[str, str]:
    return mutants_of(task.solution, task.name)


def give_up(*_: object) -> None:
    raise EndlessLoop


def survives(task: Task, answer: str) -> bool:
    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
    try:
        return all(task.passes(task.namespace(answer)))
    except EndlessLoop:
        return False
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def score(title: str, kills: list[bool]) -> str:
    return f"{title:28}{sum(kills):5}/{len(kills):<5}{sum(kills) / len(kills):7.1%}"


def main(units: list[str]) -> int:
    by_unit: dict[str, list[bool]] = {}
    in_code: list[bool] = []
    for task in tasks():
        if units and not task.unit.startswith(tuple(units)):
            continue
        if not survives(task, task.solution):
            sys.exit(f"The solution of {task.name} fails its own hidden tests.")
        for source, change in mutants(task).items():
            killed = not survives(task, source)
            by_unit.setdefault(task.unit, []).append(killed)
            in_code += [] if task.by_hand else [killed]
            if not killed:
                print(f"survived: {task.unit[:2]} {task.name}, {change}")
    if not in_code:
        sys.exit(f"No unit in {SOURCE} matches.")
    overall = sum(by_unit.values(), [])
    print("", *(score(*each) for each in by_unit.items()), sep="\n")
    print(score("without answers by hand", in_code), score("all", overall), sep="\n")
    return int(sum(overall) < TARGET * len(overall))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
