"""Make a command's process start sooner. Most of that time goes on imports that it never uses."""

import atexit
import gc
import sys
from importlib import import_module
from importlib.util import find_spec, module_from_spec


def _skip_nbgraders_init() -> None:
    """It imports a web server, for Jupyter's sake. nbgrader's modules need only its version."""
    if "nbgrader" not in sys.modules and (spec := find_spec("nbgrader")):
        package = sys.modules["nbgrader"] = module_from_spec(spec)
        vars(package)["__version__"] = import_module("nbgrader._version").__version__


def hurry() -> None:
    """Only for a process that runs one command and ends."""
    # jsonschema imports this if it can, which takes seconds, for formats that notebooks never use.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    _skip_nbgraders_init()
    # Imports make many objects and no garbage, and what is left at the end needs no collecting.
    gc.set_threshold(400_000)
    atexit.register(gc.freeze)
