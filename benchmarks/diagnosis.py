"""Measure the visible checks on a set of answers: what is each one told, and how soon?

    python benchmarks/diagnosis.py ANSWERS.jsonl [--out TOLD.jsonl]
    python benchmarks/diagnosis.py --count LABELLED.jsonl

An answer has the fields unit, exercise, source, right, kind, cause and lines. `--out` adds
`message`, which is all that its checks print, and `passed`, `loses_marks`, `line_named` and
`seconds`. Someone then reads each wrong answer with its message, and adds `label`:

    cause        the message states the true cause, or one of the two
    line         it does not, but it points to a line that holds the fault
    input        it gives only a failing input, or says nothing false and nothing of the cause
    false        it asserts a cause that is not true; one worded as a possibility is not asserted

An answer with two faults also gets `both`, which is true if each is named or pointed to. `--count`
totals the labels.
"""

import argparse
import io
import json
import linecache
import re
import sys
import time
from collections import Counter
from contextlib import redirect_stdout, suppress
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

from nlpeval.checks import check
from nlpeval.checks.keys.exercises import key_for
from nlpeval.checks.keys.unit_files import SUFFIX, use_key
from nlpeval.notebook.cells import grade_id, is_answer, is_code, is_test, text_of

SOURCE = Path(__file__).resolve().parents[1] / "source"
LABELS = ("cause", "line", "input", "false", "passed")
Answer = dict[str, Any]


@cache
def cells_of(unit: str) -> list[dict[str, Any]]:
    (path,) = SOURCE.glob(f"{unit}*/*.ipynb")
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
    for cell in cells_of(answer["unit"]):
        if is_answer(cell) and grade_id(cell) == answer["exercise"]:
            break
        if not is_test(cell):
            with redirect_stdout(io.StringIO()):
                run_cell(text_of(cell), namespace)
    run_cell(answer["source"], namespace)
    return namespace


def loses_marks(answer: Answer, namespace: dict[str, Any]) -> bool:
    for cell in filter(is_test, cells_of(answer["unit"])):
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
    named = {int(number) for number in re.findall(r"[Ll]ine\s+(\d+),", message)}
    # A label is of the message that its reader saw.
    return {field: answer[field] for field in answer if field not in ("label", "both")} | {
        "message": message,
        "passed": passed,
        "loses_marks": not passed or loses_marks(answer, namespace),
        "line_named": not named.isdisjoint(answer.get("lines") or ()),
        "seconds": round(slowest, 3),
    }


def read(path: Path) -> list[Answer]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]


def summarise(told: list[Answer]) -> None:
    right, wrong = ([a for a in told if a["right"] is side] for side in (True, False))
    print(f"{len(right)} right answers: {sum(not a['passed'] for a in right)} told otherwise")
    print(f"{len(wrong)} wrong answers: {sum(a['passed'] for a in wrong)} passed every check")
    surprised = sum(a["passed"] and a["loses_marks"] for a in told)
    print(f"{surprised} passed every check and then lost marks")
    if seconds := [a["seconds"] for a in told if not a["passed"]]:
        print(
            f"Processor time of a failing answer's slower check: median {median(seconds):.3f} s, "
            f"mean {sum(seconds) / len(seconds):.3f} s, longest {max(seconds):.3f} s"
        )


def count(told: list[Answer]) -> None:
    wrong = [answer for answer in told if not answer["right"]]
    labels = ["passed" if answer["passed"] else answer.get("label") for answer in wrong]
    if unknown := set(labels) - set(LABELS):
        sys.exit(f"Each wrong answer needs one of the labels {LABELS[:-1]}, not {unknown}.")
    rows: dict[str, Counter[Any]] = {}
    for answer, label in zip(wrong, labels, strict=True):
        form = "by hand" if key_for(answer["exercise"]).by_hand else "in code"
        for row in (answer["kind"], form, "all"):
            rows.setdefault(row, Counter())[label] += 1
    print(f"{'':16}{'answers':>8}", *(f"{label:>7}" for label in LABELS), "  cause or line")
    for row in sorted(rows, key=lambda row: (row == "all", row in ("by hand", "in code"), row)):
        n, total = rows[row], rows[row].total()
        share = (n["cause"] + n["line"]) / total
        print(f"{row:16}{total:8}", *(f"{n[label]:7}" for label in LABELS), f"{share:15.1%}")
    if twos := [answer["both"] for answer in wrong if "both" in answer]:
        print(f"{len(twos)} answers have two faults: {sum(twos)} were told of both")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("--out", type=Path, help="write each answer with its message here")
    parser.add_argument("--count", action="store_true", help="total the labels of such a file")
    options = parser.parse_args()
    use_key(*sorted(SOURCE.glob(f"*/*{SUFFIX}")))
    told = read(options.file) if options.count else list(map(checked, read(options.file)))
    if options.out:
        options.out.write_text("".join(json.dumps(each) + "\n" for each in told), "utf-8")
    summarise(told)
    if options.count:
        count(told)


if __name__ == "__main__":
    main()
