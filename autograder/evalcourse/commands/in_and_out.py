"""The commands that take in a class and its work, and give back the results."""

from pathlib import Path

from evalcourse.commands.shared import require_submissions, this_course, unit_or_exam
from evalcourse.display import print_table, say
from evalcourse.errors import CourseError
from evalcourse.marks.changes import print_changes
from evalcourse.marks.saving import noted_standings, refresh
from evalcourse.marks.standing import Status
from nlpeval.text import counted

HOW_TO_SETTLE = "With a class list, say whose it is: `evalcourse roster --match WORK=STUDENT`."


def _print_doubts(doubts: list[tuple[str, str]]) -> None:
    if doubts:
        print_table(["work", "to settle"], doubts)
        print(HOW_TO_SETTLE)


def roster(file: Path | None, unit: str | None, match: list[str]) -> int:
    from evalcourse.lms.enrolling import update_roster

    with this_course() as course:
        done = update_roster(course, file, unit and course.unit(unit), match)
        for each in course.units():
            refresh(course, each)
    say(*done.notices)
    if done.doubts:
        print_table(["unit", "work", "name", "to settle"], done.doubts)
        print(HOW_TO_SETTLE)
    return int(bool(done.doubts) or done.incomplete)


def collect(unit: str, source: Path) -> int:
    from evalcourse.lms import collect

    with this_course() as course:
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
    say(*found.notices)
    if found.unplaced:
        print_table(["not placed", "why"], found.unplaced)
    if found.warnings:
        print_table(["look at", "why"], found.warnings)
    _print_doubts(found.doubts)
    return int(bool(found.unplaced or found.warnings or found.doubts))


def feedback(
    unit: str, show_solutions: bool, zip: Path | None = None, by_member: bool = False
) -> int:
    from evalcourse.course.answers import solutions_in
    from evalcourse.exams.feedback import write_exam_feedback
    from evalcourse.lms.returns import write_feedback_zip
    from evalcourse.pages.feedback import write_feedback

    with unit_or_exam(unit) as (course, blueprint):
        require_submissions(course, blueprint.unit)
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
        say(f"Packed {packed} in {zip}. {returned.notice}", *returned.warnings)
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
        with unit_or_exam(unit) as (course, blueprint):
            done = export.export_unit(course, blueprint, out, format, template, column, by_exercise)
    elif format != "csv" or template or column or by_exercise:
        raise CourseError(
            "`export all` writes plain CSV only. For an LMS, export a unit at a time."
        )
    else:
        with this_course() as course:
            done = term.export_term(course, out)
    say(f"Wrote {counted(done.written, 'score')} to {out}. {done.notice}".strip(), *done.warnings)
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

    with unit_or_exam(unit) as (course, blueprint):
        out = out or Path("reports", f"{blueprint.unit}.html")
        write = write_exam_report if course.is_exam(blueprint.unit) else write_report
        write(course, blueprint, noted_standings(course, blueprint), out)
    print(f"Wrote {out}.")
    return 0
