"""One function per command, returning the exit status. Each imports only what it needs."""

from evalcourse.commands.content import (
    exam,
    gradescope,
    handout,
    init,
    lectures,
    quiz,
    release,
    upgrade,
    verify,
)
from evalcourse.commands.grades import adjust, grade, marking, marks, show
from evalcourse.commands.in_and_out import collect, export, feedback, report, roster

__all__ = [
    "adjust",
    "collect",
    "exam",
    "export",
    "feedback",
    "grade",
    "gradescope",
    "handout",
    "init",
    "lectures",
    "marking",
    "marks",
    "quiz",
    "release",
    "report",
    "roster",
    "show",
    "upgrade",
    "verify",
]
