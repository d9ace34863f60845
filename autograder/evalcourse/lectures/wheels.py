"""Wheels for the browser, repacked from installed libraries so that the site needs no index.

Compiled libraries cannot be repacked. Pyodide's distribution has its own builds of them.
"""

from collections.abc import Iterable
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from evalcourse.files import write_zip

_IN_THE_KERNEL = {"ipython", "traitlets", "widgetsnbextension"}
# jiwer needs it and Pyodide lacks it, but it falls back on Python without its compiled parts.
_ALSO_PURE = {"rapidfuzz"}
_BROWSER = {"sys_platform": "emscripten", "platform_system": "Emscripten", "os_name": "posix"}
_COMPILED = (".so", ".pyd", ".dylib", ".dll")
_WHEEL = b"Wheel-Version: 1.0\nGenerator: evalcourse\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def _repack(library: Distribution, out: Path) -> None:
    files = {
        path.as_posix(): path.read_binary()
        for path in library.files or []
        if path.parts[0] != ".."
        and path.suffix not in (".pyc", *_COMPILED)
        and path.name not in ("RECORD", "INSTALLER", "REQUESTED", "direct_url.json")
    }
    (about,) = {name.split("/")[0] for name in files if name.split("/")[0].endswith(".dist-info")}
    files[f"{about}/WHEEL"] = _WHEEL
    files[f"{about}/RECORD"] = "".join(f"{name},,\n" for name in sorted(files)).encode()
    name = canonicalize_name(library.name).replace("-", "_")
    write_zip(out / f"{name}-{library.version}-py3-none-any.whl", files)


def write(requirements: Iterable[str], out: Path) -> None:
    """A wheel for each pure-Python library among these and all that they depend on."""
    waiting, seen = list(requirements), set(_IN_THE_KERNEL)
    while waiting:
        wanted = Requirement(waiting.pop())
        name = canonicalize_name(wanted.name)
        if name in seen or (wanted.marker and not wanted.marker.evaluate(_BROWSER | {"extra": ""})):
            continue
        seen.add(name)
        library = distribution(name)
        if name in _ALSO_PURE or not any(path.suffix in _COMPILED for path in library.files or []):
            _repack(library, out)
            waiting += library.requires or []
