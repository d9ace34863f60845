"""What editors and hurried students do to a notebook. None of it changes what the answers earn."""

import json
from collections.abc import Callable
from copy import deepcopy
from random import Random

from nlpeval.notebook.cells import Cell, Notebook, is_answer, is_code, is_test, text_of

Damage = Callable[[Notebook, Random], None]


def code_cell(source: str) -> Cell:
    return {
        "cell_type": "code",
        "metadata": {},
        "source": source,
        "outputs": [],
        "execution_count": None,
    }


def _pick(notebook: Notebook, rng: Random, wanted: Callable[[Cell], bool]) -> list[int]:
    """The place of one such cell, or of none if earlier damage has left none."""
    places = [place for place, cell in enumerate(notebook["cells"]) if wanted(cell)]
    return rng.sample(places, min(1, len(places)))


def _code_answer(cell: Cell) -> bool:
    return is_answer(cell) and is_code(cell)


def copy_answer(notebook: Notebook, rng: Random) -> None:
    for place in _pick(notebook, rng, is_answer):
        notebook["cells"].insert(place + 1, deepcopy(notebook["cells"][place]))


def split_answer(notebook: Notebook, rng: Random) -> None:
    for place in _pick(notebook, rng, _code_answer):
        cell = notebook["cells"][place]
        head, keyword, rest = ("\n" + text_of(cell)).rpartition("\ndef ")
        if keyword:
            halves = [f"# My answer{head}", f"def {rest}"]
            notebook["cells"][place : place + 1] = [deepcopy(cell) | {"source": h} for h in halves]


def retype_answer(notebook: Notebook, rng: Random) -> None:
    for place in _pick(notebook, rng, lambda cell: _code_answer(cell) and "def " in text_of(cell)):
        notebook["cells"][place] = code_cell(text_of(notebook["cells"][place]))


def answer_as_markdown(notebook: Notebook, rng: Random) -> None:
    for place in _pick(notebook, rng, _code_answer):
        cell = notebook["cells"][place]
        cell["cell_type"] = "markdown"
        del cell["outputs"], cell["execution_count"]


def delete_test(notebook: Notebook, rng: Random) -> None:
    for place in _pick(notebook, rng, is_test):
        del notebook["cells"][place]


def edit_test(notebook: Notebook, rng: Random) -> None:
    for place in _pick(notebook, rng, is_test):
        notebook["cells"][place]["source"] = "assert True"


def delete_first_code(notebook: Notebook, _rng: Random) -> None:
    cells = notebook["cells"]
    cells[:] = [cell for cell in cells if not text_of(cell).startswith("from nlpeval")]


def move_cell(notebook: Notebook, rng: Random) -> None:
    cells = notebook["cells"]
    for place in _pick(notebook, rng, lambda cell: is_test(cell) or _code_answer(cell)):
        if is_test(cells[place]) or text_of(cells[place]).startswith(("def ", "import ", "from ")):
            cells.insert(rng.randrange(len(cells)), cells.pop(place))


def strip_metadata(notebook: Notebook, _rng: Random) -> None:
    for cell in notebook["cells"]:
        cell["metadata"] = {}


def strip_ids(notebook: Notebook, _rng: Random) -> None:
    notebook["nbformat_minor"] = 2
    for cell in notebook["cells"]:
        cell.pop("id", None)


def save_elsewhere(notebook: Notebook, _rng: Random) -> None:
    notebook["metadata"] = {"kernelspec": {"name": "conda-base-py", "display_name": "base"}}
    for cell in notebook["cells"]:
        cell["source"] = text_of(cell).replace("\r", "").replace("\n", "\r\n").splitlines(True)


DAMAGES: list[Damage] = [
    copy_answer,
    split_answer,
    retype_answer,
    answer_as_markdown,
    delete_test,
    edit_test,
    delete_first_code,
    move_cell,
    strip_metadata,
    strip_ids,
    save_elsewhere,
]


def saved(notebook: Notebook, encoding: str = "utf-8") -> bytes:
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode(encoding)
