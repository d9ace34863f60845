"""Run an author's catalogue or question file, and say where in it an error arose."""

import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from evalcourse.errors import CourseError


def located(error: BaseException, path: Path, folder: str) -> str:
    """The error, after the last line of this file that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    line = {frame.filename: frame.lineno for frame in frames}.get(str(path))
    place = f"{folder}/{path.name}, line {line or getattr(error, 'lineno', None) or 1}"
    return f"{place}: {type(error).__name__}: {getattr(error, 'msg', error)}"


def run_file(path: Path, source: bytes, folder: str) -> dict[str, Any]:
    """The names that it defines. An import would keep an edited file's old version."""
    module = sys.modules[f"{folder}:{path}"] = ModuleType(f"{folder}:{path}")
    module.__file__ = str(path)
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:  # it is the instructor's Python
        raise CourseError(located(error, path, folder)) from None
    return vars(module)
