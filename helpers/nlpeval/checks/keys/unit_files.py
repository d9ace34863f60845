"""Find a unit's key: the file that `evalcourse release` writes, which travels with the notebook."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

SUFFIX = ".checks.json"
FORMAT = 1
LARGEST_KEY = 50 * 2**20
# The first release's notebooks were handed out with no key beside them. These are theirs, frozen.
KEYS = Path(__file__).with_name("frozen")
_START = Path.cwd()


class NoKey(ValueError):
    """The key is missing, damaged or in doubt. The message says what to do."""


@dataclass(frozen=True, eq=False)
class UnitKey:
    """All that the checks know of one unit. It holds no solution and no hidden test."""

    unit: str
    notebook: str  # the released notebook's file name
    # Each has: cell (id, cell_type, metadata, source), names, functions, exercise, shared, title.
    slots: list[dict[str, Any]] = field(repr=False)
    exercises: dict[str, dict[str, Any]] = field(repr=False)  # by function name
    frozen: bool = False
    files: tuple[str, ...] = ()  # the unit's other files, which the grader puts beside the notebook

    def given(self) -> set[str]:
        """The text of each cell that students are not asked to change, without white space."""
        cells = [slot["cell"] for slot in self.slots]
        answers = [cell for cell in cells if cell["metadata"].get("nbgrader", {}).get("solution")]
        return _squeezed(cell["source"] for cell in cells if cell not in answers)


_in_use: list[UnitKey] = []


def _squeezed(texts: Iterable[str]) -> set[str]:
    return {"".join(text.split()) for text in texts} - {""}


def key_from(text: str | bytes, name: str = "The key", frozen: bool = False) -> UnitKey:
    """The key that this JSON holds."""
    try:
        data = json.loads(text)
        newer = data["format"] > FORMAT
        if not newer:
            slots, exercises = list(data["slots"]), dict(data["exercises"])
            files = tuple(data.get("files", ()))
            key = UnitKey(data["unit"], data["notebook"], slots, exercises, frozen, files)
            key.given()
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise NoKey(f"{name} is damaged. Get a new copy from your course.") from None
    if newer:
        raise NoKey(f"{name} needs a newer nlpeval. Install the one that your course gives you.")
    return key


@lru_cache(maxsize=64)
def _read(path: Path, _changed: int, size: int) -> UnitKey:
    if size > LARGEST_KEY:
        raise NoKey(f"{path.name} is over 50 MB, so it is not a key. Get a new copy.")
    return key_from(path.read_bytes(), path.name)


def read_key(path: Path) -> UnitKey:
    status = path.stat()
    return _read(path.absolute(), status.st_mtime_ns, status.st_size)


@cache
def frozen_keys() -> list[UnitKey]:
    return [key_from(path.read_bytes(), frozen=True) for path in sorted(KEYS.glob("*.json"))]


def use_key(*keys: Path | UnitKey) -> None:
    """From now on, check with these keys and no others. With no argument, search again."""
    _in_use[:] = [key if isinstance(key, UnitKey) else read_key(Path(key)) for key in keys]


def key_of_unit(folder: Path, unit: str) -> UnitKey:
    """The file named for the unit and no other; failing that, its frozen key or an empty one."""
    if (path := folder / f"{unit}{SUFFIX}").is_file():
        try:
            return read_key(path)
        except NoKey:
            raise NoKey(f"{path} cannot be read. `evalcourse release` makes it again.") from None
    return next((key for key in frozen_keys() if key.unit == unit), UnitKey(unit, "", [], {}))


def keys_in(folder: Path) -> list[UnitKey]:
    """One key for each unit that has any here. Of `x.checks.json` and its copies, the newest."""
    paths = [path for path in folder.glob("[!.]*.checks*.json*") if path.is_file()]
    keys, damage = {}, []
    for path in sorted(paths, key=lambda path: path.stat().st_mtime_ns):
        try:
            key = read_key(path)
            keys[key.unit] = key
        except NoKey as error:
            damage.append((path, error))
    for path, problem in damage:
        if path.name.partition(".checks")[0] not in keys:
            raise problem
    return [keys[unit] for unit in sorted(keys)]


def _closest(keys: list[UnitKey], texts: Iterable[str], name: str) -> UnitKey | None:
    """The key that shares most cells with a notebook. Its file name settles a tie."""
    mine = _squeezed(texts)

    def likeness(key: UnitKey) -> tuple[float, bool]:
        theirs = _squeezed(slot["cell"]["source"] for slot in key.slots)
        return len(mine & theirs) / max(1, len(theirs)), key.notebook == name

    best = max(keys, key=likeness, default=None)
    # Every unit shares a few cells, such as its imports, with every other.
    if best and likeness(best)[0] >= 0.25:
        return best
    code = "".join(mine)
    asked_for = {
        key: sum(f"def{name}(" in code for slot in key.slots for name in slot["functions"])
        for key in keys
    }
    best = max(keys, key=lambda key: (asked_for[key], key.notebook == name), default=None)
    return best if best and asked_for[best] else None


def find_key(folder: Path, texts: Iterable[str], name: str = "") -> UnitKey:
    """The key of the notebook in this folder that has these cells' texts and this file name."""
    texts, beside = list(texts), keys_in(folder)
    key = _closest(beside, texts, name) or _closest(frozen_keys(), texts, name)
    if not key:
        raise NoKey(
            "This notebook is not one of the course's assignments, or its key is not beside it. "
            f"Keep it in one folder with the file ending in {SUFFIX} that came with it."
        )
    return key


def _texts(notebook: Path) -> list[str]:
    from nlpeval.notebook.reading import Unreadable, read  # few checks need it

    try:
        return [cell["source"] for cell in read(notebook).cells]
    except (OSError, Unreadable):
        return []


def _running_notebook() -> Path | None:
    """JupyterLab and VS Code each tell the kernel which file it runs."""
    import __main__

    told = getattr(__main__, "__vsc_ipynb_file__", "") or os.environ.get("JPY_SESSION_NAME", "")
    path = _START / Path(told).name
    return path if told and path.is_file() else None


def _keys_nearby() -> list[UnitKey]:
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        # Plain nbgrader runs in autograded/STUDENT/UNIT, among the files that the student sent.
        source = _START.parent.parent.parent / "source" / _START.name
        own = (source if source.is_dir() else _START) / f"{_START.name}{SUFFIX}"
        if own.is_file() or source.is_dir():
            return [read_key(own)] if own.is_file() else []
    return keys_in(_START) or keys_in(Path.cwd())


def keys_at_hand() -> list[UnitKey]:
    """The keys that this process checks with, the frozen ones last."""
    if _in_use:
        return list(_in_use)
    nearby = _keys_nearby()
    units = {key.unit for key in nearby}
    return [*nearby, *(key for key in frozen_keys() if key.unit not in units)]


def choose(keys: list[UnitKey]) -> UnitKey:
    """Among keys that would each do, the running notebook's own."""
    keys = [key for key in keys if not key.frozen] or keys
    if len(keys) == 1:
        return keys[0]
    notebook = _running_notebook()
    if notebook and (key := _closest(keys, _texts(notebook), notebook.name)):
        return key
    raise NoKey(
        f"This folder holds the keys of {' and '.join(key.unit for key in keys)}, which have "
        "exercises in common. Give each notebook and its key a folder of their own."
    )


def key_of_exercise(name: str) -> UnitKey | None:
    keys = [key for key in keys_at_hand() if name in key.exercises]
    nearby = [key for key in keys if not key.frozen]
    if nearby and all(key.exercises[name] == nearby[0].exercises[name] for key in nearby[1:]):
        return nearby[0]
    return choose(keys) if keys else None


def _fits(key: UnitKey, texts: list[str]) -> bool:
    """Whether the notebook asks the key's questions. A student's notes around them do no harm."""
    mine = "".join("".join(texts).split())
    cells = [slot["cell"] for slot in key.slots if not slot["cell"]["metadata"]]
    questions = _squeezed(cell["source"] for cell in cells if cell["cell_type"] == "markdown")
    return all(text in mine for text in (key.given() if key.frozen else questions))


def caution(key: UnitKey, texts: Iterable[str] | None = None) -> str:
    """What to say when a key was made from another version of the notebook; else nothing."""
    if texts is None:
        running = _running_notebook()
        notebooks = [_texts(path) for path in ([running] if running else _START.glob("*.ipynb"))]
        notebooks = [each for each in notebooks if _closest([key], each, "")]
    else:
        notebooks = [list(texts)]
    if not notebooks or any(_fits(key, each) for each in notebooks):
        return ""
    if not key.frozen:
        return (
            f"Caution: this notebook's text is not the text that {key.unit}{SUFFIX} was made for. "
            "Unless you changed it yourself, the checks may be wrong: get both files again."
        )
    return (
        f"Caution: this notebook's key, a file ending in {SUFFIX}, is not beside it. These checks "
        f"are those of {key.unit} as first published, and the notebook differs from that one, so "
        "they may be wrong. Ask your instructor for the key."
    )
