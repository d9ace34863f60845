"""Whether a master's own solution passes its tests. Marks lost on one that it fails are held."""

import json
from contextlib import nullcontext, suppress
from dataclasses import asdict, dataclass, field
from importlib.metadata import version

from evalcourse.course.answers import solutions_in, submission_of
from evalcourse.course.blueprint import Blueprint
from evalcourse.course.digests import master_digest
from evalcourse.course.folder import Course
from evalcourse.files import write_atomically
from evalcourse.grading.pool import DEFAULT_TIMEOUT, Pool


@dataclass
class Soundness:
    master: str  # the digest of the master that was tried, and the version that tried it
    failed: list[str] = field(default_factory=list)  # grade ids
    failure: str = ""  # why the solution could not be graded at all

    @property
    def doubt(self) -> str:
        what = "was not graded" if self.failure else "fails this test"
        return f"the master's own solution {what}"

    @property
    def fault(self) -> str:
        if self.failure:
            return f"The master's own solution could not be graded ({self.failure})"
        return f"The master's own solution fails {', '.join(self.failed)}"

    def warning(self, unit: str) -> str:
        mend = f"Run `evalcourse verify {unit}`, mend the master"
        cure = "Remove that cause" if self.failure else mend
        return f"{self.fault}, so marks lost there are held. {cure}, and grade again."


def soundness(
    course: Course,
    blueprint: Blueprint,
    pool: Pool | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    force: bool = False,
) -> Soundness:
    """The stored result is reused, but a grading run, which passes its pool, retries a failure."""
    found = Soundness(f"{master_digest(course, blueprint.unit)} {version('evalcourse')}")
    path = course.unit_note(blueprint.unit, "solution")
    with suppress(OSError, ValueError, TypeError):
        kept = Soundness(**json.loads(path.read_bytes()))
        if kept.master == found.master and not (force or (pool and kept.failed)):
            return kept
    work = submission_of(blueprint, solutions_in(course.master(blueprint.unit)))
    with nullcontext(pool) if pool else Pool(course.secrets(), 1) as grader:
        ((_, solved),) = grader.grade_all({0: work}, blueprint, max(timeout, DEFAULT_TIMEOUT))
    tests = [slot for slot in blueprint.tests if slot.points]
    found.failure = solved.failure
    found.failed = [t.grade_id for t in tests if solved.scores.get(t.grade_id) != t.points]
    write_atomically(path, json.dumps(asdict(found)))
    return found
