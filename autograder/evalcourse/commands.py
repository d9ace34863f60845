"""One function per command, returning the exit status. Each imports only what it needs."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from nbgrader.converters import Autograde
from sqlalchemy.exc import DatabaseError

from evalcourse.authoring.key_renewal import renew_key
from evalcourse.course.blueprint import Blueprint
from evalcourse.course.conversion import Conversion
from evalcourse.course.folder import Course
from evalcourse.course.master import blueprint_of
from evalcourse.display import print_table, printable
from evalcourse.errors import CourseError
from evalcourse.grading.pool import Pool
from evalcourse.marks.changes import print_changes
from evalcourse.marks.saving import keep_histories, noted_standings, refresh, saved_standings
from evalcourse.marks.standing import Status
from evalcourse.marks.summary import print_grading_summary
from nlpeval.text import counted

HOW_TO_SETTLE = "With a class list, say whose it is: `evalcourse roster --match WORK=STUDENT`."


@contextmanager
def _course() -> Iterator[Course]:
    course = Course.at(Path.cwd())
    try:
        with course.locked():
            yield course
    except DatabaseError as error:
        raise CourseError(f"The gradebook could not be used: {error.orig}.") from None


@contextmanager
def _unit(name: str) -> Iterator[tuple[Course, Blueprint]]:
    with _course() as course:
        yield course, blueprint_of(course, course.unit(name))


@contextmanager
def _unit_or_exam(name: str) -> Iterator[tuple[Course, Blueprint]]:
    with _course() as course:
        yield course, blueprint_of(course, course.assignment(name))


def _require_submissions(course: Course, unit: str) -> None:
    if not course.students(unit):
        first = "marks" if course.is_exam(unit) else "collect"
        raise CourseError(f"Nothing has been handed in for {unit}. Run `evalcourse {first}` first.")


def _say(*lines: str) -> None:
    """These may hold names from an LMS's files."""
    for line in lines:
        print(printable(line))


def _print_doubts(doubts: list[tuple[str, str]]) -> None:
    if doubts:
        print_table(["work", "to settle"], doubts)
        print(HOW_TO_SETTLE)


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
    print(f"Made a course of {counted(len(course.units()), 'unit')} in {folder}, from {old}.")
    status = _release(course, check=False, remake_keys=False)
    _say(*next_year.notices(earlier, course))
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
    with _course() as course:
        return _release(course, check, remake_keys=True)


def upgrade(include_graded: bool) -> int:
    from evalcourse.authoring.shipped import VERSION
    from evalcourse.authoring.upgrade import Fate, upgrade
    from evalcourse.files import BUNDLED

    with _course() as course:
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

    with _course() as course:
        if single:
            for each in write_singles(course, course.unit(unit), out):
                print(*each.notices, f"Wrote {out / each.name}.", sep="\n")
        else:
            print(*write_handout(course, course.unit(unit), out), f"Wrote {out}.", sep="\n")
    return 0


def roster(file: Path | None, unit: str | None, match: list[str]) -> int:
    from evalcourse.lms.class_list import update_roster

    with _course() as course:
        done = update_roster(course, file, unit and course.unit(unit), match)
        for each in course.units():
            refresh(course, each)
    _say(*done.notices)
    if done.doubts:
        print_table(["unit", "work", "name", "to settle"], done.doubts)
        print(HOW_TO_SETTLE)
    return int(bool(done.doubts) or done.incomplete)


def collect(unit: str, source: Path) -> int:
    from evalcourse.lms import collect

    with _course() as course:
        unit = course.unit(unit)
        if not (course.history / unit).is_dir():
            refresh(course, unit)  # an older course's history starts from the work that was marked
        found = collect.collect(course, unit, source)
        refresh(course, unit)
    # Only Canvas flags late work, so a count of 0 would mislead where lateness comes from times.
    flagged = f", {len(found.late)} marked late" if found.late else ""
    print(
        f"Read a {found.kind} download: {len(found.new)} new or replaced, "
        f"{len(found.unchanged)} unchanged{flagged}."
    )
    _say(*found.notices)
    if found.unplaced:
        print_table(["not placed", "why"], found.unplaced)
    if found.warnings:
        print_table(["look at", "why"], found.warnings)
    _print_doubts(found.doubts)
    return int(bool(found.unplaced or found.warnings or found.doubts))


def grade(unit: str, jobs: int | None, timeout: float, force: bool, dry_run: bool = False) -> int:
    from evalcourse.batch import grade_and_save
    from evalcourse.dry_run import rehearsal
    from evalcourse.exams.results import mark_and_save

    with _course() as real:
        unit = real.assignment(unit)
        _require_submissions(real, unit)
        with rehearsal(real, unit) if dry_run else nullcontext(real) as course:
            if course.is_exam(unit):
                run = mark_and_save(course, blueprint_of(course, unit), force)
            else:
                run = grade_and_save(course, blueprint_of(course, unit), jobs, timeout, force)
    if dry_run:
        print(
            f"A dry run: nothing was written. It would change {counted(len(run.changes), 'score')}."
        )
        print_changes(run.changes, "if you grade now", every=True)
        print()
    print_grading_summary(run.everyone, run.regraded, run.gaps)
    if not dry_run:
        print_changes(run.changes, "after this run")
    warnings = [*Conversion(real, Autograde).unapplied(), *filter(None, [run.unsound])]
    _say(*warnings)
    return int(bool(warnings) or any(each.problems for each in run.everyone))


def show(unit: str, student: str) -> int:
    from evalcourse.marks.account import print_account
    from evalcourse.marks.lookup import standing_of

    with _unit_or_exam(unit) as (course, blueprint):
        standing = standing_of(course, blueprint, student)
        keep_histories([standing])
    print_account(standing, blueprint, course.settings.zone)
    return 0


def adjust(unit: str, cell: str, student: str | None, everyone: bool, to: str, reason: str) -> int:
    from evalcourse.marks import adjusting
    from evalcourse.marks.changes import changes_between
    from evalcourse.marks.lookup import standing_of

    with _unit_or_exam(unit) as (course, blueprint):
        cells, reason = adjusting.cells_named(blueprint, cell), adjusting.checked_reason(reason)
        if student is None:
            before = noted_standings(course, blueprint)
            adjusting.credit_everyone(course, blueprint, cells, to, reason)
            after = saved_standings(course, blueprint)
        else:
            standing = standing_of(course, blueprint, student)
            _say_withdrawn(adjusting.adjust_student(standing, cells, to, reason))
            keep_histories(before := [standing])
            after = saved_standings(course, blueprint, [standing.student])
    changes = changes_between(before, after)
    if student is not None and len(people := standing.match.people) > 1:
        _say(f"This is a group's work, so it counts for {', '.join(each.id for each in people)}.")
    print_changes(changes, "after this", every=not everyone)
    print(
        f"Saved{'' if changes else ', though no score changes'}. To tell students, run "
        f"`evalcourse feedback {blueprint.unit}` and `evalcourse export {blueprint.unit}` again."
    )
    return 0


def _say_withdrawn(comments: int) -> None:
    if comments:
        print(f"Withdrew {counted(comments, 'comment')} on earlier work. The history has the text.")


def marking(unit: str, out: Path, markers: int) -> int:
    from evalcourse.written_answers.sheets import write_marking_sheets

    with _unit(unit) as (course, blueprint):
        _require_submissions(course, blueprint.unit)
        everyone = noted_standings(course, blueprint)
        sheets = write_marking_sheets(course, blueprint, everyone, out, markers)
    _say(*(f"Wrote {counted(rows, 'answer')} to {path}." for path, rows in sheets.items()))
    if not sheets:
        print("No answer waits for a mark.")
    if unscored := [each for each in everyone if each.handed_in and not each.entry]:
        print_table(["left out", "why"], [(each.student, each.problems[0]) for each in unscored])
    return int(bool(unscored))


def marks(unit: str, files: list[Path], overwrite: bool) -> int:
    from evalcourse.exams.results import read_answers
    from evalcourse.written_answers.entering import enter_marks

    with _unit_or_exam(unit) as (course, blueprint):
        if course.is_exam(blueprint.unit):
            return int(read_answers(course, blueprint, files, overwrite))
        done = enter_marks(course, blueprint, files, overwrite)
        everyone = saved_standings(course, blueprint)
    waiting = sum(each.status == Status.AWAITING for each in everyone)
    print(
        f"Saved {counted(done.marks, 'mark')} and {counted(done.comments, 'comment')}; "
        f"{done.unchanged} already there. Still to mark: {counted(waiting, 'submission')}."
    )
    _say_withdrawn(done.withdrawn)
    _say(*done.notes)
    if done.refused:
        print_table(["not saved", "id", "student", "why"], done.refused)
    return int(bool(done.refused))


def feedback(
    unit: str, show_solutions: bool, zip: Path | None = None, by_member: bool = False
) -> int:
    from evalcourse.course.answers import solutions_in
    from evalcourse.exams.feedback import write_exam_feedback
    from evalcourse.lms.returns import write_feedback_zip
    from evalcourse.pages.feedback import write_feedback

    with _unit_or_exam(unit) as (course, blueprint):
        _require_submissions(course, blueprint.unit)
        everyone = noted_standings(course, blueprint)
        if course.is_exam(blueprint.unit):
            pages = write_exam_feedback(course, blueprint, everyone, show_solutions)
        else:
            solutions = solutions_in(course.master(blueprint.unit)) if show_solutions else None
            pages = write_feedback(course, blueprint, everyone, solutions)
        returned = write_feedback_zip(course, blueprint, everyone, zip, by_member) if zip else None
    folder = f"{course.layout.feedback_directory}/STUDENT/{blueprint.unit}/"
    print(f"Wrote {counted(len(pages), 'page')}: {folder}.")
    if waiting := sum(each.status == Status.AWAITING for each in everyone):
        print(f"On {waiting} of them, some marks are still to come.")
    if unscored := [each for each in everyone if each.status != Status.MISSING and not each.entry]:
        print_table(["no score", "why"], [(each.student, each.problems[0]) for each in unscored])
    if returned:
        packed = counted(returned.pages, "page")
        _say(f"Packed {packed} in {zip}. {returned.notice}", *returned.warnings)
        if returned.left_out:
            print_table(["not in the zip", "why"], returned.left_out)
    return int(bool(unscored or (returned and (returned.left_out or returned.warnings))))


def export(
    unit: str,
    out: Path,
    format: str,
    template: Path | None,
    column: str | None,
    by_exercise: bool = False,
) -> int:
    from evalcourse.lms import export, term

    if unit.lower() != "all":
        with _unit_or_exam(unit) as (course, blueprint):
            done = export.export_unit(course, blueprint, out, format, template, column, by_exercise)
    elif format != "csv" or template or column or by_exercise:
        raise CourseError(
            "`export all` writes plain CSV only. For an LMS, export a unit at a time."
        )
    else:
        with _course() as course:
            done = term.export_term(course, out)
    _say(f"Wrote {counted(done.written, 'score')} to {out}. {done.notice}".strip(), *done.warnings)
    for name, changes in done.changes.items():
        print_changes(changes, f"in {name} since its last export")
    if done.left_blank:
        counts = ", ".join(f"{n} {status}" for status, n in sorted(done.left_blank.items()))
        print(f"Given no score: {counts}.")
    if done.not_in_template:
        print_table(["handed in, but not in the template"], [[s] for s in done.not_in_template])
    _print_doubts(done.doubts)
    unfinished = done.left_blank.keys() - {Status.MISSING}
    return int(bool(done.not_in_template or done.doubts or done.warnings or unfinished))


def report(unit: str, out: Path | None) -> int:
    from evalcourse.exams.report import write_exam_report
    from evalcourse.pages.report import write_report

    with _unit_or_exam(unit) as (course, blueprint):
        out = out or Path("reports", f"{blueprint.unit}.html")
        write = write_exam_report if course.is_exam(blueprint.unit) else write_report
        write(course, blueprint, noted_standings(course, blueprint), out)
    print(f"Wrote {out}.")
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

    with _course() as course:
        command.run(course, **arguments)
    return 0


def quiz(units: list[str], out: Path, format: str, variants: int, seed: str | None) -> int:
    from evalcourse.questions.bank import questions_of
    from evalcourse.quizzes import write_quiz

    _say(*write_quiz(questions_of(Course.at(Path.cwd()), units), format, variants, seed, out))
    return 0


def gradescope(unit: str, out: Path, timeout: float) -> int:
    from evalcourse.gradescope.bundle import write_autograder
    from evalcourse.marks.soundness import soundness

    with _unit(unit) as (course, blueprint):
        renew_key(course, blueprint)
        if (solution := soundness(course, blueprint, force=True)).failed:
            raise CourseError(
                f"{solution.fault}, and Gradescope cannot hold a mark. "
                f"Run `evalcourse verify {blueprint.unit}`."
            )
        write_autograder(blueprint, timeout, out)
    points = sum(slot.points or 0 for slot in blueprint.slots if slot.is_test)
    print(f"Wrote {out}. In Gradescope, set the autograder's points to {points:g}.")
    return 0
