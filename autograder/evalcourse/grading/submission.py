"""Sort out whatever a student handed in: the unit's notebooks, and their other files."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from evalcourse.course.blueprint import Blueprint
from evalcourse.files import MOST_FILES, files_in
from nlpeval.checks.keys.unit_files import SUFFIX
from nlpeval.notebook.cells import Cell, signature, squeezed
from nlpeval.notebook.reading import Submission, Unreadable, read

MOST_VERSIONS = 5
MOST_OWN_BYTES = 16 * 2**20
HANDOUT_FOLDERS = {"nlpeval", "corpora"}
HANDOUT_FILES = {"requirements.txt", "environment.yml", "pyproject.toml"}
README_ENDING = "run `python -m pip install .` here."
_BOOKKEEPING = {"lms.json", "timestamp.txt", "submission_secret.txt"}


@dataclass
class HandedIn:
    notebooks: dict[str, Submission]  # each different one, the fullest first
    own_files: dict[str, str] = field(default_factory=dict)  # name -> path, for their code to use
    documents: bool = False  # is there any other file, which could hold an answer?
    unread: bool = False  # is there a notebook that could not be read, or one too many?


def may_be_notebook(name: str) -> bool:
    """Browsers and mail programs add to a notebook's extension, change it or drop it."""
    return ".ipynb" in name.lower() or Path(name).suffix.lower() in ("", ".json", ".txt")


def unit_of(cells: list[Cell], signatures: dict[str, list[str]], expected: str) -> str:
    """The unit that the cells most resemble, or "" for none. A tie goes to the expected one."""
    marks = signature(cells)
    shared = {unit: len(marks.intersection(theirs)) for unit, theirs in signatures.items()}
    best = max(shared, key=lambda unit: (shared[unit], unit == expected))
    return best if shared[best] else ""


def is_handed_out(name: str, read: Callable[[], bytes]) -> bool:
    """A README that no longer ends as the handout's does may hold an answer."""
    if name == "README.md":
        return read().rstrip().endswith(README_ENDING.encode())
    return name in HANDOUT_FILES or name.endswith(SUFFIX)


def is_theirs(path: Path, folder: Path, blueprint: Blueprint) -> bool:
    name = path.relative_to(folder)
    ours = name.name in _BOOKKEEPING or is_handed_out(name.name, path.read_bytes)
    released = any(name.as_posix().endswith(each) for each in blueprint.files)
    return not (ours or released) and HANDOUT_FOLDERS.isdisjoint(name.parts[:-1])


def _work(submission: Submission) -> tuple[str, ...]:
    return tuple(squeezed(cell["source"]) + str(cell["pictures"]) for cell in submission.cells)


def _own_files(paths: list[Path], home: Path) -> dict[str, str]:
    """As they lay around the notebook, the smallest first, for as long as there is room."""
    room, found = MOST_OWN_BYTES, {}
    for path in sorted(paths, key=lambda path: path.stat().st_size):
        room -= path.stat().st_size
        if room >= 0 and path.is_relative_to(home):
            found[path.relative_to(home).as_posix()] = str(path)
    return found


def read_folder(folder: Path, blueprint: Blueprint) -> HandedIn:
    expected = folder / f"{blueprint.notebook}.ipynb"
    paths = sorted(files_in(folder), key=lambda path: path != expected)
    if len(paths) > MOST_FILES:
        raise Unreadable(f"the submission has over {MOST_FILES} files")
    versions: dict[tuple[str, ...], tuple[Path, Submission]] = {}
    others, reasons, unread = [], [], False
    for path in paths:
        theirs = is_theirs(path, folder, blueprint)
        if path != expected and not theirs and ".ipynb" not in path.name.lower():
            continue
        try:
            submission = read(path) if may_be_notebook(path.name) else None
        except Unreadable as reason:
            submission = None
            if ".ipynb" in path.name.lower():
                reasons.append(str(reason))
                unread = True
        unit = submission and unit_of(submission.cells, blueprint.signatures, blueprint.unit)
        if submission and unit == blueprint.unit:
            versions.setdefault(_work(submission), (path, submission))
        elif submission:
            reasons.append(f"the notebook is {f'for {unit}' if unit else 'not this assignment'}")
            if not unit and not path.stem.endswith("lesson"):
                others.append(path)
        else:
            others.append(path)
    if not versions:
        raise Unreadable(reasons[0] if reasons else "no notebook was handed in")
    stubs = {squeezed(slot.visible) + "{}" for slot in blueprint.slots if slot.is_answer}
    ranked = [versions[work] for work in sorted(versions, key=lambda w: len(stubs.intersection(w)))]
    for path, submission in ranked:
        if path != expected:
            submission.repairs.append("found the notebook under another name")
    notebooks = {str(path): submission for path, submission in ranked[:MOST_VERSIONS]}
    own_files = _own_files(others, ranked[0][0].parent)
    return HandedIn(notebooks, own_files, bool(others), unread or len(ranked) > MOST_VERSIONS)


def find_submission(folder: Path, blueprint: Blueprint) -> Submission:
    """The notebook of this unit with the fewest blank answers; on a tie, the rightly named one."""
    return next(iter(read_folder(folder, blueprint).notebooks.values()))
