"""The evidence of a failed case that holds a table or a plot, which no single line could show."""

from typing import Any

from nlpeval.checks.calls import Arguments, Outcome
from nlpeval.checks.values import Compound, plain, written

LONGEST_VALUE = 200


def holds_compound(case: Arguments, want: Outcome) -> bool:
    return any(isinstance(value, Compound) for value in (*plain(case), want.value))


def _block(lead: str, value: Any) -> list[str]:
    if isinstance(value, Compound):
        return [lead, *(f"    {line}" for line in value.lines())]
    return [f"{lead} {written(value, 4)[:LONGEST_VALUE]}."]


def laid_out(
    name: str, parameters: list[str], case: Arguments, got: Outcome | None, want: Outcome
) -> str:
    names = parameters or [f"argument_{place}" for place in range(1, len(case) + 1)]
    given = dict(zip(names, plain(case), strict=False))
    tables = {each: value for each, value in given.items() if isinstance(value, Compound)}
    listed = [each if each in tables else f"{each}={written(given[each], 4)}" for each in given]
    lines = [f"The call was {name}({', '.join(listed)})."]
    for each, value in tables.items():
        lines += _block(f"{each} was", value)
    if got is None:
        lines.append("It did not give what was expected.")
    elif got.error:
        lines.append(f"It raised {got.error} ({got.detail}).")
    else:
        lines += _block("It returned", got.value)
    lines += (
        [f"Expected it to raise {want.error}."] if want.error else _block("Expected", want.value)
    )
    return "\n".join(lines)
