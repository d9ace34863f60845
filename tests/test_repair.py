"""The repair that the grader and `nlpeval check` share, on an assignment of six cells."""

import pytest

from nlpeval.notebook.corrections import with_second_tries
from nlpeval.notebook.pieces import Slot
from nlpeval.notebook.repair import repair

STUB, BOX = "def f():\n    raise NotImplementedError()", "YOUR ANSWER HERE"
ASK = "Say in your own words why the two scores differ."
MINE, CHECK, SETUP = "def f(): return 1", "assert f()", "import math"


def cell(text, name="", kind="code", **data):
    metadata = {"nbgrader": {"grade_id": name, **data}} if name else {}
    return {"cell_type": kind, "id": name or text, "metadata": metadata, "source": text}


def prose(text, name=""):
    return cell(text, name, "markdown", solution=True, grade=True, points=1)


setup, blank = cell(SETUP, "setup"), cell(STUB, "f", solution=True)
test, ask, box = cell(CHECK, "f-main", grade=True, points=1), prose(ASK), prose(BOX, "box")
end = cell("print()", "end")
mine = blank | {"source": MINE}
SLOTS = [
    Slot(setup, SETUP, ["math"]),
    Slot(blank, STUB, ["f"], ["f"], exercise="f"),
    Slot(test, CHECK, exercise="f"),
    Slot(ask, ASK),
    Slot(box, BOX, exercise="box"),
    Slot(end, "print()"),
]


@pytest.mark.parametrize(
    ("handed_in", "run"),
    [
        ([setup, mine, test], [SETUP, MINE, CHECK]),
        ([mine], [SETUP, MINE, CHECK]),
        ([setup, test, mine], [SETUP, MINE, CHECK]),
        ([setup, mine | {"cell_type": "markdown"}, test], [SETUP, MINE, CHECK]),
        ([setup, blank, test, cell(MINE)], [SETUP, STUB, MINE, CHECK]),
        ([setup, mine, test | {"source": f"x = 1\n{CHECK}"}], [SETUP, MINE, "x = 1\n", CHECK]),
        ([setup, mine, test, cell("def f(): 2")], [SETUP, MINE, CHECK, "def f(): 2", CHECK]),
        ([setup, mine, test, cell("f = g")], [SETUP, MINE, CHECK, "f = g", CHECK]),
        (
            [setup, mine | {"source": f"{MINE}\n{CHECK}\nx = 2"}],
            [SETUP, f"{MINE}\n", CHECK, "\nx = 2"],
        ),
        ([setup, mine, test, cell("g = f()")], [SETUP, MINE, CHECK, "g = f()"]),
    ],
)
def test_what_runs_and_in_which_order(handed_in, run):
    pieces, _ = repair([*handed_in, ask, box, end], SLOTS)
    code = [piece.text for piece in with_second_tries(pieces, SLOTS) if piece.kind == "code"]
    assert code == [*run, "print()"]
    assert sorted(piece.slot for piece in pieces if piece.bears_id) == [0, 1, 2, 4, 5]


@pytest.mark.parametrize(
    ("ending", "answer", "in_doubt"),
    [
        ([ask, box, end], BOX, False),
        ([ask, prose("", "box"), end], BOX, False),
        ([ask | {"source": ASK.replace("Say", "Explain")}, box, end], BOX, False),
        ([ask, box, end, cell("print(f())  # try it")], BOX, False),
        ([prose("**Name:** Simulated Student"), ask, box, end], BOX, False),
        ([ask, prose("Mine.", "box"), end, prose("A note.")], "Mine.", False),
        ([ask, box, prose("Mine."), end], "Mine.", False),
        ([ask, box, end, prose("B")], "B", True),
        ([prose("因为漏报"), ask, box, end], "因为漏报", True),
        ([ask | {"source": f"{ASK} Misses cost more."}, box, end], "Misses cost more.", True),
        ([ask, box, cell("# Misses cost more."), end], "Misses cost more.", True),
        ([ask, box, cell("Misses cost more."), end], "Misses cost more.", True),
        (
            [ask, box, cell("'It is misses that cost more.'"), end],
            "It is misses that cost more.",
            True,
        ),
        ([ask, box, end | {"source": "print()\n# Misses cost more."}], "Misses cost more.", True),
    ],
)
def test_the_written_answer(ending, answer, in_doubt):
    pieces, _ = repair([setup, mine, test, *ending], SLOTS)
    (found,) = [piece for piece in pieces if piece.slot == 4 and piece.bears_id]
    assert (found.text, bool(found.doubt)) == (answer, in_doubt)
