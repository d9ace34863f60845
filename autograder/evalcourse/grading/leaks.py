"""Whether a submission holds parts of the master that no student was given. It costs no marks."""

from evalcourse.course.blueprint import Blueprint
from nlpeval.notebook.cells import Cell, squeezed, text_of

FROM_THE_MASTER = "it holds the master's {}; look into how it got them (no marks were taken)"
SHORTEST = 40  # characters; a student could write anything shorter by chance


def copied_from_master(cells: list[Cell], blueprint: Blueprint) -> list[str]:
    theirs, found = squeezed("".join(map(text_of, cells))), []
    for slot in blueprint.slots:
        if slot.is_test:
            given = set(slot.visible.splitlines())
            hidden = [line for line in slot.text.splitlines() if line not in given]
            secret, kind = (
                "".join(line for line in hidden if "HIDDEN TESTS" not in line),
                "hidden tests",
            )
        else:
            secret, kind = slot.model_answer.partition("\n\n")[0], "model answer"
        if len(secret := squeezed(secret)) >= SHORTEST and secret in theirs:
            found.append(kind)
    return [FROM_THE_MASTER.format(" and ".join(dict.fromkeys(found)))] if found else []
