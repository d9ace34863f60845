"""What each technique of the diagnosis adds: turn it off, and check the regression sets again.

An answer there has the gist of what it should be told. Only answers on which a technique found
something are checked again without it.
"""

import os
import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, chdir
from pathlib import Path
from typing import Any
from unittest.mock import patch

from diagnosis import SOURCE, Answer, checked, first_line_named, read
from nlpeval.checks.diagnosis import search, shapes
from nlpeval.checks.diagnosis.inquiry import Inquiry
from nlpeval.checks.keys.unit_files import SUFFIX, use_key

SETS = Path(__file__).resolve().parents[1] / "tests" / "diagnosis"
# What holds each technique's function, and under which name.
TECHNIQUES: dict[str, tuple[Any, str]] = {
    "a catalogued mistake": (Inquiry, "_known_mistake"),
    "one edit that mends the answer": (search._TASKS, "repair"),
    "a line that does not do what it seems to": (search._TASKS, "pitfalls"),
    "the lines behind a crash": (search._TASKS, "crash_lines"),
    "the lines behind a wrong entry": (search._TASKS, "entry_lines"),
    "the lines behind a wrong part of a plot, or a wrong order": (search._TASKS, "call_lines"),
    "the lines behind a `return` or a missed `raise`": (search._TASKS, "result_lines"),
    "a leftover `raise NotImplementedError`": (search._TASKS, "leftover_raise"),
    "percentages and rounding": (shapes, "rescaled"),
}


def replaced(technique: str, wrap: Callable[[Any], Any]) -> Any:
    owner, name = TECHNIQUES[technique]
    if isinstance(owner, dict):
        return patch.dict(owner, {name: wrap(owner[name])})
    return patch.object(owner, name, wrap(getattr(owner, name)))


def checked_and_watched(answer: Answer) -> tuple[Answer, set[str]]:
    used: set[str] = set()

    def watched(technique: str) -> Any:
        def call(function: Any, *arguments: Any) -> Any:
            if found := function(*arguments):
                used.add(technique)
            return found

        return replaced(technique, lambda function: lambda *given: call(function, *given))

    with ExitStack() as stack:
        for technique in TECHNIQUES:
            stack.enter_context(watched(technique))
        return checked(answer), used


def has_its_gist(told: Answer) -> bool:
    return told["expect"] in " ".join(told["message"].split())


def main() -> None:
    os.environ.setdefault("MPLBACKEND", "agg")
    use_key(*sorted(SOURCE.glob(f"*/*{SUFFIX}")))
    answers = [a for file in sorted(SETS.glob("*.jsonl")) for a in read(file) if not a["right"]]
    changed, lost, pointed = Counter[str](), Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):  # an answer may write files
        for answer in answers:
            told, used = checked_and_watched(answer)
            if (lines := first_line_named(told)) and answer.get("lines"):
                pointed.update(["point to lines"] + ["to one line"] * (len(lines) == 1))
                pointed["first to none listed as faulty"] += lines.isdisjoint(answer["lines"])
            for technique in used:
                with replaced(technique, lambda _: lambda *_: []):
                    without = checked(answer)
                changed[technique] += without["message"] != told["message"]
                lost[technique] += has_its_gist(told) and not has_its_gist(without)
    print(f"{len(answers)} wrong answers:", ", ".join(f"{n} {what}" for what, n in pointed.items()))
    print("| without | messages that change | that lose their gist |\n|---|---|---|")
    for technique in sorted(TECHNIQUES, key=lambda each: -changed[each]):
        print(f"| {technique} | {changed[technique]} | {lost[technique]} |")


if __name__ == "__main__":
    main()
