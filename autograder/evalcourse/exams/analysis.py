"""What an exam's marks say of its questions, its versions and its students."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import StatisticsError, correlation, fmean, stdev

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.exam_master import cell_of
from evalcourse.course.folder import Course
from evalcourse.course.master import blueprint_of
from evalcourse.exams.answer_page import AnswerPage
from evalcourse.exams.exam import Exam
from evalcourse.exams.marking import version_of
from evalcourse.marks.history import Credited
from evalcourse.marks.scores import standings
from evalcourse.marks.standing import Standing, by_person
from evalcourse.questions.variant import About

FEWEST_STUDENTS = 10  # for a correlation worth printing
FEWEST_A_VERSION, UNLIKELY = 5, 0.05
FAR_ABOVE = 0.4  # of the points: homework's share less the exam's


@dataclass
class Sitting:
    """One student's exam. Its marks are those of the answers, without any credit for everyone."""

    standing: Standing
    version: str
    marks: dict[str, float]  # less what is held or unmarked


@dataclass
class Item:
    number: int
    about: About
    difficulty: float | None  # the mean share of its points, so a high one is an easy question
    discrimination: float | None  # its correlation with the rest of the exam
    by_version: dict[str, float]
    versions_differ: bool
    mistakes: list[tuple[str, int]]  # the commonest first
    blank: int


@dataclass
class VersionScores:
    shares: list[float] = field(default_factory=list)

    @property
    def mean(self) -> float:
        return fmean(self.shares)

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% t interval of the mean."""
        if (count := len(self.shares)) < FEWEST_A_VERSION:
            return None
        from scipy import stats  # slow to import, and a unit's report needs none of it

        half = stats.t.ppf(0.975, count - 1) * stdev(self.shares) / count**0.5
        return max(0, self.mean - half), min(1, self.mean + half)


def sittings(
    course: Course, blueprint: Blueprint, exam: Exam, everyone: list[Standing]
) -> list[Sitting]:
    found = []
    for each in everyone:
        if not (each.entry and each.ruling):
            continue
        credited = {c for c, ground in each.ruling.grounds.items() if isinstance(ground, Credited)}
        marks = {c: m.auto if c in credited else m.score for c, m in each.entry.marks.items()}
        known = {c: mark for c, mark in marks.items() if mark is not None and c not in each.holds}
        page = AnswerPage.read(course.folder("submitted", blueprint.unit, each.student), blueprint)
        # A few marks, such as the written one of a page whose version is in doubt, say too little.
        if len(known) > len(marks) / 2:
            found.append(Sitting(each, version_of(exam, page), known))
    return found


def share_of(marks: dict[str, float], points: dict[str, float]) -> float:
    return sum(marks.values()) / (sum(points[cell] for cell in marks) or 1)


def chance_of_difference(groups: list[list[float]]) -> float | None:
    """The Kruskal-Wallis p-value. None if too few sat the versions to compare them."""
    groups = [each for each in groups if len(each) >= FEWEST_A_VERSION]
    if len(groups) < 2:
        return None
    from scipy import stats

    all_alike = len({value for each in groups for value in each}) == 1
    return 1.0 if all_alike else float(stats.kruskal(*groups).pvalue)


def _discrimination(cell: str, sat: list[Sitting], points: dict[str, float]) -> float | None:
    rest = [share_of({c: m for c, m in each.marks.items() if c != cell}, points) for each in sat]
    try:
        found = correlation([each.marks[cell] for each in sat], rest)
    except StatisticsError:  # everyone has the same mark
        return None
    return found if len(sat) >= FEWEST_STUDENTS else None


def items(exam: Exam, everyone: list[Sitting], points: dict[str, float]) -> list[Item]:
    found = []
    for number, question in enumerate(exam.questions, 1):
        cell = cell_of(number)
        sat, shares = [each for each in everyone if cell in each.marks], defaultdict(list)
        for each in sat:
            shares[each.version].append(each.marks[cell] / points[cell])
        lost = [each.standing.record.checks.get(cell) for each in sat if not each.marks[cell]]
        chance = chance_of_difference(list(shares.values()))
        item = Item(
            number,
            question.about,
            fmean(each.marks[cell] / points[cell] for each in sat) if sat else None,
            _discrimination(cell, sat, points),
            {version: fmean(each) for version, each in shares.items()},
            # Of many questions, some would differ by luck, so the level is shared among them.
            chance is not None and chance < UNLIKELY / len(exam.questions),
            Counter(check.mistake for check in lost if check and check.mistake).most_common(),
            sum(not check.attempted for check in lost if check),
        )
        found.append(item)
    return found


def versions(everyone: list[Sitting], points: dict[str, float]) -> dict[str, VersionScores]:
    found: dict[str, VersionScores] = defaultdict(VersionScores)
    for each in sorted(everyone, key=lambda each: each.version):
        found[each.version].shares.append(share_of(each.marks, points))
    return dict(found)


def _marked(standing: Standing) -> dict[str, float]:
    marks = standing.entry.marks.items() if standing.entry else ()
    return {cell: mark.score or 0 for cell, mark in marks if not mark.waiting}


def homework_shares(course: Course, exam: Exam) -> dict[str, float]:
    """Each student's share of what has been marked in the exam's units, before late penalties."""
    earned, out_of = defaultdict[str, float](float), defaultdict[str, float](float)
    units = {each.about.unit for each in exam.questions}.intersection(course.units())
    for unit in filter(course.students, units):
        blueprint = blueprint_of(course, unit)
        points = blueprint.points
        for each in by_person(standings(course, blueprint)):
            for cell, mark in _marked(each).items():
                earned[each.student] += mark
                out_of[each.student] += points[cell]
    return {student: earned[student] / most for student, most in out_of.items() if most}


def to_talk_to(
    everyone: list[Standing], homework: dict[str, float], points: dict[str, float]
) -> list[tuple[Standing, float, float]]:
    """With their shares of the homework and of the exam, the widest gap first."""
    compared = [
        (each, homework[each.student], share_of(_marked(each), points))
        for each in by_person(everyone)
        if each.student in homework and _marked(each) and not each.holds
    ]
    far = [each for each in compared if each[1] - each[2] >= FAR_ABOVE - 1e-9]
    return sorted(far, key=lambda each: each[2] - each[1])
