"""Why marks were lost, in words, where no check has said it."""

import re
from textwrap import shorten

from evalcourse.grading.result import Check
from evalcourse.pages.render import Task
from evalcourse.pages.work import Work
from nlpeval.checks.names import misnamed
from nlpeval.notebook.cells import defined_names

OTHER_INPUTS = "It passes the visible check, but not the hidden test, which has other inputs."
HIDDEN_ONLY = f"{OTHER_INPUTS} Try inputs of your own, for each thing that the question asks."
PARTLY = "The test gave part of its marks."
UNFINISHED = "It still raises NotImplementedError."
NO_DETAILS = "Run the checks in your notebook to see why."
LONGEST_HEADLINE = 90
_ERROR = re.compile(r"(?m)^(\w+(?:Error|Exception)\b.*|Stopped: .*)")


def why_undefined(name: str, work: list[Work]) -> str:
    """For an answer that the checks found unwritten."""
    defined = {each for cell in work if cell.is_code for each in defined_names(cell.text)}
    errors = [error for cell in work for error in _ERROR.findall(cell.printed)]
    errors = [error for error in errors if not error.startswith("NotImplementedError")]
    if errors:
        return f"Its cell failed to run. {shorten(errors[0], 200, placeholder=' …')}"
    if advice := misnamed(name, defined):
        return advice
    if any("NotImplementedError" in cell.text for cell in work):
        return UNFINISHED
    return f"No function called {name} was defined when its test ran."


def why_no_check(
    task: Task, score: float, has_record: bool, check: Check | None, work: list[Work]
) -> str:
    if check:
        return why_undefined(task.name, work)
    if not has_record:
        return NO_DETAILS
    return PARTLY if score else HIDDEN_ONLY


def headline(check: Check, remark: str = "") -> str:
    """The gist of a reason, for a row of a table."""
    if not remark and not check.mistake:
        return f"See line {check.lines[0]}." if check.lines else "It fails the check."
    first = re.split(r"(?<=[.?]) (?=[A-Z`])|\n", remark or check.gist or check.advice)[0]
    doubt = "" if remark or check.certain else "Perhaps: "
    return doubt + shorten(first, LONGEST_HEADLINE, placeholder=" …")
