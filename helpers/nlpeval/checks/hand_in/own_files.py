"""The student's own files that a notebook uses. The grader has them only if they are handed in."""

import re
from collections.abc import Iterable
from pathlib import Path

from nlpeval.checks.keys.unit_files import SUFFIX
from nlpeval.libraries import imported_by

_FILE = re.compile(r"""(?m)(?:['"]|^%run +)([\w ./-]{1,100}\.\w+)(?:['"]|$)""")
_WRITTEN = re.compile(r"""\A\s*(?:%%|.*run_cell_magic\(')writefile\W+([\w./-]+)""")


def about_own_files(code: list[str], folder: Path, given: Iterable[str]) -> str:
    """A warning about the files in the folder that the code imports or names.

    It leaves out those `given` with the assignment, and those that %%writefile makes.
    """
    text = "\n".join(code)
    named = {*_FILE.findall(text), *(f"{module}.py" for module in imported_by(text))}
    named -= {*given, *(name for cell in code for name in _WRITTEN.findall(cell))}
    names = sorted(n for n in named if not n.endswith(SUFFIX) and (folder / n).is_file())
    if not names:
        return ""
    return (
        f"Your code uses {', '.join(names)}, which the grader has only if you hand that in too. "
        "It is safer to copy what your answers need into the notebook."
    )
