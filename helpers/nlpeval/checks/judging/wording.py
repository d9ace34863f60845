"""Put values and failed cases into words."""

import textwrap
from typing import Any

from nlpeval.checks.judging.calls import Arguments, Outcome
from nlpeval.checks.judging.plain import plain
from nlpeval.checks.judging.steps import ENDLESS
from nlpeval.checks.values import Compound, OneOf, written

LONGEST_VALUE = 300


def wrapped(line: str, indent: str = "  ") -> str:
    """JupyterLab would break a long line in the middle of a word."""
    return textwrap.fill(
        line, 90, initial_indent=indent, subsequent_indent="  ", break_on_hyphens=False
    )


def shown(value: Any, digits: int = 4) -> str:
    if isinstance(value, OneOf):
        text = " or ".join([*(shown(each, digits) for each in value.values), *value.errors])
        return f"{text}, give or take {value.within}" if value.within else text
    text = written(value, digits)
    return text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + " ..."


def _is_block(value: Any) -> bool:
    return isinstance(value, Compound) and not isinstance(value, OneOf)


def crash_of(got: Outcome) -> str:
    if got.error == ENDLESS:
        return "was still running, and was stopped"
    return f"raised {got.error} ({got.detail})"


def _holds_compound(case: Arguments, want: Outcome) -> bool:
    return any(map(_is_block, (*plain(case), want.value)))


def _block(lead: str, value: Any) -> list[str]:
    if _is_block(value):
        return [lead, *(f"    {line}" for line in value.lines())]
    return [f"{lead} {shown(value)}."]


def _laid_out(
    name: str, parameters: list[str], case: Arguments, got: Outcome | None, want: Outcome
) -> str:
    """No single line could show a table or a plot."""
    names = parameters or [f"argument_{place}" for place in range(1, len(case) + 1)]
    given = dict(zip(names, plain(case), strict=False))
    tables = {each: value for each, value in given.items() if isinstance(value, Compound)}
    listed = [each if each in tables else f"{each}={written(given[each], 4)}" for each in given]
    lines = [f"The call was {name}({', '.join(listed)})."]
    for each, value in tables.items():
        lines += _block(f"{each} was", value)
    if got and _is_block(got.value) and _block("", got.value) == _block("", want.value):
        return "\n".join(lines + _block("Like the expected result, yours shows", got.value))
    if got is None:
        lines.append("It did not give what was expected.")
    elif got.error:
        lines.append(f"It {crash_of(got)}.")
    else:
        lines += _block("It returned", got.value)
    ends = [f"Expected it to raise {want.error}."] if want.error else _block("Expected", want.value)
    return "\n".join(lines + ends)


def evidence(name: str, parameters: list[str], case: Arguments, got: Outcome, want: Outcome) -> str:
    if _holds_compound(case, want):
        return _laid_out(name, parameters, case, got, want)
    names = [f"{parameter}=" for parameter in parameters] + [""] * len(case)
    call = f"{name}({', '.join(n + shown(value) for n, value in zip(names, case, strict=False))})"
    digits = 4 if shown(got.value) != shown(want.value) else 10
    did = crash_of(got) if got.error else f"returned {shown(got.value, digits)}"
    wanted = f"it to raise {want.error}" if want.error else shown(want.value, digits)
    return f"{call} {did}; expected {wanted}."


def wanted_of(name: str, case: Arguments, want: Outcome) -> str:
    """A failed case, with nothing of what the student's code did."""
    if _holds_compound(case, want):
        return _laid_out(name, [], case, None, want)
    call = f"{name}({', '.join(written(value, 6) for value in case)})"
    wanted = f"raise {want.error}" if want.error else f"return {shown(want.value)}"
    return f"{call} should {wanted}, and does not."
