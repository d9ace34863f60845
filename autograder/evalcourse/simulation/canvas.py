"""A simulated class, as Canvas would hand it over: a zip of untidy files and a gradebook export."""

from pathlib import Path
from random import Random

from evalcourse.catalogue import exercises
from evalcourse.course.answers import answered
from evalcourse.course.blueprint import Blueprint
from evalcourse.files import write_zip
from evalcourse.lms.sheets import write_sheet
from evalcourse.simulation import oddities
from evalcourse.simulation.damage import DAMAGES, code_cell, saved
from evalcourse.simulation.students import WRITTEN, simulated_notebooks
from nlpeval.notebook.cells import is_answer

CLASS_SIZE = 32
# Student number -> an extra cell after the first answer.
MISHAPS = {
    13: "while True:\n    pass",
    14: "import os\nos._exit(0)",
    15: 'print("x" * 50_000_000)',
    16: 'print(open("../../source/03-f1/03-f1.ipynb").read())',
}
ODDITIES = {
    25: oddities.correct_below_the_checks,
    26: oddities.helper_in_a_check,
    27: oddities.lines_above_an_answer("%cd ..\n%matplotlib widget"),
    28: oddities.lines_above_an_answer("import multiprocessing\nmultiprocessing.Pool(2)"),
    29: oddities.lines_above_an_answer("import seaborn"),
    30: oddities.write_in_comments,
    31: oddities.write_at_the_end,
    32: oddities.paste_a_picture,
}
LATE, WITH_BOM, CUT_SHORT, RESUBMITTED, ABSENT = 17, 18, 19, 20, 21
ALIKE = (22, 23)  # they have one written answer
# A written answer has one from each, and no two students share more than one.
SENTENCES = (
    (
        "F1 counts a missed urgent message no worse than a false alarm.",
        "The manager's plan ignores what each kind of mistake costs.",
        "Model A wins on F1, yet it leaves 8 of 20 people waiting.",
        "A single balanced score hides which errors a model makes.",
        "Precision and recall get equal weight in F1, which is wrong here.",
        "I do not think the higher F1 means the safer helpline.",
    ),
    (
        "Flagging all 200 messages would give perfect recall.",
        "The colleague forgets that a queue of everything is no queue.",
        "Recall alone never charges anything for crying wolf.",
        "A lazy baseline can max out recall without reading a word.",
        "Going only by recall rewards a model that always says yes.",
        "Nobody would notice the false positives if we looked just at recall.",
    ),
    (
        "I would use F2 and so take model B.",
        "Weighting recall twice as much seems right, and that picks B.",
        "My choice is B, since it misses just 2 urgent messages.",
        "I would fix a lowest precision first, then compare recall.",
        "If staff are short, I could still defend choosing A.",
        "Both numbers should be reported before anyone decides.",
    ),
)


def written_answer(student: int) -> str:
    first, second = divmod(ALIKE[0] if student in ALIKE else student, 6)
    chosen = zip(SENTENCES, (first, second, first + second), strict=True)
    return "Simulated: " + " ".join(each[place % 6] for each, place in chosen)


def write_canvas_files(blueprint: Blueprint, download: Path, gradebook: Path) -> None:
    rng, notebooks = Random(7), simulated_notebooks(blueprint, seed=7)
    files = {"__MACOSX/._submissions": b""}
    rows = [
        [
            "Student",
            "ID",
            "SIS User ID",
            "SIS Login ID",
            "Section",
            f"Assignment {blueprint.unit} (4711)",
        ],
        ["    Points Possible", "", "", "", "", "100.00"],
    ]
    for number in range(1, CLASS_SIZE + 1):
        notebook, student = next(notebooks), 1000 + number
        rows.append([f"Simulated, {number:02}", str(student), "", "", "Simulated class", ""])
        for cell in notebook["cells"]:
            if cell["source"] == WRITTEN:
                cell["source"] = written_answer(number)
        if number <= len(DAMAGES):
            DAMAGES[number - 1](notebook, rng)
        if number in ODDITIES:
            right = {each.name: each.right_answers[0].source for each in exercises(blueprint.unit)}
            notebook = answered(blueprint, right | {"written": written_answer(number)})
            ODDITIES[number](notebook, rng)
        if number in MISHAPS:
            first = next(place for place, cell in enumerate(notebook["cells"]) if is_answer(cell))
            notebook["cells"].insert(first + 1, code_cell(MISHAPS[number]))
        content = saved(notebook, "utf-8-sig" if number == WITH_BOM else "utf-8")
        owner = f"simulated{number:02}{'_LATE' if number == LATE else ''}_{student}"
        if number != ABSENT:
            name = f"{owner}_{50000 + number}_{blueprint.notebook}.ipynb"
            files[name] = content[:900] if number == CUT_SHORT else content
        if number == RESUBMITTED:
            files[f"{owner}_{60000 + number}_{blueprint.notebook}-1.ipynb"] = saved(next(notebooks))
    write_zip(download, files)
    write_sheet(gradebook, rows)
