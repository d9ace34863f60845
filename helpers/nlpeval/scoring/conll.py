"""Files without a header: a label a line, CoNLL columns and CoNLL-U."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from nlpeval.scoring import comments, tags
from nlpeval.scoring.column import COMMENT, TAG, Column, InputError
from nlpeval.scoring.headers import Wanted, by_position, choose
from nlpeval.text import counted

CONLLU_FIELDS = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
SAMPLE_CHARACTERS = 200_000
_CONLLU_WORD = re.compile(r"^1(\t[^\t\n]+){9}\t* *$|^1( +\S+){5} +(\d+|_)( +\S+){3} *$", re.M)


def is_conllu(text: str) -> bool:
    """Whether the first sentence's first word has the ten fields of CoNLL-U."""
    lines = [line for line in _sample(text) if not line.startswith("#")]
    return any(_CONLLU_WORD.match(line) for line in lines[:2])


def read_conllu(source: str, text: str, wanted: Sequence[Wanted]) -> list[Column]:
    if len(wanted) == 2 and not all(column.choice for column in wanted):
        raise InputError(f"{source} is CoNLL-U, so give the predictions as a second file.")
    lines, numbers, breaks = _lines(text, re.compile(r"#|\d+[-.]\d+\s"))
    rows = [_on_tabs(line) if "\t" in line else line.split() for line in lines]
    _require_width(source, rows, numbers, len(CONLLU_FIELDS))
    columns = []
    for column in wanted:
        [at] = choose(source, CONLLU_FIELDS, [column]) if column.choice else [3]
        labels, name = [row[at] for row in rows], CONLLU_FIELDS[at].upper()
        if set(labels) == {"_"}:
            raise InputError(f"{source}: the {name} field is empty. Choose with {column.option}.")
        origin = f"{name} field (ranges and empty nodes left out)"
        tokens = [row[1] for row in rows]
        columns.append(Column(source, labels, numbers, origin, "line", breaks, tokens))
        columns[-1].header = ""
        columns[-1].fields = _sentence_field(text, numbers) | {"token": tokens}
    return columns


def read_columns(source: str, text: str, wanted: Sequence[Wanted]) -> list[Column]:
    """A token a line, its labels last, and an empty line after each sentence."""
    lines, numbers, breaks = _lines(text, COMMENT)
    if not lines:
        raise InputError(f"{source} holds no labels.")
    split = _splitter(lines[:2000])
    rows = [split(line) for line in lines]
    [(width, _)] = Counter(map(len, rows)).most_common(1)
    _require_width(source, rows, numbers, width)
    positions = by_position(source, width, wanted)
    cells = [list(column) for column in zip(*rows, strict=True)]
    others = [at for at in range(width) if at not in positions]
    fields = _sentence_field(text, numbers) | {f"column {at + 1}": cells[at] for at in others}
    if len(others) > 1 and all(map(str.isdigit, cells[others[0]])):
        others.pop(0)  # the tokens' numbers
    tokens = cells[others[0]] if others else None
    return [
        Column(
            source, cells[at], numbers, f"column {at + 1}", "line", breaks, tokens, fields=fields
        )
        for at in positions
    ]


def _sentence_field(text: str, numbers: list[int]) -> dict[str, list[str]]:
    ids = comments.sentence_ids(text, numbers)
    return {"sent_id": ids} if ids else {}


def read_whole_lines(source: str, text: str) -> Column:
    labels, numbers, breaks = _lines(text, COMMENT)
    return Column(source, labels, numbers, "a label a line", breaks=breaks)


def lines_are_labels(texts: Sequence[str]) -> bool:
    """Tell labels such as "very good" from a token and its label, such as "good ADJ"."""
    samples = [[line for line in _sample(text) if not COMMENT.match(line)] for text in texts]
    lines = [line for sample in samples for line in sample]
    files = [[line.split() for line in sample] for sample in samples]
    rows = [row for file in files for row in file]
    if tags.are_sentences_of_tags([row for row in rows if len(row) > 1]):
        return True
    if any("\t" in line for line in lines) or _mostly_end_in_tags(lines):
        return False
    if all(re.search(r"\w[,;|'\"]+ ", line) for line in lines if " " in line):  # sets of labels
        return True
    has_sentences = any(re.search(r"\n *\n", text[:SAMPLE_CHARACTERS].strip()) for text in texts)
    [(_, of_commonest_width)] = Counter(map(len, rows)).most_common(1)
    if of_commonest_width < len(rows) / 2:  # running text
        return True
    if any(len(set(map(len, file))) > 1 for file in files):
        # Words are far more varied than labels are.
        return not (has_sentences and len(set(lines)) > min(100, len(lines) / 4))
    same_width = len(set(map(len, rows))) == 1
    words_differ = any(a[:-1] != b[:-1] for a, b in zip(files[0], files[-1], strict=False))
    last_words = {row[-1] for row in files[0] if len(row) > 2 and (row[-2] + row[-1]).islower()}
    are_texts = len(last_words) == len(files[0])
    return same_width and (words_differ or are_texts) and not has_sentences


def separator_after_ids(texts: Sequence[str]) -> str | None:
    """What follows the id, if every line of these files is an id of its own and then a label."""
    for separator in ",;| ":
        files = [[line.partition(separator) for line in _sample(text)] for text in texts]
        ids = [{name for name, _, _ in file} for file in files]
        labels = {label for file in files for _, _, label in file}
        if (
            all(len(file) == len(names) > 1 for file, names in zip(files, ids, strict=True))
            and all(re.fullmatch(r"[^\s\d]*\d\S*", name) for name in set.union(*ids))
            and "" not in labels
            and len(labels) > 1  # in "2 stars" and "5 stars" the numbers are the labels
        ):
            return separator
    return None


def _sample(text: str) -> list[str]:
    lines = text[:SAMPLE_CHARACTERS].split("\n")
    if len(text) > SAMPLE_CHARACTERS:
        lines.pop()
    return [stripped for line in lines if (stripped := line.strip())]


def _lines(text: str, skipped: re.Pattern[str]) -> tuple[list[str], list[int], list[int]]:
    """The lines that hold items, their line numbers, and the items after an empty line."""
    lines: list[str] = []
    numbers, breaks = [], []
    for number, line in enumerate(text.split("\n"), 1):
        if not line or line.isspace():
            breaks.append(len(lines))
        elif not skipped.match(line):
            lines.append(line.strip(" \t"))
            numbers.append(number)
    return lines, numbers, breaks


def _mostly_end_in_tags(lines: list[str]) -> bool:
    return sum(bool(TAG.fullmatch(line.split()[-1])) for line in lines) > len(lines) / 2


def _splitter(lines: list[str]) -> Callable[[str], list[str]]:
    """Tabs where they give regular columns, so that a token or label may hold a space."""
    by_tabs = {len(_on_tabs(line)) for line in lines}
    if len(by_tabs) > 1 or by_tabs == {1}:
        return _on_blanks
    regular = len({len(_on_blanks(line)) for line in lines}) == 1
    return _on_blanks if regular and _mostly_end_in_tags(lines) else _on_tabs


def _on_tabs(line: str) -> list[str]:
    return [cell.strip() for cell in line.split("\t") if cell.strip(" ")]


def _on_blanks(line: str) -> list[str]:
    # Not str.split(): a no-break space can be a token.
    return [cell.strip() for cell in line.replace("\t", " ").split(" ") if cell]


def _require_width(source: str, rows: list[list[str]], numbers: list[int], width: int) -> None:
    for number, row in zip(numbers, rows, strict=True):
        if len(row) != width:
            raise InputError(
                f"{source}, line {number} has {counted(len(row), 'column')}; expected {width}."
            )
