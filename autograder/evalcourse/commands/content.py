"""The commands that make a course, and what students get of it."""

from pathlib import Path
from typing import Any

from evalcourse.authoring.key_renewal import renew_key
from evalcourse.commands.shared import this_course, this_unit
from evalcourse.course.folder import Course
from evalcourse.display import print_table, say
from evalcourse.errors import CourseError
from evalcourse.grading.pool import Pool
from nlpeval.text import counted


def init(folder: Path, old: Path | None = None) -> int:
    from evalcourse.authoring import next_year, scaffold

    if not old:
        print(f"Made a course of {len(scaffold.init(folder).units())} units in {folder}.")
        return 0
    if not old.is_dir():
        raise CourseError(f"There is no folder {old}.")
    earlier = Course.at(old.resolve())
    if earlier.root != old.resolve():
        raise CourseError(f"The configuration in {old} names another course's folder.")
    course = scaffold.init_from(folder, earlier)
    units = counted(len(course.units()), "unit")
    print(f"Made a course of {units} in {folder}, from {earlier.root}.")
    status = _release(course, check=False, remake_keys=False)
    say(*next_year.notices(earlier, course))
    print("Set this year's due dates in its course.toml.")
    return status


def _release(course: Course, check: bool, remake_keys: bool) -> int:
    from evalcourse.authoring import release

    faults = ""
    try:
        stale = release.release(course, check, remake_keys)
    except release.PartlyReleased as partly:
        stale, faults = partly.stale, str(partly)
    if stale:
        print(f"{'Stale; run `evalcourse release`' if check else 'Released'}: {', '.join(stale)}.")
    if faults or not stale:
        print(faults or "release/ is up to date.")
    for notice in release.notices(course):
        print(notice)
    return int(bool(faults or (check and stale)))


def release(check: bool) -> int:
    with this_course() as course:
        return _release(course, check, remake_keys=True)


def upgrade(include_graded: bool) -> int:
    from evalcourse.authoring.shipped import VERSION
    from evalcourse.authoring.upgrade import Fate, upgrade
    from evalcourse.files import BUNDLED

    with this_course() as course:
        fates = upgrade(course, include_graded)
        for fate, names in fates.items():
            if fate is not Fate.CURRENT:
                print(f"{fate.value}:", *names, sep="\n  ")
        if fates.keys() & {Fate.EDITED, Fate.TAKEN}:
            print(f"To compare or copy by hand, this version's own files are in {BUNDLED}.")
        # Its configuration may be new.
        status = _release(Course.at(Path.cwd()), check=False, remake_keys=False)
    print(f"This folder is at evalcourse {VERSION}.")
    return status


def verify(unit: str | None) -> int:
    from evalcourse.authoring import verify
    from evalcourse.questions.proof import DRAWS, prove, stray_question_files

    course = Course.at(Path.cwd())
    units = [course.unit(unit)] if unit else course.units()
    with Pool(course.secrets()) as pool:
        proofs = {each: verify.verify(course, each, pool) for each in units}
    banks = {each: prove(course, each) for each in units}
    for each, bank in banks.items():
        proofs[each].faults.extend(bank.faults)
        proofs[each].notes.extend(bank.notes)
    print_table(
        ["unit", "exercises", "wrong answers", "right answers", "questions", "faults"],
        [
            (u, p.exercises, p.wrong_answers, p.right_answers, banks[u].questions, len(p.faults))
            for u, p in proofs.items()
        ],
    )
    faults = [f"{each}: {fault}" for each, proof in proofs.items() for fault in proof.faults]
    faults += verify.stray_files(course) + stray_question_files(course)
    for each, proof in proofs.items():
        for note in proof.notes:
            print(f"Note on {each}: {note}.")
    print("\n".join(faults) or verify.claim(list(proofs.values())))
    if not faults and any(bank.questions for bank in banks.values()):
        print(f"Each question was drawn {DRAWS:,} times without a fault.")
    return int(bool(faults))


def handout(unit: str, out: Path, single: bool = False) -> int:
    from evalcourse.authoring.handout import write_handout
    from evalcourse.authoring.single import write_singles

    with this_course() as course:
        if single:
            for each in write_singles(course, course.unit(unit), out):
                print(*each.notices, f"Wrote {out / each.name}.", sep="\n")
        else:
            print(*write_handout(course, course.unit(unit), out), f"Wrote {out}.", sep="\n")
    return 0


def lectures(
    out: Path,
    refresh: bool,
    lab: bool = False,
    assignments: list[str] | None = None,
    pyodide: Path | None = None,
) -> int:
    from evalcourse import lectures
    from evalcourse.course import guard, lessons
    from evalcourse.lectures.lab import Lab

    if not lab and (assignments is not None or pyodide):
        raise CourseError("--assignments and --pyodide need --lab.")
    course = Course.at(Path.cwd())
    notebooks = course.root / "notebooks"
    guard.refuse_secrets(course, guard.lessons_as_sent(lessons.lesson_paths(notebooks)))
    in_browser = Lab.of(course, assignments, pyodide) if lab else None
    notices = lessons.refresh(notebooks) if refresh else []
    for notice in dict.fromkeys([*notices, *lectures.build(notebooks, out, in_browser)]):
        print(notice)
    if in_browser:
        print(f"Assignments on the site: {', '.join(in_browser.assignments) or 'none'}.")
        print(f"Put {out} on a web host, or try it with: python -m http.server --directory {out}")
    else:
        print(f"Open {out / 'index.html'}.")
    return 0


def exam(**arguments: Any) -> int:
    from evalcourse.exams import command

    with this_course() as course:
        command.run(course, **arguments)
    return 0


def quiz(units: list[str], out: Path, format: str, variants: int, seed: str | None) -> int:
    from evalcourse.questions.bank import questions_of
    from evalcourse.quizzes import write_quiz

    say(*write_quiz(questions_of(Course.at(Path.cwd()), units), format, variants, seed, out))
    return 0


def gradescope(unit: str, out: Path, timeout: float) -> int:
    from evalcourse.gradescope.bundle import write_autograder
    from evalcourse.marks.soundness import soundness

    with this_unit(unit) as (course, blueprint):
        renew_key(course, blueprint)
        if (solution := soundness(course, blueprint, force=True)).failed:
            raise CourseError(
                f"{solution.fault}, and Gradescope cannot hold a mark. "
                f"Run `evalcourse verify {blueprint.unit}`."
            )
        write_autograder(blueprint, timeout, out)
    points = sum(slot.points or 0 for slot in blueprint.tests)
    print(f"Wrote {out}. In Gradescope, set the autograder's points to {points:g}.")
    return 0
