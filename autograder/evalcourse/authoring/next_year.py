"""`evalcourse init --from`: a folder with an earlier one's content and policy, and no people."""

import math
from collections.abc import Iterator

from evalcourse.authoring.shipped import RECORD, without_dates
from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import CONFIG, STEPS, Course
from evalcourse.course.master import blueprint_of, points_in_heading
from evalcourse.display import figure
from evalcourse.errors import CourseError
from evalcourse.files import CATALOGUE, QUESTIONS, files_in, is_litter
from evalcourse.marks.history import History, in_force
from nlpeval.text import decoded

# They hold people and their work, or are made again.
_LEFT_BEHIND = {"docs", "exams", "exchange", "gradebook.db", "history", "reports", "roster.json"}


def _content_folders(old: Course) -> list[str]:
    source = old.directory("source")
    if not source.resolve().is_relative_to(old.root):
        raise CourseError(
            f"The masters of {old.root} lie outside it, in {source}. Copy them by hand."
        )
    return ["notebooks", CATALOGUE, QUESTIONS, old.layout.source_directory]


def files_to_carry(old: Course) -> dict[str, bytes]:
    """With the record of what the old folder was given, `upgrade` still tells what was edited."""
    paths = [old.root / name for name in (CONFIG, RECORD, "course.toml")]
    for folder in _content_folders(old):
        paths += files_in(old.root / folder, most=math.inf)
        # A master may be a link to a file that is kept elsewhere.
        paths += [path for path in (old.root / folder).rglob("*") if path.is_symlink()]
    files = {p.relative_to(old.root).as_posix(): p.read_bytes() for p in paths if p.is_file()}
    if "course.toml" in files:
        old.settings  # noqa: B018  (it names any typo, which would hide a date from us)
        files["course.toml"] = without_dates(decoded(files["course.toml"])).encode()
    return files


def _about_points(blueprint: Blueprint) -> Iterator[str]:
    by_heading: dict[str, list[str]] = {}
    for exercise, cells in blueprint.exercises.items():
        by_heading.setdefault(cells[0].title, []).append(exercise)
        if not any(cell.points for cell in cells):
            yield f"{exercise} is worth 0 points"
    for title, stated in points_in_heading(blueprint).items():
        exercises = by_heading.get(title, [])
        real = sum(cell.points or 0 for each in exercises for cell in blueprint.exercises[each])
        if exercises and not math.isclose(stated, real):
            names = " with ".join(exercises)
            yield f"{names} is worth {figure(real)}, but its heading says {figure(stated)}"


def notices(old: Course, new: Course) -> list[str]:
    """What the instructor should look at before the new year starts."""
    said = []
    for unit in new.units():
        try:
            blueprint = blueprint_of(new, unit)
        except CourseError:
            continue  # the release has said why
        said += [f"{unit}: {each}." for each in _about_points(blueprint)]
        for credit in in_force(History(old.history, unit).credits()):
            cells = ", ".join(credit.cells)
            said.append(
                f"{unit}: everyone was credited for {cells}, which ends here: {credit.reason}"
            )
    known = {getattr(old.layout, f"{step}_directory") for step in STEPS} | _LEFT_BEHIND
    names = sorted(path.name for path in old.root.iterdir() if not is_litter(path.name))
    if others := [name for name in names if name not in known and not (new.root / name).exists()]:
        said.append(f"Not copied, since they may hold students' work: {', '.join(others)}.")
    return said
