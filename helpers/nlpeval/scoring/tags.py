"""Recognise tags that are written in other ways than B-PER: untyped, as PER-B, or as bare PER."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from nlpeval.scoring.column import TAG, Column, quoted

UNTYPED = frozenset("BIOESLU")
_SUFFIXED = re.compile(r"(\S+)[-_]([BIESLU])")
_ENTITY_TYPE = re.compile(
    r"PER(S|SON)?|LOC(ATION)?|ORG(ANI[SZ]ATION)?|MISC|GPE|FAC|NORP|DATE|TIME|MONEY|PRODUCT",
    re.IGNORECASE,
)
# Universal Dependencies, then the Penn Treebank.
_PART_OF_SPEECH = re.compile(
    r"ADJ|ADP|ADV|AUX|[CS]?CONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SYM|VERB|X"
    r"|CC|CD|[PW]?DT|EX|FW|IN|JJ[RS]?|MD|NNP?S?|POS|PRP\$?|RB[RS]?|RP|TO|UH|VB[DGNPZ]?|WP\$?|WRB"
)


def are_parts_of_speech(labels: Collection[str]) -> bool:
    words = {label for label in labels if re.search(r"\w", label)}
    return sum(bool(_PART_OF_SPEECH.fullmatch(word)) for word in words) > 0.6 * len(words)


def are_sentences_of_tags(rows: Sequence[Sequence[str]]) -> bool:
    """Whether each row of words is a sentence's tags, and not a token with its tag or a text."""
    words = Counter(word for row in rows for word in row)
    if all(map(_is_entity_tag, words)):
        return True
    if not all(word == word.upper() for word in words):
        return False
    if all(_PART_OF_SPEECH.fullmatch(word) or not word.isalpha() for word in words):
        return are_parts_of_speech(words)
    # A token is seldom O, so an O that opens a row is a tag.
    return words["O"] > words.total() / 4 and any(row[0] == "O" for row in rows if row)


def _is_entity_tag(word: str) -> bool:
    return word in UNTYPED or bool(TAG.fullmatch(word) or _ENTITY_TYPE.fullmatch(word))


def in_bio(columns: Sequence[Column], spans_asked: bool, warnings: list[str]) -> list[Column]:
    """The columns, with any that mark entities in another way rewritten as B-PER and I-PER."""
    counts = [Counter(column.labels) for column in columns]
    outside = sum(count["O"] + count["o"] for count in counts)
    if not outside and not spans_asked:
        return list(columns)
    types = {label for count in counts for label in count} - {"O", "o"}
    known = any(_ENTITY_TYPE.fullmatch(label) for label in types)
    likely = outside > sum(count.total() for count in counts) / 2 and any(len(t) > 2 for t in types)
    bare_types_allowed = known or likely or (spans_asked and outside > 0)

    rewritten, bare = [], []
    for column, count in zip(columns, counts, strict=True):
        marks = [label for label in count if label not in ("O", "o")]
        if not marks or any(map(TAG.fullmatch, marks)) or UNTYPED.issuperset(marks):
            rewritten.append(column)
        elif all(map(_SUFFIXED.fullmatch, marks)):
            warnings.append(f"{column.source}: read {quoted(marks, 3)} as tags with B or I last.")
            turned = {label: _SUFFIXED.sub(r"\2-\1", label) for label in count}
            rewritten.append(replace(column, labels=[turned[tag] for tag in column.labels]))
        elif bare_types_allowed and not any(" " in mark for mark in marks):
            bare += marks
            rewritten.append(_with_prefixes(column))
        else:
            rewritten.append(column)
    if bare:
        warnings.append(
            f"Tags such as {quoted(bare[:1])} came without B- or I-, so each run of one type was "
            "read as one entity. To score each token, use --task labels."
        )
    return rewritten


def _with_prefixes(column: Column) -> Column:
    starts, tags, before = set(column.sentence_starts()), [], ""
    for item, label in enumerate(column.labels):
        continues = label.casefold() == before.casefold() and item not in starts
        tags.append("O" if label in ("O", "o") else f"{'I' if continues else 'B'}-{label}")
        before = label
    return replace(column, labels=tags)
