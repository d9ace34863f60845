"""Put values and failed cases into words."""

import textwrap
from typing import Any

from nlpeval.checks.calls import Arguments, Outcome
from nlpeval.checks.laid_out import holds_compound, laid_out
from nlpeval.checks.values import written

LONGEST_VALUE = 300


def wrapped(line: str, indent: str = "  ") -> str:
    """JupyterLab would break a long line in the middle of a word."""
    return textwrap.fill(
        line, 90, initial_indent=indent, subsequent_indent="  ", break_on_hyphens=False
    )


def shown(value: Any, digits: int = 4) -> str:
    text = written(value, digits)
    return text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + " ..."


def evidence(name: str, parameters: list[str], case: Arguments, got: Outcome, want: Outcome) -> str:
    if holds_compound(case, want):
        return laid_out(name, parameters, case, got, want)
    names = [f"{parameter}=" for parameter in parameters] + [""] * len(case)
    call = f"{name}({', '.join(n + shown(value) for n, value in zip(names, case, strict=False))})"
    digits = 4 if shown(got.value) != shown(want.value) else 10
    did = (
        f"raised {got.error} ({got.detail})"
        if got.error
        else f"returned {shown(got.value, digits)}"
    )
    wanted = f"it to raise {want.error}" if want.error else shown(want.value, digits)
    return f"{call} {did}; expected {wanted}."


def wanted_of(name: str, case: Arguments, want: Outcome) -> str:
    """A failed case, with nothing of what the student's code did."""
    if holds_compound(case, want):
        return laid_out(name, [], case, None, want)
    call = f"{name}({', '.join(written(value, 6) for value in case)})"
    wanted = f"raise {want.error}" if want.error else f"return {shown(want.value)}"
    return f"{call} should {wanted}, and does not."
