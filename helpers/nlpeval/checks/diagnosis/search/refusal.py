"""While an experiment runs, Python refuses all that reaches beyond the process's own memory.

The interpreter announces each such attempt to an audit hook, whichever library makes it. Whatever
is not known to be harmless is refused.
"""

import os
import sys
from _thread import get_ident
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

_HARMLESS = (
    *("array.", "builtins.id", "code.", "compile", "exec", "function.", "import", "marshal."),
    *("object.", "os.listdir", "os.scandir", "pickle.", "sys._getframe", "sys.settrace"),
    "sys.unraisablehook",
)
_WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_experimenting: list[int] = []  # the thread; a kernel's others go on with their own work


def _audit(event: str, details: tuple[Any, ...]) -> None:
    if _experimenting and get_ident() in _experimenting:
        only_reads = event == "open" and not details[2] & _WRITES
        if not (only_reads or event.startswith(_HARMLESS)):
            raise PermissionError(f"an experiment may not use {event}")


@cache
def _install() -> None:
    """A hook cannot be taken out again, so there is one, which idles between experiments."""
    sys.addaudithook(_audit)


@contextmanager
def outside_refused() -> Iterator[None]:
    _install()
    _experimenting.append(get_ident())
    try:
        yield
    finally:
        _experimenting.remove(get_ident())
