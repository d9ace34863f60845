"""After any sequence of commands, the outputs agree and no person's decision has been lost.

The model here is the rule in its plainest form, and shares no code with evalcourse.marks.
"""

import csv
import re
from random import Random

import pytest

from tiny import FAIR_EDGE, HALF, ROUNDS_DOWN, STRICT_EDGE, TINY

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("marks-sequences")]
STUDENTS = ["ann", "bo", "cy"]
STEPS = ["collect", "grade", "grade", "mark", "mark", "adjust", "credit", "export", "edit"]


class Model:
    def __init__(self):
        self.edge, self.floor = STRICT_EDGE, None
        self.work = {
            each: (HALF if each == "ann" else ROUNDS_DOWN, "My own words.") for each in STUDENTS
        }
        self.graded = {each: self.now(each) for each in STUDENTS}
        # (student, cell) -> the mark, what it was about, and whether it beats the credit
        self.decided = {(s, "written"): (2, self.about(s, "written"), False) for s in STUDENTS}
        self.log = {each: [("written", 2)] for each in STUDENTS}

    def now(self, student):
        return *self.work[student], self.edge

    def about(self, student, cell):
        half, written, edge = self.graded[student]
        return (
            (written, None) if cell == "written" else (half, int(half == HALF or edge == FAIR_EDGE))
        )

    def is_stale(self, student):
        return self.graded[student] != self.now(student)

    def decide(self, student, cell, mark, beats_credit):
        self.decided[student, cell] = mark, self.about(student, cell), beats_credit
        self.log[student].append((cell, mark))

    def own_mark(self, student, cell):
        """None if it is held."""
        text, automatic = self.about(student, cell)
        if (student, cell) not in self.decided:
            return automatic
        mark, about, _ = self.decided[student, cell]
        return mark if about[0] == text and automatic in (about[1], mark) else None

    def is_credited(self, student):
        beats_credit = self.decided.get((student, "half-edge"), [False])[-1]
        return bool(self.floor) and not beats_credit

    def score(self, student):
        edge = 1 if self.is_credited(student) else self.own_mark(student, "half-edge")
        written = self.own_mark(student, "written")
        return None if self.is_stale(student) or None in (edge, written) else 3 + edge + written


def take(step, course, model, random):
    student, cell = random.choice(STUDENTS), random.choice(["half-edge", "written"])
    if step == "collect":
        half, written = random.choice([HALF, ROUNDS_DOWN]), random.choice(["My own words.", "New."])
        model.work[student] = half, written
        course.hand_in(student, course.work(half=half, written=written))
        course.collect(**{student: course.work(half=half, written=written)})
    elif step == "grade":
        course.grade(*random.choice([[], ["--force"]]))
        model.graded = {each: model.now(each) for each in STUDENTS}
    elif step == "mark":
        # Each mark is one that has not been given before, as formgrader would ignore a repeat.
        mark = (len(model.log[student]) + 10) / 100
        credited = cell == "half-edge" and model.is_credited(student)
        exception = cell == "half-edge" and bool(model.floor) and not credited
        beats_credit = exception or (credited and model.own_mark(student, cell) != 1)
        course.mark(student, mark, cell=cell)
        model.decide(student, cell, mark, beats_credit)
        course.run("show", TINY, student)
    elif step == "adjust":
        mark = random.choice([0, 0.75, 1])
        assert course.adjust(cell, student, mark) == (2 if model.is_stale(student) else 0)
        if not model.is_stale(student):
            model.decide(student, cell, mark, True)
    elif step == "credit":
        model.floor = None if model.floor else "full"
        assert course.adjust("half-edge", "everyone", model.floor or "auto") == 0
        model.decided = {
            key: (mark, about, False) for key, (mark, about, _) in model.decided.items()
        }
    elif step == "edit":
        model.edge = FAIR_EDGE if model.edge == STRICT_EDGE else STRICT_EDGE
        course.set_cell("half-edge", model.edge)


def column(course, arguments, student, score):
    course.run("export", *arguments, "--out", "out.csv")
    with (course.root / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    found = {row[student]: row[score] for row in rows}
    return {each: float(found[each]) if found.get(each) else None for each in STUDENTS}


def assert_agreement(course, model, capsys):
    expected = {each: model.score(each) and round(model.score(each), 2) for each in STUDENTS}
    assert column(course, [TINY], "student", "score") == expected
    assert column(course, ["all"], "student", TINY) == expected
    assert (
        column(course, [TINY, "--format", "blackboard", "--column", "x"], "Username", "x")
        == expected
    )
    course.run("feedback", TINY)
    for student, score in expected.items():
        on_page = re.search(r"<strong>([\d.]+)</strong> of 6 points</p>", course.feedback(student))
        capsys.readouterr()
        course.run("show", TINY, student)
        shown = re.match(r".*: ([\d.]+) of 6", capsys.readouterr().out)
        assert [found and float(found[1]) for found in (on_page, shown)] == [score, score]
        kept = [(e["cell"], e["mark"]) for e in course.history(student) if e["event"] == "marked"]
        assert kept == model.log[student]


@pytest.mark.parametrize("seed", range(3))
def test_outputs_agree_and_no_decision_is_lost(course, capsys, seed):
    random, model = Random(seed), Model()
    course.exported()
    for step in [*random.choices(STEPS, k=24), "grade", "export"]:
        take(step, course, model, random)
        if step == "export":
            assert_agreement(course, model, capsys)
    for student in STUDENTS:
        with course.course.gradebook() as book:
            submission = book.find_submission(TINY, student)
            in_formgrader = None if submission.needs_manual_grade else submission.score
        assert in_formgrader == pytest.approx(model.score(student))


@pytest.mark.parametrize("seed", range(2))
def test_no_backup_of_the_gradebook_gives_a_wrong_score(course, tmp_path, seed):
    random, model, backups = Random(seed), Model(), []
    course.exported()
    for step in [*random.choices([each for each in STEPS if each != "export"], k=10), "grade"]:
        backups.append((course.root / "gradebook.db").read_bytes())
        take(step, course, model, random)
    for number, backup in enumerate(random.sample(backups, 3)):
        restored = course.copy(tmp_path / str(number))
        (restored.root / "gradebook.db").write_bytes(backup)
        for _ in range(2):
            for student, score in column(restored, [TINY], "student", "score").items():
                assert score is None or score == pytest.approx(model.score(student))
            restored.grade()
