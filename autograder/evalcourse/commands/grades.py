"""The commands that give and change marks."""

from contextlib import nullcontext
from pathlib import Path

from nbgrader.converters import Autograde

from evalcourse.commands.shared import require_submissions, this_course, this_unit, unit_or_exam
from evalcourse.course.conversion import Conversion
from evalcourse.course.master import blueprint_of
from evalcourse.display import print_table, say
from evalcourse.grading.pool import Pool
from evalcourse.marks.changes import print_changes
from evalcourse.marks.saving import keep_histories, noted_standings, saved_standings
from evalcourse.marks.standing import Status
from evalcourse.marks.summary import print_grading_summary
from nlpeval.text import counted


def grade(
    unit: str,
    jobs: int | None,
    timeout: float,
    force: bool,
    dry_run: bool = False,
    warm: Pool | None = None,
) -> int:
    """`warm` is a pool of that many jobs, which was started early and hides nothing yet."""
    from evalcourse.batch import grade_and_save
    from evalcourse.dry_run import rehearsal

    with nullcontext(warm) if warm else Pool(None, jobs) as pool, this_course() as real:
        unit = real.assignment(unit)
        require_submissions(real, unit)
        with rehearsal(real, unit) if dry_run else nullcontext(real) as course:
            if course.is_exam(unit):
                from evalcourse.exams.results import mark_and_save

                run = mark_and_save(course, blueprint_of(course, unit), force)
            else:
                pool.hide(course.secrets())
                run = grade_and_save(course, blueprint_of(course, unit), pool, timeout, force)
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
    say(*warnings)
    return int(bool(warnings) or any(each.problems for each in run.everyone))


def show(unit: str, student: str) -> int:
    from evalcourse.marks.explaining import print_account
    from evalcourse.marks.lookup import standing_of

    with unit_or_exam(unit) as (course, blueprint):
        standing = standing_of(course, blueprint, student)
        keep_histories([standing])
    print_account(standing, blueprint, course.settings.zone)
    return 0


def adjust(unit: str, cell: str, student: str | None, everyone: bool, to: str, reason: str) -> int:
    from evalcourse.marks import adjusting
    from evalcourse.marks.changes import changes_between
    from evalcourse.marks.lookup import standing_of

    with unit_or_exam(unit) as (course, blueprint):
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
        say(f"This is a group's work, so it counts for {', '.join(each.id for each in people)}.")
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
    from evalcourse.written_answers.blank_sheets import write_marking_sheets

    with this_unit(unit) as (course, blueprint):
        require_submissions(course, blueprint.unit)
        everyone = noted_standings(course, blueprint)
        sheets = write_marking_sheets(course, blueprint, everyone, out, markers)
    say(*(f"Wrote {counted(rows, 'answer')} to {path}." for path, rows in sheets.items()))
    if not sheets:
        print("No answer waits for a mark.")
    if unscored := [each for each in everyone if each.handed_in and not each.entry]:
        print_table(["left out", "why"], [(each.student, each.problems[0]) for each in unscored])
    return int(bool(unscored))


def marks(unit: str, files: list[Path], overwrite: bool) -> int:
    from evalcourse.exams.results import read_answers
    from evalcourse.written_answers.entering import enter_marks

    with unit_or_exam(unit) as (course, blueprint):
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
    say(*done.notes)
    if done.refused:
        print_table(["not saved", "id", "student", "why"], done.refused)
    return int(bool(done.refused))
