"""Written answers that are the same or nearly so. It is a reason to look, never a penalty."""

import re
import zlib
from collections import defaultdict, deque
from dataclasses import dataclass, field
from heapq import nsmallest

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.marks.standing import Standing
from evalcourse.written_answers.answers import answers_of, question_of

FEWEST_WORDS = 15  # shorter answers are often alike by chance
ALIKE = 0.5  # the share of their three-word phrases that two answers have in common
LONGEST = 20_000  # characters that are compared
# Each answer is compared only with a few that share one of its lowest-hashed phrases.
SAMPLED, MOST_PER_PHRASE = 16, 10
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")  # Chinese and Japanese have no spaces


@dataclass
class Alike:
    text: str  # the first of the answers
    phrases: set[int]
    students: list[str] = field(default_factory=list)
    identical: bool = True  # but for case, spacing and punctuation


def _words(text: str) -> list[str]:
    return _WORD.findall(text[:LONGEST].casefold())


def _phrases(words: list[str]) -> set[int]:
    triples = zip(words, words[1:], words[2:], strict=False)
    return {zlib.crc32(" ".join(each).encode(errors="replace")) for each in triples}


def alike(answers: dict[str, str], question: str = "") -> list[Alike]:
    """Sets of students with like answers, largest first. Quoting the question does not count."""
    given = _phrases(_words(question))
    sets: list[Alike] = []
    by_words: dict[str, Alike] = {}
    by_phrase: dict[int, deque[int]] = defaultdict(lambda: deque(maxlen=MOST_PER_PHRASE))
    for student, text in answers.items():
        words = _words(text)
        phrases = _phrases(words) - given
        if len(phrases) < FEWEST_WORDS - 2:
            continue
        if not (found := by_words.get(" ".join(words))):
            sample = nsmallest(SAMPLED, phrases)
            near = sorted({number for phrase in sample for number in by_phrase[phrase]})
            overlaps = {number: _overlap(phrases, sets[number].phrases) for number in near}
            nearest = max(overlaps, key=overlaps.__getitem__, default=None)
            if nearest is not None and overlaps[nearest] >= ALIKE:
                found = sets[nearest]
                found.identical = False
            else:
                for phrase in sample:
                    by_phrase[phrase].append(len(sets))
                sets.append(found := Alike(text, phrases))
            by_words[" ".join(words)] = found
        found.students.append(student)
    return sorted((s for s in sets if len(s.students) > 1), key=lambda each: -len(each.students))


def _overlap(one: set[int], other: set[int]) -> float:
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared)


def alike_in_unit(
    course: Course, blueprint: Blueprint, everyone: list[Standing]
) -> list[tuple[str, Alike, list[Standing]]]:
    """(The exercise's title, like answers, whose they are). Short code is naturally alike."""
    graded = {each.student: each for each in everyone if each.entry}
    written = [slot for slot in blueprint.slots if slot.is_answer and not slot.is_code]
    texts: dict[str, dict[str, str]] = {slot.exercise: {} for slot in written}
    for student in graded if written else []:
        for exercise, answer in answers_of(course, blueprint, student).items():
            texts.get(exercise, {})[student] = answer.text
    return [
        (slot.title or slot.grade_id, found, [graded[student] for student in found.students])
        for slot in written
        for found in alike(
            texts[slot.exercise], f"{question_of(blueprint, slot.exercise)} {slot.visible}"
        )
    ]
