"""How a cell ran for the student, by its saved outputs. That can hold a mark, never earn one."""

import re
from typing import Any, NamedTuple

from nlpeval.notebook.errors import Cause, Error, quoted_words

MOST_OUTPUTS = 50
MOST_CHARACTERS = 4000
# Notebooks store the first line of every release's checks, so its sign and name are a file format.
_PASSED = re.compile(r"(?m)^✓ (\w+)")
_FAILED = re.compile(r"(?m)^[○!✗] (\w+)")


class SavedRun(NamedTuple):
    errors: frozenset[str] = frozenset()  # the names of the exceptions that it raised or printed
    quoted: frozenset[str] = frozenset()  # what those were about
    passed: frozenset[str] = frozenset()  # the exercises whose checks it shows as passing
    failed: frozenset[str] = frozenset()
    finished: bool = False  # it ran without an error

    @classmethod
    def from_data(cls, data: Any) -> "SavedRun":
        errors, quoted, passed, failed = map(frozenset, data[:4])
        return cls(errors, quoted, passed, failed, bool(data[4]))

    def shows(self, error: Error) -> bool:
        return error.kind in self.errors and (not self.quoted or error.quoted <= self.quoted)

    def cause_of(self, error: Error, newer_python: bool) -> Cause:
        """Why the student may not have met this error, if they may not have."""
        ruled_out = error.cause is Cause.PYTHON_VERSION and not newer_python
        return Cause.NONE if ruled_out or self.shows(error) else error.cause


def saved_run(cell: dict[str, Any]) -> SavedRun:
    try:
        outputs = cell.get("outputs") or []
        raised = [each for each in outputs if "ename" in each][:MOST_OUTPUTS]
        texts = [str(each.get("evalue", "")) for each in raised]
        texts += ["".join(each.get("text", "")) for each in outputs[:MOST_OUTPUTS]]
    except (TypeError, AttributeError):
        return SavedRun()
    text = "\n".join(each[:MOST_CHARACTERS] for each in texts)[:MOST_CHARACTERS]
    errors = {str(each["ename"])[:100] for each in raised} | set(re.findall(r"\b\w+Error\b", text))
    return SavedRun(
        frozenset(errors),
        quoted_words(" ".join(text.split())) if errors else frozenset(),
        frozenset(_PASSED.findall(text)),
        frozenset(_FAILED.findall(text)),
        bool(cell.get("execution_count")) and not raised,
    )
