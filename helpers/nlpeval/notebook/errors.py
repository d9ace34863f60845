"""An exception as plain data, with the reason why it may happen on one machine and not another."""

import re
import sys
import traceback
from enum import StrEnum
from types import ModuleType
from typing import Any, NamedTuple

MOST_CHAINED = 10
# What these modules raise comes from the machine, as when getpass finds no user.
_SYSTEM = {"dbm", "getpass", "multiprocessing", "os", "sqlite3", "subprocess", "threading"}
_SYSTEM |= {"_tkinter", "http", "urllib3", "webbrowser"}
_SHELL = ("IPython.core.error", "IPython.core.magics", "ipykernel")
_NEWER_SYNTAX = re.compile(
    r"""f-string|\b[rR]?[fFt][rR]?["']|: +(type \w|(def|class) \w+\[|except \w.*,)"""
)


class Cause(StrEnum):
    """It is false only where nothing points away from the code itself."""

    NONE = ""
    MISSING_MODULE = "missing module"
    SYSTEM = "system"  # a file, the network, the keyboard or another process
    SHELL = "shell"  # a magic or a shell command
    MEMORY = "memory"
    LIBRARY_VERSION = "library version"
    PYTHON_VERSION = "Python version"


class Error(NamedTuple):
    kind: str  # the name of its class
    cause: Cause = Cause.NONE
    quoted: frozenset[str] = frozenset()  # what it is about, such as a module or a file
    undefined: str = ""  # the name that a NameError is about

    @classmethod
    def from_data(cls, data: Any) -> "Error":
        """Raises if another process has sent anything else."""
        kind, cause, quoted, undefined = data
        return cls(str(kind), Cause(cause), frozenset(map(str, quoted)), str(undefined))


def quoted_words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", " ".join(re.findall(r"(?<!\w)'([^'\n]*)'", text))))


def _version_of(module: str) -> Cause:
    standard = module.partition(".")[0] in sys.stdlib_module_names
    return Cause.PYTHON_VERSION if standard else Cause.LIBRARY_VERSION


def _cause_by_origin(error: BaseException) -> Cause:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    origins = [type(error).__module__, *(str(f.f_globals.get("__name__")) for f in frames[-1:])]
    if any(origin.partition(".")[0] in _SYSTEM for origin in origins):
        return Cause.SYSTEM
    return Cause.SHELL if any(origin.startswith(_SHELL) for origin in origins) else Cause.NONE


def _cause(error: BaseException, message: str) -> Cause:
    match error:
        case ModuleNotFoundError() | ImportError(name=None):
            return Cause.MISSING_MODULE
        case ImportError(name=str(module)) | AttributeError(obj=ModuleType(__name__=module)):
            return _version_of(module)
        case AttributeError(obj=owner) if hasattr(type(owner), "run_line_magic"):
            return Cause.SHELL
        case OSError() | EOFError():
            return Cause.SYSTEM
        case LookupError() if type(error) is LookupError:  # as NLTK says that it lacks its data
            return Cause.SYSTEM
        case MemoryError():
            return Cause.MEMORY
        case SyntaxError(msg=said, text=line):
            return Cause.PYTHON_VERSION if _NEWER_SYNTAX.search(f"{said}: {line}") else Cause.NONE
        case TypeError() if "() takes no keyword" in message:
            return Cause.PYTHON_VERSION
    return _cause_by_origin(error)


def _message(error: BaseException) -> str:
    try:
        return str(error)[:600]
    except Exception:  # a class of the student's own
        return ""


def error_of(error: BaseException) -> Error:
    """An error that was raised while handling another has that one's cause."""
    cause, link, links = Cause.NONE, error, 0
    while not (cause := _cause(link, _message(link))) and links < MOST_CHAINED:
        if (earlier := link.__cause__ or link.__context__) is None:
            break
        link, links = earlier, links + 1
    undefined = error.name if type(error) is NameError else ""
    return Error(type(error).__name__, cause, quoted_words(_message(error)), undefined or "")
