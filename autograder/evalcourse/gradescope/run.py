"""What `run_autograder` runs: /autograder/submission in, results/results.json out."""

import json
import sys
from pathlib import Path
from typing import Any

from evalcourse.course.blueprint import Blueprint
from evalcourse.grading.pool import Pool
from evalcourse.grading.result import Result
from nlpeval.notebook.pieces import Slot

NOBODY = 65534
HELD = "This mark may be wrong, so ask your instructor to look at it"


def _test(slot: Slot, result: Result) -> dict[str, Any]:
    score, check = result.scores[slot.grade_id], result.checks.get(slot.grade_id)
    if check:
        output = f"{check.message}\n{check.advice}".strip()
    else:
        output = "Passed." if score == slot.points else "A hidden test failed."
    if why := result.holds.get(slot.grade_id):
        output = f"{HELD}: {why}.\n{output}"
    return {
        "name": slot.grade_id,
        "score": score,
        "max_score": slot.points,
        "output": output,
        "output_format": "text",
        # Marks shown at once could be used to probe the hidden tests.
        "visibility": "after_published",
    }


def main(root: Path) -> None:
    unit = json.loads((root / "source/unit.json").read_bytes())
    folder, described = root / "source/files", unit["blueprint"]
    folder.mkdir(exist_ok=True)
    described["slots"] = [Slot(**slot) for slot in described["slots"]]
    described["files"] = {name: str(folder / name) for name in described["files"]}
    blueprint = Blueprint(**described | {"folder": str(folder)})
    (root / "results").mkdir(exist_ok=True)
    # Gradescope runs this as root, perhaps without Landlock. Student code then runs as nobody.
    for path in ("source/unit.json", "results", "submission_metadata.json"):
        if (root / path).exists():
            (root / path).chmod(0o700)
    with Pool([root], jobs=1, user=NOBODY) as pool:
        ((_, result),) = pool.grade_all({"": root / "submission"}, blueprint, unit["timeout"])
        for gap in pool.gaps():
            print(f"Not enforced on this system: {gap}.")
    report: dict[str, Any] = {"output_format": "text", "stdout_visibility": "hidden"}
    if result.failure:
        # Gradescope insists on a score; the student sees why at once and can upload again.
        report |= {"score": 0, "output": f"Not graded: {result.failure}. Please submit again."}
    else:
        failed = [
            f"{name}: {check.message}\n{check.advice}" for name, check in result.checks.items()
        ]
        failed[:0] = [
            f"{name}: {HELD}: {why}."
            for name, why in result.holds.items()
            if name in result.checks  # any other would tell of a hidden test
        ]
        report["output"] = "\n\n".join(failed) or "Every visible check passes."
        report["tests"] = [_test(slot, result) for slot in blueprint.tests]
    (root / "results/results.json").write_text(json.dumps(report, indent=1), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
