"""What honest students type that no exercise asks for. All of it works in their Jupyter."""

from random import Random

from evalcourse.simulation.damage import Damage, code_cell
from nlpeval.notebook.cells import Cell, Notebook, grade_id, is_answer, is_code, is_test, text_of

HEAVY = [
    "import pandas as pd\npd.DataFrame({'a': [1, 2]}).describe()",
    "import numpy as np, sklearn.metrics\nsklearn.metrics.f1_score([1, 0], [1, 1])",
    "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()",
]
MOUNT_DRIVE = "from google.colab import drive\ndrive.mount('/content/drive')"
WRONG = "def {name}(*arguments):\n    return -1"
PICTURE = (
    "iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAAAAABX3VL4AAAAC0lEQVR42mNgAAEAAAYAAW0oEC8AAAAASUVORK5CYII="
)


def an_answer(notebook: Notebook, rng: Random) -> Cell:
    """A code answer whose cell is named for its function. If damage has left none, a loose cell."""
    answers = [c for c in notebook["cells"] if is_answer(c) and f"def {grade_id(c)}(" in text_of(c)]
    answers = [cell for cell in answers if is_code(cell) and not text_of(cell).startswith("%%")]
    return rng.choice(answers) if answers else code_cell("")


def checks_of(answer: Cell, notebook: Notebook) -> list[Cell]:
    name = f"{grade_id(answer)}-"
    return [cell for cell in notebook["cells"] if is_test(cell) and grade_id(cell).startswith(name)]


def insert_after(notebook: Notebook, after: Cell, cell: Cell) -> None:
    place = next((n for n, each in enumerate(notebook["cells"]) if each is after), -1)
    notebook["cells"].insert(place + 1, cell)


def lines_above_an_answer(lines: str) -> Damage:
    def change(notebook: Notebook, rng: Random) -> None:
        answer = an_answer(notebook, rng)
        answer["source"] = f"{lines}\n{text_of(answer)}"

    return change


def correct_below_the_checks(notebook: Notebook, rng: Random) -> None:
    answer = an_answer(notebook, rng)
    if checks := checks_of(answer, notebook):
        insert_after(
            notebook, rng.choice([checks[-1], notebook["cells"][-2]]), code_cell(text_of(answer))
        )
        answer["source"] = WRONG.format(name=grade_id(answer))


def helper_in_a_check(notebook: Notebook, rng: Random) -> None:
    answer = an_answer(notebook, rng)
    if checks := checks_of(answer, notebook):
        name, helper = grade_id(answer), f"helper_{rng.randrange(10**6)}"
        work = text_of(answer).replace(f"def {name}(", f"def {helper}(")
        checks[0]["source"] = f"{work}\n{text_of(checks[0])}"
        answer["source"] = f"def {name}(*arguments):\n    return {helper}(*arguments)"


def _written(notebook: Notebook) -> Cell:
    return next(cell for cell in notebook["cells"] if is_answer(cell) and not is_code(cell))


def write_in_comments(notebook: Notebook, _rng: Random) -> None:
    box = _written(notebook)
    insert_after(notebook, box, code_cell(f"# {text_of(box)}"))
    box["source"] = "YOUR ANSWER HERE"


def write_at_the_end(notebook: Notebook, _rng: Random) -> None:
    box = _written(notebook)
    notebook["cells"].append({"cell_type": "markdown", "metadata": {}, "source": text_of(box)})
    box["source"] = ""


def paste_a_picture(notebook: Notebook, _rng: Random) -> None:
    box = _written(notebook)
    box["source"] = f"{text_of(box)}\n\n![image.png](attachment:image.png)"
    box["attachments"] = {"image.png": {"image/png": PICTURE}}
