"""Write systems' outputs where nlpeval.data reads them."""

import argparse
import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from nlpeval.data.files import PREDICTIONS

DECIMALS = 6


class Run(NamedTuple):
    """One system's outputs, with the model and the revision or library version that made them."""

    model: str
    revision: str
    outputs: Sequence[object]


def save(name: str, runs: dict[str, Run]) -> None:
    # An output a line, so that a diff shows which items changed.
    records = [
        f'"{system}": {{"model": {json.dumps(run.model)}, '
        f'"revision": "{run.revision}", "outputs": [\n'
        + ",\n".join(json.dumps(output, ensure_ascii=False) for output in run.outputs)
        + "\n]}"
        for system, run in runs.items()
    ]
    path = PREDICTIONS / f"{name}.json"
    path.write_text("{\n" + ",\n".join(records) + "\n}\n", encoding="utf-8")
    print(f"Wrote {path.name}")


def remake(makers: Sequence[Callable[[], dict[str, Run]]], description: str) -> None:
    """Make and save the sets that the command line names, or all of them."""
    sets = {make.__name__: make for make in makers}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("names", nargs="*", metavar="SET", help=", ".join(sets))
    names = parser.parse_args().names or list(sets)
    if unknown := [name for name in names if name not in sets]:
        parser.error(f"no set called {unknown[0]}; choose from {', '.join(sets)}")
    for name in names:
        save(name, sets[name]())
