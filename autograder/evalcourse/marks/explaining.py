"""`evalcourse show`: one student's marks, why each is what it is, and how they came to be."""

from collections.abc import Iterator
from datetime import datetime, tzinfo

from evalcourse.course.blueprint import Blueprint, Slot
from evalcourse.display import figure, one_line, print_table, say
from evalcourse.grading.result import Check
from evalcourse.marks.changes import in_words
from evalcourse.marks.history import (
    Commented,
    Credited,
    Decision,
    Event,
    Exported,
    Graded,
    Marked,
    Scored,
    Source,
)
from evalcourse.marks.holds import VANISHED
from evalcourse.marks.ledger import Ledger
from evalcourse.marks.standing import HELD, Standing, Status

GRADER = "the grader"


def _check_in_words(check: Check, slot: Slot) -> str:
    """Tables do not fit a line. The feedback page has them."""
    evidence = "" if "\n" in check.message and check.advice else check.message
    speaker = "The check said:" if slot.is_test else ""  # an exam has no checks
    return one_line(f"{speaker} {evidence} {check.advice}")


def _author(event: Decision | Credited) -> str:
    if isinstance(event, Credited):
        return f"{event.by or 'adjust'}, for everyone"
    if event.source == Source.EARLIER:
        return "a person, before this history"
    return f"{event.by}, with adjust" if event.source == Source.ADJUST else event.by or "formgrader"


def _grading_in_words(then: Graded | None, now: Graded) -> str:
    if not then:
        return "graded the work"
    moved = [
        f"{cell} {figure(then.marks.get(cell)) or 'unmarked'} -> {figure(mark) or 'unmarked'}"
        for cell, mark in now.marks.items()
        if mark != then.marks.get(cell)
    ]
    moved += [
        f"{cell} is worth {figure(points)}"
        for cell, points in now.points.items()
        if points != then.points.get(cell)
    ]
    work = "the same work again" if then.submission == now.submission else "a new submission"
    return f"graded {work}: {', '.join(moved) or 'the same automatic marks'}"


def _who_and_what(event: Event, ledger: Ledger) -> tuple[str, str] | None:
    """None for an event that the history table does not list."""
    match event:
        case Graded():
            return GRADER, _grading_in_words(ledger.gradings.get(event.number - 1), event)
        case Marked():
            did = "hold cleared" if event.clears_hold else "left to the grader"
            did = did if event.mark is None else f"set to {figure(event.mark)}"
            did += f", with {figure(event.extra)} extra" if event.extra else ""
            if event.vanished:
                return "", f"{event.cell}: {VANISHED}"
            return _author(event), f"{event.cell} {did}{event.reason and ': '}{event.reason}"
        case Commented():
            did = f"comment: {event.text}" if event.text else "comment withdrawn"
            return _author(event), f"{event.cell} {did}"
        case Credited():
            given = "full marks" if event.mark is None else f"at least {figure(event.mark)}"
            did = "credit taken back" if event.undoes else given
            return _author(event), f"{', '.join(event.cells)} {did}: {event.reason}"
        case Exported():
            return "export", f"{figure(event.score)} of {figure(event.out_of)} to {event.file}"
    return None


def _score_in_words(scored: Scored) -> str:
    late = f", after {figure(scored.penalty)} for lateness" if scored.penalty else ""
    return in_words(scored) + late


class _Explanation:
    def __init__(self, standing: Standing, ledger: Ledger, zone: tzinfo) -> None:
        self.standing, self.ledger, self.zone = standing, ledger, zone

    def when(self, event: Event) -> str:
        return f"{datetime.fromisoformat(event.time).astimezone(self.zone):%Y-%m-%d %H:%M}"

    def grading_that_set(self, cell: str) -> Graded:
        """The grading since which the automatic mark has been what it is."""
        found = self.ledger.grading
        while earlier := self.ledger.gradings.get(found.number - 1):
            if (
                earlier.submission != found.submission
                or earlier.marks.get(cell) != found.marks[cell]
            ):
                break
            found = earlier
        return found

    def mark_row(self, slot: Slot) -> list[str]:
        standing, cell = self.standing, slot.grade_id
        assert standing.entry and standing.ruling
        mark, ground = standing.entry.marks[cell], standing.ruling.grounds.get(cell)
        check = standing.record.checks.get(cell)
        why = [_check_in_words(check, slot)] if check else []
        if not check and slot.is_test and (mark.auto or 0) < (slot.points or 0):
            why = ["The hidden test did not pass."]
        elif mark.auto == 0 and not slot.is_test and not check:
            why = ["Left blank."]
        if cell in standing.holds:
            has = "" if mark.score is None else f" It has {figure(mark.score)} so far."
            return [cell, "held", "", "", " ".join([f"Held: {standing.holds[cell]}.{has}", *why])]
        if mark.score is None:
            return [cell, "to mark", "", "", ""]
        if ground:
            automatic = "" if mark.auto is None else f"The grader gave {figure(mark.auto)}."
            why[:0] = [ground.reason and f"“{one_line(ground.reason)}”", automatic]
        by, event = (_author(ground), ground) if ground else (GRADER, self.grading_that_set(cell))
        score = f"{figure(mark.score)} of {figure(slot.points)}"
        return [cell, score, by, self.when(event), " ".join(filter(None, why))]

    def history_rows(self) -> list[list[str]]:
        """A score stands beside the step that led to it."""
        rows: list[list[str]] = []
        last = None
        for event in self.ledger.events:
            if told := _who_and_what(event, self.ledger):
                rows.append([self.when(event), told[0], one_line(told[1]), ""])
            elif isinstance(event, Scored):
                stale = event.status == Status.STALE and last and last.status != Status.STALE
                if not rows or rows[-1][3] or rows[-1][1] == "export" or stale:
                    rows.append([self.when(event), "", _why_the_score_moved(last, event), ""])
                rows[-1][3], last = _score_in_words(event), event
        return rows

    def remarks(self) -> Iterator[str]:
        standing = self.standing
        for cell, comment in self.ledger.comments.items():
            if comment.text and standing.ruling:
                is_outdated = cell in standing.ruling.outdated_comments
                old = ", not shown since it is about other work" if is_outdated else ""
                yield f"Comment on {cell} ({_author(comment)}{old}): {one_line(comment.text)}"
        if standing.entry and (standing.late or standing.entry.penalty):
            cost = figure(standing.entry.penalty) or "nothing"
            yield f"Late, which costs {cost}. {standing.lateness}".strip()
        for repair in standing.record.repairs if standing.entry else ():
            yield f"Repaired: {repair}."


def _why_the_score_moved(before: Scored | None, after: Scored) -> str:
    if after.status == Status.STALE:
        return "the work, master or gradebook changed"
    if after.held:
        return f"held: {'; '.join(after.held)}"
    if before and before.penalty != after.penalty:
        return "the late penalty changed"
    return "the marks count again"


def print_account(standing: Standing, blueprint: Blueprint, zone: tzinfo) -> None:
    who = " ".join(dict.fromkeys(filter(None, (standing.student, standing.name))))
    score = f"{figure(standing.score)} of {figure(blueprint.max_score)}"
    score = f"no score ({standing.status})" if standing.score is None else score
    say(f"{who}, {blueprint.unit}: {score}")
    say(*(f"Needs attention: {each}." for each in standing.problems if not each.startswith(HELD)))
    if not standing.ledger:
        return
    explanation = _Explanation(standing, standing.ledger, zone)
    if standing.entry:
        print()
        print_table(
            ["cell", "mark", "by", "when", "why"], map(explanation.mark_row, blueprint.graded)
        )
    say(*explanation.remarks())
    print()
    print_table([f"when ({zone})", "by", "history", "score"], explanation.history_rows())
