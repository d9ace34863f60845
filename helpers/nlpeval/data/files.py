"""Read the written texts in texts/ and the systems' outputs in predictions/."""

import csv
import json
import tomllib
from pathlib import Path
from typing import Any

TEXTS = Path(__file__).parent / "texts"
PREDICTIONS = Path(__file__).parent / "predictions"


def read_lines(name: str) -> list[str]:
    return (TEXTS / f"{name}.txt").read_text(encoding="utf-8").splitlines()


def read_table(name: str) -> list[dict[str, str]]:
    with (TEXTS / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def read_tagged(name: str) -> tuple[list[list[str]], list[list[str]]]:
    """Tokens and tags from a sentence a line of token/TAG pairs; a bare token is tagged O."""
    sentences = [[pair.partition("/") for pair in line.split()] for line in read_lines(name)]
    return (
        [[token for token, _, _ in sentence] for sentence in sentences],
        [[tag or "O" for _, _, tag in sentence] for sentence in sentences],
    )


def read_questions() -> list[tuple[str, str, list[str]]]:
    """Each question as (context, question, accepted answers)."""
    passages = read_toml("questions")["passages"]
    return [
        (passage["context"], item["question"], item["answers"])
        for passage in passages
        for item in passage["questions"]
    ]


def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads((TEXTS / f"{name}.toml").read_text(encoding="utf-8"))


def read_predictions(name: str) -> dict[str, list[Any]]:
    """Each system's outputs, in the order of the texts."""
    systems = json.loads((PREDICTIONS / f"{name}.json").read_text(encoding="utf-8"))
    return {system: record["outputs"] for system, record in systems.items()}
