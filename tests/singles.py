"""Looking inside a single-file notebook, and at what students are told to run."""

import ast
import base64
import builtins
import io
import re
import symtable
import zipfile
import zlib

from nbformat.v4 import new_code_cell

from courses import OTHER_UNIT, ROOT
from nlpeval.notebook.cells import grade_id, is_code, text_of


def carried(text):
    """The files in a set-up cell: name -> content."""
    found = re.search(r"(?s)await _nlpeval_set_up\('''(.*?)'''", text)
    if not found:
        return {}
    packed = base64.b64decode(found[1].replace("\\n", ""))  # it passes over JSON's punctuation
    with zipfile.ZipFile(io.BytesIO(zlib.decompress(packed))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _letters(text):
    """The same however the text was indented, quoted or escaped."""
    return re.sub(r"\\+n|\W", "", text)


def secrets_of(course, unit):
    """Each solution, hidden test and model answer of the unit."""
    master = "\n".join("".join(cell["source"]) for cell in course.master(unit)["cells"])
    regions = re.findall(r"(?s)BEGIN (?:SOLUTION|HIDDEN TESTS)(.*?)END (?:SOLUTION|HIDDEN)", master)
    assert len(regions) > 5
    # A one-line solution may also be a line of a lesson.
    return [secret for secret in map(_letters, regions) if len(secret) > 60]


def secrets_in(text, secrets):
    inside = [content.decode(errors="replace") for content in carried(text).values()]
    letters = _letters("".join([text, *inside]))
    return [secret for secret in secrets if secret in letters]


def answered(notebook, answers):
    """The notebook with these cells typed in, by grade id."""
    cells = [
        cell | {"source": answers.get(grade_id(cell), cell["source"])} for cell in notebook["cells"]
    ]
    return notebook | {"cells": cells}


GUIDE = (ROOT / "docs/student/guide.md").read_text("utf-8")
NOT_RUN = ("import evaluate", "corpora.download(NAME)")  # they need the internet
# The files that lesson 10 has students imagine.
OWN_FILES = {
    "results.csv": "gold,predicted\na,a\nb,a\n",
    **dict.fromkeys(["gold.txt", "svm.txt"], "a\nb\na\n"),
    **dict.fromkeys(["predicted.txt", "bert.txt"], "a\nb\nb\n"),
    **dict.fromkeys(["gold.conll", "predicted.conll"], "Ada\tB-PER\nran\tO\n"),
    **dict.fromkeys(["gold.conllu", "predicted.conllu"], "1\tGo\tgo\tVERB" + "\t_" * 6 + "\n\n"),
}


def names_in(code):
    """The global names that the code binds, and those that it only reads."""
    symbols = symtable.symtable(code, "cell", "exec").get_symbols()
    bound = {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
    return bound, {each.get_name() for each in symbols} - bound - set(dir(builtins))


def snippets(prose, defined):
    """The code in Markdown that can be run as it stands, or that uses the course's data."""
    found = []
    for block, span in re.findall(r"(?s)```python\n(.*?)```|```.*?```|`([^`\n]+)`", prose):
        code = block or span
        is_call = re.search(r"\w\(.*\)|import ", span)
        is_a_mention = re.search(r"^raise|\.\.\.|^\w+\(\)$", span)  # such as the method `table()`
        if not (block or is_call) or is_a_mention or code.startswith(NOT_RUN):
            continue
        try:
            bound, read = names_in(ast.unparse(ast.parse(code)))
        except SyntaxError:
            assert not block
            continue
        if block or read <= defined or read & {"data", "prompted"}:
            found.append(code)
            defined |= bound
    return found


def with_snippets(notebook, guide=False):
    """Each snippet gets a cell: in a lesson under its prose, in an assignment after the answers."""
    is_lesson = not any(map(grade_id, notebook["cells"]))
    cells, defined, waiting = [], set(), []

    def add(prose):
        for code in snippets(prose, defined):
            cells.append(new_code_cell(code, id=f"snippet-{len(cells)}"))

    for cell in notebook["cells"]:
        if cell["id"] == "progress":
            add("\n".join(waiting))
        cells.append(cell)
        if is_code(cell) and not cell["id"].startswith("nlpeval-"):
            defined |= names_in(text_of(cell))[0]
            if guide and cell["id"] == "setup":
                add(GUIDE)
        elif is_lesson:
            add(text_of(cell))
        elif not is_code(cell):
            waiting.append(text_of(cell))
    return notebook | {"cells": cells}


def worked(course, notebook):
    """An assignment with its solutions and its snippets, and in the guide's unit the guide's."""
    solved = answered(notebook, course.solutions)
    return with_snippets(solved, guide=course.unit == OTHER_UNIT)


def assert_all_is_right(unit, printed):
    """`printed` has what each cell of `worked` printed, by id."""
    assert re.search(r"\b(\d+) of \1 exercises pass", printed["progress"]), printed["progress"]
    if "nlpeval-check" in printed:
        assert re.search(r"\b(\d+) of \1 points", printed["nlpeval-check"])
    if unit == OTHER_UNIT:
        (promised,) = re.findall(r"(?s)```text\n(.*?)```", GUIDE)
        assert promised in "".join(printed.values())


def numbers(text):
    return [round(float(number), 9) for number in re.findall(r"\d+(?:\.\d+)?", text)]
