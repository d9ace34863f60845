"""Files without a header: a label a line, CoNLL columns and CoNLL-U."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from sys import intern

from nlpeval.scoring import tags
from nlpeval.scoring.column import COMMENT, TAG, Column, Fields, InputError, columns_at
from nlpeval.scoring.headers import Wanted, by_position, choose
from nlpeval.text import counted

CONLLU_FIELDS = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
SAMPLE_CHARACTERS = 200_000
_ANY_TAG = re.compile(rf"[BI]|(?i:{TAG.pattern})")
_SENTENCE_ID = re.compile(r"#\s*(?:sent(?:ence)?[_ ]?)?id\s*[=:\s]\s*(\S+)", re.IGNORECASE)
_CONLLU_WORD = re.compile(r"^1(\t[^\t\n]+){9}\t* *$|^1( +\S+){5} +(\d+|_)( +\S+){3} *$", re.M)


def is_conllu(text: str) -> bool:
    """Whether the first sentence's first word has the ten fields of CoNLL-U."""
    lines = [line for line in _sample(text) if not line.startswith("#")]
    return any(_CONLLU_WORD.match(line) for line in lines[:2])


def read_conllu(source: str, text: str, wanted: Sequence[Wanted]) -> list[Column]:
    if len(wanted) == 2 and not all(column.choice for column in wanted):
        raise InputError(f"{source} is CoNLL-U, so give the predictions as a second file.")
    lines, numbers, breaks, ids = _lines(text, re.compile(r"#|\d+[-.]\d+\s"))
    cells = _columns(source, lines, numbers, "\t" in text, len(CONLLU_FIELDS))
    columns = []
    for column in wanted:
        [at] = choose(source, CONLLU_FIELDS, [column]) if column.choice else [3]
        name, fields = CONLLU_FIELDS[at].upper(), ids | {"token": cells[1]}
        if set(cells[at]) == {"_"}:
            raise InputError(f"{source}: the {name} field is empty. Choose another column.")
        origin = f"{name} field (ranges and empty nodes left out)"
        read = Column(source, cells[at], numbers, origin, "line", breaks, cells[1])
        columns.append(replace(read, header="", fields=fields))
    return columns


def read_columns(source: str, text: str, wanted: Sequence[Wanted]) -> list[Column]:
    """A token a line, its labels last, and an empty line after each sentence."""
    lines, numbers, breaks, ids = _lines(text, COMMENT)
    # Tabs where they give regular columns, so that a token or label may hold a space.
    top = lines[:2000]
    by_tabs, by_blanks = ({len(_cells(line, tabs)) for line in top} for tabs in (True, False))
    are_tokens = len(by_blanks) == 1 and _mostly_end_in_tags(top)
    on_tabs = len(by_tabs) == 1 and all("\t" in line for line in top) and not are_tokens
    cells = _columns(source, lines, numbers, on_tabs)
    positions = by_position(source, len(cells), wanted)
    others = [each for at, each in enumerate(cells) if at not in positions]
    if len(others) > 1 and all(map(str.isdigit, others[0])):
        others.pop(0)  # the tokens' numbers
    return [
        replace(column, tokens=others[0] if others else None, fields=ids | column.fields)
        for column in columns_at(source, [], cells, positions, numbers, breaks)
    ]


def read_one_of_two(source: str, text: str, wanted: Wanted, all_texts: list[str]) -> Column:
    """The gold's or the predictions' own file, whose layout is judged from both files' texts."""
    is_one_row = "\n" not in text.strip() and text.count("\t") > 2  # of items, not of columns
    if (is_one_row or (wanted.may_be_empty and "\t" not in text)) and not wanted.number:
        return read_whole_lines(source, text)
    if not wanted.number and (lines_are_labels(all_texts) or lines_are_labels([text])):
        if not (separator := _separator_after_ids(all_texts)):
            return read_whole_lines(source, text)
        text = "\n".join(line.strip().replace(separator, "\t", 1) for line in text.split("\n"))
    return read_columns(source, text, [wanted])[0]


def read_whole_lines(source: str, text: str) -> Column:
    labels, numbers, breaks, _ = _lines(text, COMMENT)
    return Column(source, [*map(intern, labels)], numbers, "a label a line", breaks=breaks)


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


def _separator_after_ids(texts: Sequence[str]) -> str | None:
    """What follows the id, if every line of these files is an id of its own and then a label."""
    for separator in ",;| ":
        files = [[line.partition(separator) for line in _sample(text)] for text in texts]
        parts = [part for file in files for part in file]
        are_ids = all(label and re.fullmatch(r"[^\s\d]*\d\S*", name) for name, _, label in parts)
        are_unique = all(len(file) == len({name for name, *_ in file}) > 1 for file in files)
        # In "2 stars" and "5 stars" the numbers are the labels.
        if are_ids and are_unique and len({label for *_, label in parts}) > 1:
            return separator
    return None


def with_standard_comments(text: str) -> str:
    """A line that starts with # and is not shaped like the data becomes `# key = value`."""
    data = [line.split() for line in _sample(text) if not line.startswith("#")]
    if not data or "#" not in text:
        return text
    [(width, _)] = Counter(map(len, data)).most_common(1)
    labels = {row[-1] for row in data}
    ends_in_tags = all(map(_ANY_TAG.fullmatch, labels))
    lines, opens_sentence = text.split("\n"), True
    for number, line in enumerate(lines):
        if line.startswith("#") and not COMMENT.match(line):
            *others, last = line.split()
            is_data = (not others and last.strip("#")) or last in labels or _ANY_TAG.fullmatch(last)
            if not is_data and (ends_in_tags or (opens_sentence and len(others) + 1 != width)):
                found = _SENTENCE_ID.match(line)
                lines[number] = f"# sent_id = {found[1]}" if found else "# comment = skipped"
        opens_sentence = not line.strip() or bool(COMMENT.match(lines[number]))
    return "\n".join(lines)


def _sample(text: str) -> list[str]:
    lines = text[:SAMPLE_CHARACTERS].split("\n")
    if len(text) > SAMPLE_CHARACTERS:
        lines.pop()
    return [stripped for line in lines if (stripped := line.strip())]


def _lines(text: str, skipped: re.Pattern[str]) -> tuple[list[str], list[int], list[int], Fields]:
    """The items' lines and numbers, the items after an empty line, and the sentences' ids."""
    lines: list[str] = []
    numbers, breaks, ids, sentence = [], [], [], ""
    for number, line in enumerate(text.removesuffix("\n").split("\n"), 1):
        if not line or line.isspace():
            breaks.append(len(lines))
            sentence = ""
        elif not skipped.match(line):
            lines.append(line.strip(" \t"))
            numbers.append(number)
            ids.append(sentence)
        elif COMMENT.match(line) and (found := _SENTENCE_ID.match(line)):
            sentence = found[1]
    return lines, numbers, breaks, {"sent_id": ids} if all(ids) else {}


def _mostly_end_in_tags(lines: list[str]) -> bool:
    return sum(bool(TAG.fullmatch(line.split()[-1])) for line in lines) > len(lines) / 2


def _cells(line: str, on_tabs: bool) -> list[str]:
    # Not str.split(): a no-break space can be a token.
    cells = line.split("\t") if on_tabs and "\t" in line else line.replace("\t", " ").split(" ")
    return [cell.strip() for cell in cells if cell.strip(" ")]


def _columns(
    source: str, lines: list[str], numbers: list[int], on_tabs: bool, width: int = 0
) -> list[list[str]]:
    if not lines:
        raise InputError(f"{source} holds no labels.")
    rows = [_cells(line, on_tabs) for line in lines]
    width = width or Counter(map(len, rows)).most_common(1)[0][0]
    for number, row in zip(numbers, rows, strict=True):
        if len(row) != width:
            raise InputError(
                f"{source}, line {number} has {counted(len(row), 'column')}; expected {width}."
            )
    return [list(column) for column in zip(*rows, strict=True)]
