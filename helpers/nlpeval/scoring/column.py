"""What every reader produces: one side's labels, and where each came from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

TAG = re.compile(r"O|([BIESLU])[-_](\S+)", re.IGNORECASE)
# A bare # is not enough, because tweets have tokens that start with one.
COMMENT = re.compile(r"-DOCSTART-|# ?[\w.]+( id)? = \S|# (newdoc|newpar)$")


class InputError(ValueError):
    """The input cannot be scored. The message names the place and the cause."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback.
        return [f"Cannot score this: {for_notebook(str(self))}"]


@dataclass
class Column:
    source: str
    labels: list[str]
    lines: Sequence[int]
    origin: str = ""  # which part of the source, as in "column 'gold'"
    line_word: str = "line"
    breaks: list[int] = field(default_factory=list)  # items that follow a sentence break
    tokens: list[str] | None = None
    nested: bool = False  # each line holds a whole sentence
    ids: list[str] | None = None
    warnings: list[str] = field(default_factory=list)

    def place(self, item: int) -> str:
        return f"{self.source}, {self.line_word} {self.lines[item]}"

    def sentence_starts(self) -> list[int]:
        return sorted({0, *self.breaks} - {len(self.labels)})


def from_records(source: str, records: Iterable[tuple[int, object]], line_word: str) -> Column:
    """A column from numbered values, each a label or a sentence's list of labels."""
    labels: list[str] = []
    lines: list[int] = []
    breaks: list[int] = []
    for line, record in records:
        if hasattr(record, "tolist"):
            record = record.tolist()
        values = [record]
        if isinstance(record, list | tuple):
            breaks.append(len(labels))
            values = list(record)
        for value in values:
            if isinstance(value, list | tuple | dict | set):
                raise InputError(
                    f"{source}, {line_word} {line}: expected a label or a list of tags, "
                    f"but found a {type(value).__name__}."
                )
            labels.append(as_label(value))
            lines.append(line)
    if len(breaks) > 1 and set(labels) <= {"0", "1"}:
        lengths = {end - start for start, end in pairwise([*breaks, len(labels)])}
        if len(lengths) == 1 and lengths != {1}:
            raise InputError(
                f"{source} looks like one-hot or multi-label rows. Give one label for each item."
            )
    return Column(source, labels, lines, line_word=line_word, breaks=breaks, nested=bool(breaks))


def as_label(value: object) -> str:
    """A cell's or variable's value as text. A missing value is the empty string."""
    if isinstance(value, str):
        return value.strip()
    if value is None or str(value) in ("nan", "<NA>"):
        return ""
    return str(value).removesuffix(".0")


def quoted(texts: Iterable[str], limit: int = 8) -> str:
    """Users' text for a message: quoted, and cut short."""
    shown = [repr(text if len(text) <= 40 else text[:40] + "...") for text in texts]
    more = f" and {len(shown) - limit:,} more" if len(shown) > limit else ""
    return ", ".join(shown[:limit]) + more


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"


def for_notebook(message: str) -> str:
    """A message with the command's options respelt as the function's arguments."""
    message = re.sub(r"--(gold|pred)-column", r"\1_column=", message)
    message = re.sub(r"--task (labels|spans)", r"task='\1'", message)
    return message.replace("--exact-labels", "exact_labels=True").replace("--strict", "strict=True")
