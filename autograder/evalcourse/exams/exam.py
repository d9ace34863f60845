"""An exam as exam.json freezes it. Reprinting and marking read this, and never the bank."""

import json
import re
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Self

from evalcourse.course.exam_master import damaged
from evalcourse.errors import CourseError
from evalcourse.questions.variant import Variant

FORMAT = 1
LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ"  # of the versions; I and O pass for digits
CODE = re.compile(r"\d[A-Z]\d\d")  # of an exam


@dataclass(frozen=True)
class Exam:
    title: str
    minutes: int
    paper: str  # a4 or letter
    seed: str
    versions: dict[str, list[Variant]]  # by letter; each has the same questions in the same order

    @property
    def questions(self) -> list[Variant]:
        """The first version's, for what all the versions share."""
        return self.versions[LETTERS[0]]

    @property
    def points(self) -> int:
        return sum(each.about.points for each in self.questions)

    @property
    def code(self) -> str:
        """Tells this exam's papers and sheets from another's. A later version leaves it alone."""
        digest = sha256("".join(each.fingerprint for each in self.questions).encode()).digest()
        return f"{2 + digest[0] % 8}{'HKMNPRTVWX'[digest[1] % 10]}{10 + digest[2] % 90}"

    def code_of(self, version: str) -> str:
        return f"{version}-{self.code}"

    def includes(self, other: "Exam") -> bool:
        """Is it the other exam, perhaps with more versions?"""
        return all(self.versions.get(name) == each for name, each in other.versions.items())

    def to_json(self) -> str:
        versions = {name: [q.to_json() for q in each] for name, each in self.versions.items()}
        stored = {"format": FORMAT} | vars(self) | {"versions": versions}
        return json.dumps(stored, ensure_ascii=False, indent=1) + "\n"

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            stored = json.loads(path.read_bytes())
            if stored.pop("format") > FORMAT:
                raise CourseError(f"{path} was written by a later evalcourse. Install that one.")
            versions = stored["versions"].items()
            stored["versions"] = {name: [*map(Variant.from_json, each)] for name, each in versions}
            exam = cls(**stored)
            if {len(each) for each in exam.versions.values()} != {len(exam.questions) or None}:
                raise ValueError("the versions differ in length")
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise damaged(path) from None
        return exam
