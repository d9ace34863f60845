"""Tell entity tags from classes, however they are written: B-PER, PER-B, a bare PER or a bare B."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from nlpeval.scoring.column import TAG, Column
from nlpeval.text import quoted

UNTYPED = frozenset("BIOESLUM")
_SUFFIXED = re.compile(r"(\S+)[-_]([BIESLUM])")
_ENTITY_TYPE = re.compile(
    r"PER(S|SON)?|LOC(ATION)?|ORG(ANI[SZ]ATION)?|MISC|GPE|FAC|NORP|DATE|TIME|MONEY|PRODUCT",
    re.IGNORECASE,
)
# Universal Dependencies, then the Penn Treebank.
_PART_OF_SPEECH = re.compile(
    r"ADJ|ADP|ADV|AUX|[CS]?CONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SYM|VERB|X"
    r"|CC|CD|[PW]?DT|EX|FW|IN|JJ[RS]?|MD|NNP?S?|POS|PRP\$?|RB[RS]?|RP|TO|UH|VB[DGNPZ]?|WP\$?|WRB"
)


def look_like_tags(labels: Collection[str]) -> bool:
    if UNTYPED.issuperset(labels):
        return "B" in labels and ("O" in labels or set(labels) == {"B", "I"})
    initials = {label[0].upper() for label in labels}
    return all(map(TAG.fullmatch, labels)) and initials != {"O"} and bool(initials & set("BIO"))


def plausible_tasks(counts: Counter[str]) -> list[str]:
    """Whether these labels mark entities or are classes. Some could do either."""
    marks = counts.keys() - {"O", "o"}
    outside = counts["O"] + counts["o"]
    if UNTYPED.issuperset(counts) and marks >= {"B", "E"} and not outside:
        return ["spans", "labels"]  # a word segmenter is scored by the word or by the character
    prefixed = [mark for mark in marks if mark.startswith(("B-", "I-"))]
    if look_like_tags(counts) or len(prefixed) > (0 if outside else len(marks) / 2):
        return ["spans"]
    if not (outside and marks) or any(" " in mark for mark in marks):
        return ["labels"]
    if all(map(_SUFFIXED.fullmatch, marks)) or any(map(_ENTITY_TYPE.fullmatch, marks)):
        return ["spans"]
    often_outside = outside > counts.total() / 4 and any(len(mark) > 2 for mark in marks)
    return ["spans", "labels"] if often_outside else ["labels"]


def are_parts_of_speech(labels: Collection[str]) -> bool:
    words = {label for label in labels if re.search(r"\w", label)}
    return sum(bool(_PART_OF_SPEECH.fullmatch(word)) for word in words) > 0.6 * len(words)


def are_sentences_of_tags(rows: Sequence[Sequence[str]]) -> bool:
    """Whether each row of words is a sentence's tags, and not a token with its tag or a text."""
    words = Counter(word for row in rows for word in row)
    if all(
        word in UNTYPED or TAG.fullmatch(word) or _ENTITY_TYPE.fullmatch(word) for word in words
    ):
        return True
    if not all(word == word.upper() for word in words):
        return False
    if all(_PART_OF_SPEECH.fullmatch(word) or not word.isalpha() for word in words):
        return are_parts_of_speech(words)
    # A token is seldom O, so an O that opens a row is a tag.
    return words["O"] > words.total() / 4 and any(row[0] == "O" for row in rows if row)


def in_bio(column: Column, all_labels: Collection[str], warnings: list[str]) -> Column:
    """The column with PER-B, or each run of a bare PER, rewritten as B-PER and I-PER."""
    marks = sorted(set(column.labels) - {"O", "o"})
    if any(map(TAG.fullmatch, marks)) or UNTYPED.issuperset(marks) or " " in "".join(marks):
        return column
    if all(map(_SUFFIXED.fullmatch, marks)):
        turned = {mark: _SUFFIXED.sub(r"\2-\1", mark) for mark in marks}
        return replace(column, labels=[turned.get(tag, tag) for tag in column.labels])
    if not any(label in ("O", "o") or _ENTITY_TYPE.fullmatch(label) for label in all_labels):
        return column
    warnings.append(
        f"{column.source} has tags such as {quoted(marks[:1])} without B- or I-, so each run of "
        "one type is one entity. To score each token, use --task labels."
    )
    starts, tags, before = set(column.sentence_starts()), [], ""
    for item, label in enumerate(column.labels):
        continues = label.casefold() == before.casefold() and item not in starts
        tags.append("O" if label in ("O", "o") else f"{'I' if continues else 'B'}-{label}")
        before = label
    return replace(column, labels=tags)
