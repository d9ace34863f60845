"""The one decision: score if there is one plausible reading or all agree, and otherwise refuse.

Code that meets a doubt never guesses. It raises `Ambiguous` with the options that would settle
the doubt each way, and the input is scored again with each. So a flag that a refusal prints gives
exactly the reading that it stands beside.
"""

import shlex
from collections.abc import Callable
from typing import Any

from nlpeval.scoring.column import InputError
from nlpeval.scoring.report import Report
from nlpeval.tables import TableError

MOST_READINGS = 16
Options = dict[str, Any]  # keyword arguments of `score`


class Ambiguous(InputError):
    def __init__(self, question: str, readings: dict[str, Options]) -> None:
        """`readings` has the options for each answer to the question."""
        super().__init__(question)
        self.readings = readings


def one_reading(score_with: Callable[[Options], Report]) -> Report:
    """`score_with` scores the input with these options added to the caller's."""
    pending: list[tuple[list[str], Options]] = [([], {})]
    outcomes: list[tuple[list[str], Options, Report | InputError]] = []
    questions: dict[str, None] = {}
    while pending and len(outcomes) < MOST_READINGS:
        answers, options = pending.pop(0)
        try:
            outcomes.append((answers, options, score_with(options)))
        except Ambiguous as doubt:
            if any(options | more == options for more in doubt.readings.values()):
                raise  # no option settles it
            questions[str(doubt)] = None
            pending[:0] = [([*answers, a], options | more) for a, more in doubt.readings.items()]
        except (InputError, TableError) as error:
            outcomes.append((answers, options, InputError(str(error))))
    first, *others = results = [result for *_, result in outcomes]
    if isinstance(first, InputError) and not any(isinstance(each, Report) for each in others):
        raise first
    # The classes' scores fix every average.
    figures = [each.per_class if isinstance(each, Report) else None for each in results]
    if isinstance(first, Report) and not pending and figures.count(figures[0]) == len(figures):
        return first

    def worded(written: Callable[[Options], str]) -> str:
        lines = [f"{' '.join(questions)} The scores depend on it. Run again with one of these:"]
        for answers, options, result in outcomes:
            fault = f"; but {result}" if isinstance(result, InputError) else ""
            if not fault or len(figures) - figures.count(None) < 2:
                lines.append(f"  {written(options)}    ({', '.join(answers)}{fault})")
        return "\n".join(lines + ["  and so on"] * bool(pending))

    refused = InputError(worded(_as_flags))
    refused.in_notebook = worded(lambda given: ", ".join(f"{k}={v!r}" for k, v in given.items()))
    raise refused


def _as_flags(options: Options) -> str:
    words = []
    for name, value in options.items():
        words += [f"--{name.replace('_', '-')}", *([] if value is True else [value])]
    return shlex.join(words)
