"""Write systems' outputs where nlpeval.data reads them."""

import json
from collections.abc import Sequence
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
