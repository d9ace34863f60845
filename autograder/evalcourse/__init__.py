"""The instructor's side of the course: nbgrader plug-ins, grading and LMS formats."""

from evalcourse.moved import MOVED
from nlpeval.moved import OldPaths

OldPaths(MOVED).install()
