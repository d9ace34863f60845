"""Measure the visible checks on a set of answers: what is each one told, and how soon?

    python benchmarks/diagnosis.py ANSWERS.jsonl --out TOLD.jsonl --sheet SHEET.md
    python benchmarks/diagnosis.py TOLD.jsonl --count [--labels LABELS.txt]

Each line of ANSWERS.jsonl is an object with `exercise` (the function's name), `source` (the whole
answer cell) and `right` (true or false). A wrong answer also has `cause` (one sentence), `lines`
(those that hold the fault, counted from 1 in `source`) and `kind` (any word, for the table's rows).

SHEET.md shows each failing answer under its number, with all that its checks print. Someone reads
it, and writes a line such as `17 cause` for each in LABELS.txt. The first label that fits counts:

    misled   it gives a cause that is not the true one, even as a possibility; or the first line
             that it points to holds no fault. Saying where a crash stopped is not pointing,
             unless it goes on to advise a change there
    cause    it states the true cause, or one of the two
    line     it points to a line that holds the fault, or to a run of lines with one among them
    input    it gives only a failing input and other true facts

`--labels` stores the labels in TOLD.jsonl, and `--count` totals them.
"""

import argparse
import io
import json
import linecache
import os
import re
import sys
import tempfile
import time
from collections import Counter
from contextlib import chdir, redirect_stdout, suppress
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

from nlpeval.checks import check
from nlpeval.checks.keys.exercises import entries, key_for
from nlpeval.checks.keys.unit_files import SUFFIX, use_key
from nlpeval.notebook.cells import grade_id, is_answer, is_code, is_test, text_of

SOURCE = Path(__file__).resolve().parents[1] / "source"
LABELS = ("cause", "line", "input", "misled", "passed")
Answer = dict[str, Any]


@cache
def cells_of(exercise: str) -> list[dict[str, Any]]:
    (path,) = SOURCE.glob(f"{entries()[exercise][0]}/*.ipynb")
    return [cell for cell in json.loads(path.read_bytes())["cells"] if is_code(cell)]


def run_cell(source: str, namespace: dict[str, Any]) -> None:
    """As IPython does, keep the source where a traceback can find it."""
    file = f"<cell-{len(linecache.cache)}-{hash(source)}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    try:
        exec(compile(source, file, "exec"), namespace)
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def notebook_with(answer: Answer) -> dict[str, Any]:
    """A notebook's names after the answer's cell, where the earlier exercises were done rightly."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    for cell in cells_of(answer["exercise"]):
        if is_answer(cell) and grade_id(cell) == answer["exercise"]:
            break
        if not is_test(cell):
            with redirect_stdout(io.StringIO()):
                run_cell(text_of(cell), namespace)
    run_cell(answer["source"], namespace)
    return namespace


def loses_marks(answer: Answer, namespace: dict[str, Any]) -> bool:
    for cell in filter(is_test, cells_of(answer["exercise"])):
        if grade_id(cell).rpartition("-")[0] == answer["exercise"]:
            with suppress(AssertionError):
                exec(text_of(cell).partition("### BEGIN HIDDEN TESTS")[2], dict(namespace))
                continue
            return True
    return False


def checked(answer: Answer) -> Answer:
    name, printed, slowest = answer["exercise"], io.StringIO(), 0.0
    parts = [False, True][: len(key_for(name).points)]
    with redirect_stdout(printed):
        namespace = notebook_with(answer) | {"check": check}
        for edge_cases in parts:
            start = time.process_time()
            exec(f"check({name!r}, {edge_cases})", namespace)
            slowest = max(slowest, time.process_time() - start)
    message = printed.getvalue()
    passed = len(re.findall("(?m)^✓", message)) == len(parts)
    # A label is of the message that its reader saw.
    return {field: answer[field] for field in answer if field != "label"} | {
        "message": message,
        "passed": passed,
        "loses_marks": not passed or loses_marks(answer, namespace),
        "seconds": round(slowest, 3),
    }


def first_line_named(answer: Answer) -> set[int]:
    """The line or run of lines that the message first points to, other than a crash's."""
    said = " ".join(answer["message"].split())
    named = re.search(r"(?<!stopped at )\b[Ll]ines? (\d+)(?: to (\d+)|,)", said)
    return set(range(int(named[1]), int(named[2] or named[1]) + 1)) if named else set()


def read(path: Path) -> list[Answer]:
    answers = []
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        try:
            for answer in [json.loads(line)] if line.strip() else []:
                cells_of(answer["exercise"])
                if type(answer["source"]) is not str or type(answer["right"]) is not bool:
                    raise TypeError("source is text, and right is true or false")
                answers.append(answer)
        except (ValueError, KeyError, TypeError) as error:
            sys.exit(f"{path}, line {number}, is not an answer to an exercise: {error!r}")
    return answers


def to_label(told: list[Answer]) -> dict[int, Answer]:
    return {n: a for n, a in enumerate(told, 1) if not a["right"] and not a["passed"]}


def sheet(told: list[Answer]) -> str:
    parts = []
    for number, answer in to_label(told).items():
        lines = enumerate(answer["source"].splitlines(), 1)
        code = "\n".join(f"{place:2} {line}" for place, line in lines)
        truth = f"True cause: {answer.get('cause')} Faulty lines: {answer.get('lines')}"
        parts.append(f"## {number}\n\n{truth}\n\n```\n{code}\n\n{answer['message']}```\n")
    return "\n".join(parts)


def add_labels(told: list[Answer], path: Path) -> None:
    labels = dict(re.findall(r"(?m)^\s*(\d+)\W+(\w+)", path.read_text("utf-8-sig")))
    for number, answer in to_label(told).items():
        answer["label"] = labels.get(str(number), "").lower()


def summarise(told: list[Answer]) -> None:
    right, wrong = ([a for a in told if a["right"] is side] for side in (True, False))
    print(f"{len(right)} right answers: {sum(not a['passed'] for a in right)} told otherwise")
    print(f"{len(wrong)} wrong answers: {sum(a['passed'] for a in wrong)} passed every check")
    surprised = sum(a["passed"] and a["loses_marks"] for a in told)
    print(f"{surprised} passed every check and then lost marks")
    named = [(first_line_named(a), a["lines"]) for a in wrong if a.get("lines")]
    innocent = [lines.isdisjoint(faulty) for lines, faulty in named if lines]
    print(f"{len(innocent)} were pointed to a line: {sum(innocent)} first to one not listed")
    if seconds := [a["seconds"] for a in told if not a["passed"]]:
        print(
            f"Processor time of a failing answer's slower check: median {median(seconds):.3f} s, "
            f"mean {sum(seconds) / len(seconds):.3f} s, longest {max(seconds):.3f} s"
        )


def count(told: list[Answer]) -> None:
    if lacking := [n for n, a in to_label(told).items() if a.get("label") not in LABELS[:-1]]:
        sys.exit(f"These answers need one of the labels {', '.join(LABELS[:-1])}: {lacking}")
    rows: dict[str, Counter[str]] = {}
    for answer in (answer for answer in told if not answer["right"]):
        unit = entries()[answer["exercise"]][0][:2]
        units = f"unit {unit}" if unit in ("11", "12") else "unit, any other"
        for row in (f"kind: {answer.get('kind', '')}", units, "whole set"):
            rows.setdefault(row, Counter())["passed" if answer["passed"] else answer["label"]] += 1
    print(f"{'':24}answers", *(f"{label:>7}" for label in LABELS), " cause or line   misled")
    for row, n in sorted(rows.items()):
        shares = f"{(n['cause'] + n['line']) / n.total():14.1%} {n['misled'] / n.total():8.1%}"
        print(f"{row:24}{n.total():7}", *(f"{n[label]:7}" for label in LABELS), shares)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("--out", type=Path, help="write each answer with its message here")
    parser.add_argument("--sheet", type=Path, help="write the messages here, for labelling")
    parser.add_argument("--count", action="store_true", help="total the labels of such a file")
    parser.add_argument("--labels", type=Path, help="first store these labels in it")
    options = parser.parse_args()
    os.environ.setdefault("MPLBACKEND", "agg")
    use_key(*sorted(SOURCE.glob(f"*/*{SUFFIX}")))
    told = read(options.file)
    if options.labels:
        add_labels(told, options.labels)
    elif not options.count:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):  # an answer may write files
            told = list(map(checked, told))
    if out := options.file if options.labels else options.out:
        out.write_text("".join(json.dumps(each) + "\n" for each in told), "utf-8")
    if options.sheet:
        options.sheet.write_text(sheet(told), "utf-8")
    summarise(told)
    if options.count or options.labels:
        count(told)


if __name__ == "__main__":
    main()
