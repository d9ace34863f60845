"""The files that our commands write for staff, known by their own words in any format."""

import html
import logging
import re
from enum import StrEnum

from nlpeval.text import decoded

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns that a picture is no text


class StaffFile(StrEnum):
    GRADES = "students' grades"
    GRADEBOOK = "a gradebook"
    REPORT = "a report on the class"
    MARKERS_SHEET = "a markers' sheet"
    ANSWER_SHEET = "an exam's answer sheet"
    EXAM = "an exam's paper or key"


# Patterns for the text as `letters` gives it. A paper has several, as its wording may be edited.
_PHRASES = {
    StaffFile.GRADES: ["studentnamestatusscoremaxscore", "totalmaxtotalearnedsofar"],
    StaffFile.GRADEBOOK: ["createtablesubmittednotebook"],
    StaffFile.REPORT: [
        r"\A(?=.*classreport).*whoneedsattention",
        r"\A(?=.*examreport).*withoutascore",
    ],
    StaffFile.MARKERS_SHEET: [
        "exercisequestionmodelanswerandrubric",
        "idexerciseanswermarkoutofcomment",
    ],
    StaffFile.ANSWER_SHEET: [
        r"version\d[a-z]\d\dq1",
        r"student(id|number)?(name)?version(q|question)?1(q|question)?2",
    ],
    StaffFile.EXAM: [
        "showexamwiththis",
        r"answerinbox\d+onpage",
        "onlytheboxesbelowaremarked",
        "marknothingbyeye",
    ],
}


def letters(text: str) -> str:
    """Only its letters and digits, so that wrapping, quoting or commenting out changes nothing."""
    return re.sub(r"[\W_]+", "", text.casefold())


def searchable_text(content: bytes) -> str:
    """Its text, with JSON's escapes undone. A page or a document also counts without tags."""
    text = re.sub(
        r"\\(?:u([0-9a-fA-F]{4})|\\)", lambda m: chr(int(m[1] or "20", 16)), decoded(content)
    )
    if text.lstrip().startswith("<"):
        text += html.unescape(re.sub(r"<[^<>]*>", "", text))
    return text


def staff_file_in(text: str) -> StaffFile | None:
    """`text` is as `letters` gives it."""
    for kind, phrases in _PHRASES.items():
        if any(re.search(phrase, text) for phrase in phrases):
            return kind
    return None
