"""What every reader produces: one side's labels, and where each came from."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, pairwise

from nlpeval.scoring import names
from nlpeval.text import quoted

TAG = re.compile(r"O|([BIESLUM])[-_](\S+)", re.IGNORECASE)
# A bare # is not enough, because tweets have tokens that start with one.
COMMENT = re.compile(r"-DOCSTART-|# ?[\w.]+( id)? = \S|# (newdoc|newpar)$")
_BRACKETED = re.compile(r"\[(.*)\]|\((.*)\)|\{(.*)\}|set\(\)", re.DOTALL)
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")
_QUOTED_ITEM = re.compile(rf"np\.str_\((?:{_QUOTED.pattern})\)|[bu]?(?:{_QUOTED.pattern})")
_NO_LABEL = re.compile(r"[,\s]|None|null|nan")
_NESTED_NUMBERS = re.compile(r"(?<!\w)[\[({]\s*-?\d|\d: ")  # (0, 2) or {0: 1}, but not tensor(1)

Fields = dict[str, list[str]]  # a row's other cells, by their headers
_Several = list | tuple | set | frozenset
_SPAN_SHAPES = [(str, int, int), (int, int, str)]


class InputError(ValueError):
    """The input cannot be scored. The message names the place and the cause."""

    in_notebook = ""  # the message, if it must be worded afresh for a caller of the function

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback.
        return [f"Cannot score this: {self.in_notebook or for_notebook(str(self))}"]


@dataclass
class Column:
    """A row of the source holds one label or, if the column is nested, a list of them."""

    source: str
    labels: list[str]
    lines: Sequence[int]
    origin: str = ""  # which part of the source, as in "column 'gold'"
    line_word: str = "line"
    breaks: list[int] = field(default_factory=list)  # items that follow a sentence break
    tokens: list[str] | None = None
    nested: bool = False  # `breaks` has the first item of each row
    ids: list[str] | None = None  # of each row, once they have paired the rows
    warnings: list[str] = field(default_factory=list)
    header: str | None = None  # None if the column was found by its position
    fields: Fields = field(default_factory=dict)
    nested_lines: Sequence[int] = ()  # of each row, since an empty list has no item
    unordered: bool = False  # the rows were given as sets
    is_a_series: bool = False  # of pandas, so `lines` is its index
    set_aside: list[str] = field(default_factory=list)  # what the reader says of the other lines

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.labels)

    @property
    def row_lines(self) -> Sequence[int]:
        return self.nested_lines if self.nested else self.lines

    def described(self) -> str:
        return f"{self.source}, {self.origin}" if self.origin else self.source

    def row_place(self, row: int) -> str:
        return f"{self.source}, {self.line_word} {self.row_lines[row]}"

    def has_tokens_for_items(self) -> bool:
        return "O" in self.counts or any(map(names.is_token, self.fields))

    def labels_by_row(self) -> list[list[str]]:
        if not self.nested:
            return [[label] for label in self.labels]
        return [self.labels[start:end] for start, end in pairwise([*self.breaks, len(self.labels)])]

    def with_rows(self, rows: Sequence[int]) -> "Column":
        """These rows, in this order. Only a nested column keeps its sentence breaks."""
        fields = {name: [values[row] for row in rows] for name, values in self.fields.items()}
        lines = [self.row_lines[row] for row in rows]
        if self.nested:
            lists = self.labels_by_row()
            return replace(self, fields=fields).with_lists([lists[row] for row in rows], lines)
        labels = [self.labels[row] for row in rows]
        tokens = self.tokens and [self.tokens[row] for row in rows]
        return replace(self, labels=labels, lines=lines, breaks=[], tokens=tokens, fields=fields)

    def with_lists(self, lists: Sequence[Sequence[str]], lines: Sequence[int]) -> "Column":
        """A nested column with these labels in its rows."""
        return replace(
            self,
            labels=[label for row in lists for label in row],
            lines=[line for line, row in zip(lines, lists, strict=True) for _ in row],
            breaks=[0, *accumulate(map(len, lists))][:-1],
            tokens=None,
            nested=True,
            nested_lines=lines,
        )

    def without_first_row(self) -> "Column":
        rest = self.with_rows(range(1, len(self.labels)))
        return replace(rest, breaks=[item - 1 for item in self.breaks if item])

    def place(self, item: int) -> str:
        return f"{self.source}, {self.line_word} {self.lines[item]}"

    def sentence_starts(self) -> list[int]:
        return sorted({0, *self.breaks} - {len(self.labels)})


def columns_at(
    source: str,
    header: Sequence[str],
    cells: list[list[str]],
    positions: list[int],
    lines: Sequence[int],
    breaks: list[int],
) -> list[Column]:
    """Those of a table's columns, each with the others as its fields. The header may be empty."""
    headed = any(header)
    titles = [
        (header[at].strip() or f"Unnamed: {at}") if headed else f"column {at + 1}"
        for at in range(len(cells))
    ]
    fields = {titles[n]: each for n, each in enumerate(cells) if n not in positions and any(each)}
    return [
        Column(
            source,
            cells[at],
            lines,
            f"column {quoted([titles[at]])}" if headed else titles[at],
            breaks=breaks,
            header=titles[at] if headed else None,
            fields=fields,
        )
        for at in positions
    ]


def from_records(source: str, records: Iterable[tuple[int, object]], line_word: str) -> Column:
    """A column from numbered values, each a label, a sentence's list of tags or a set of labels."""
    lines, values = [], []
    for line, value in records:
        lines.append(line)
        values.append(value)
    kinds = set(map(type, values))
    if any(hasattr(kind, "tolist") for kind in kinds):
        values = [value.tolist() if hasattr(value, "tolist") else value for value in values]
        kinds = set(map(type, values))
    if not any(issubclass(kind, _Several | dict) for kind in kinds):
        return Column(source, list(map(as_label, values)), lines, line_word=line_word)

    lists = []
    for line, value in zip(lines, values, strict=True):
        row = list(value) if isinstance(value, _Several) else [value]
        if len(row) == 3 and isinstance(value, list | tuple) and (*map(type, row),) in _SPAN_SHAPES:
            raise InputError(
                f"{source}, {line_word} {line}: {quoted([str(value)])} looks like a span. Give a "
                "tag for each token, such as B-PER, I-PER or O."
            )
        for label in row:
            if isinstance(label, _Several | dict):
                raise InputError(
                    f"{source}, {line_word} {line}: expected a label or a list of tags, "
                    f"but found a {type(label).__name__}."
                )
        labels = list(map(as_label, row))
        lists.append(sorted(labels) if isinstance(value, set | frozenset) else labels)
    unordered = any(issubclass(kind, set | frozenset) for kind in kinds)
    column = Column(source, [], [], line_word=line_word, unordered=unordered)
    return column.with_lists(lists, lines)


def starts_of_runs(values: Sequence[str]) -> list[int]:
    """Where each value first stands, or nothing unless equal values all stand together."""
    starts = [row for row, value in enumerate(values) if not row or value != values[row - 1]]
    return starts if len(starts) == len(set(values)) else []


def listed_in(cell: str) -> list[str] | None:
    """The labels in a list or set as Python, NumPy or JSON writes it; None for any other text."""
    found = _BRACKETED.fullmatch(cell)
    if not found:
        return None
    inside = found[1] or found[2] or found[3] or ""
    if strings := _QUOTED.findall(inside):
        return [(single or double).strip() for single, double in strings]
    if "," in inside:
        return [part.strip() for part in inside.split(",") if part.strip()]
    return [as_label(word).removesuffix(".") for word in inside.split()]


def refuse_more_than_labels(column: Column) -> None:
    """Of a cell such as [('PER', 0, 2)] or {'pos': 1}, `listed_in` would read only a part."""
    for cell in filter(_BRACKETED.fullmatch, column.counts):
        rest, has_quotes = _QUOTED_ITEM.subn("", cell[1:-1])
        if _NO_LABEL.sub("", rest) if has_quotes else _NESTED_NUMBERS.search(rest):
            raise InputError(
                f"{column.place(column.labels.index(cell))}: expected a label or a list of labels, "
                f"but found {quoted([cell])}. Give only labels; for spans, a tag for each token."
            )


def as_label(value: object) -> str:
    """A cell's or variable's value as text. A missing value is the empty string."""
    if isinstance(value, str):
        return value.strip()
    if type(value) is int:
        return str(value)
    if value is None or str(value) in ("nan", "<NA>"):
        return ""
    return str(value).removesuffix(".0")


def for_notebook(message: str) -> str:
    """A message with the command's options respelt as the function's arguments."""
    message = message.replace("--id-column none", "id_column='none'")
    message = re.sub(r"--task (labels|spans|multilabel)", r"task='\1'", message)
    message = re.sub(r"--(gold|pred|id)-column", r"\1_column=", message).replace("--task", "task=")
    switch = r"--(no-header|header|exact-labels|strict)"
    return re.sub(switch, lambda flag: f"{flag[1].replace('-', '_')}=True", message)
