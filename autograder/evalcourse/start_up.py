"""Make a command's process start sooner. Most of that time goes on imports that it never uses."""

import atexit
import gc
import sys
from importlib.util import find_spec, module_from_spec
from typing import Any


def _put_off_init_of(package: str) -> None:
    """Its modules can be imported, and its `__init__` runs if `__version__` or the like is used."""
    if package in sys.modules or not (spec := find_spec(package)):
        return
    module = sys.modules[package] = module_from_spec(spec)

    def look_up(name: str) -> Any:
        if not name.startswith("_") or not spec.loader:  # `from package import module` asks first
            raise AttributeError(name)
        del module.__getattr__
        spec.loader.exec_module(module)
        return getattr(module, name)

    vars(module)["__getattr__"] = look_up


def hurry() -> None:
    """Only for a process that runs one command and ends."""
    # jsonschema imports this if it can, which takes seconds, for formats that notebooks never use.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    _put_off_init_of("nbgrader")  # it imports formgrader, and with it a web server
    # Imports make many objects and no garbage, and what is left at the end needs no collecting.
    gc.set_threshold(400_000)
    atexit.register(gc.freeze)
