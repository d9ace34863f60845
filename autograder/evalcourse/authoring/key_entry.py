"""Choose an exercise's visible cases, and record what the solution and each mistake give on them.

The checks get the hidden tests' kinds of input, and never their inputs. Cases are added until every
mutant and catalogued answer that fails a hidden test fails the check above it too, and until the
check spans that test's sizes and kinds of value.
"""

import inspect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from evalcourse.authoring.case_traits import Span, spanning
from evalcourse.authoring.draws import Draw, Draws, draws_of
from evalcourse.authoring.milestones import milestones
from evalcourse.authoring.mutants import mutants_of
from evalcourse.catalogue import SCORERS, Exercise, Function
from evalcourse.errors import CourseError
from nlpeval.checks.judging.calls import Arguments, Outcome, agree, run_cases
from nlpeval.checks.judging.exercise_key import Key
from nlpeval.checks.judging.plain import plain
from nlpeval.checks.judging.seals import sealed
from nlpeval.checks.judging.steps import Meter
from nlpeval.checks.values import Compound, OneOf, is_number, size_of, written
from nlpeval.notebook.cells import Notebook, defined_names, is_answer, text_of

CHECKED = (12, 6)  # the fewest drawn cases in the check of the main case, and of the edge cases
FURTHER = (11, 10)  # drawn cases that only explain a failure
FURTHER_IF_SLOW = (7, 2)
MUTANT_LINES = 50_000
LONGEST_CASE = 4000  # characters


class Suspect(NamedTuple):
    title: str
    function: Function


def _passes(function: Function, draws: Iterable[Draw]) -> bool:
    return all(agree(run_cases(function, [d.case], [])[0], d.want) for d in draws)


def _answer_cell(name: str, master: Notebook) -> str:
    cells = (text_of(cell) for cell in master["cells"] if is_answer(cell))
    return next((source for source in cells if name in defined_names(source)), "")


def _mutants(name: str, source: str, namespace: dict[str, Any]) -> Iterator[Suspect]:
    with suppress(SyntaxError):  # a cell with magics
        for mutant, change in mutants_of(source, name).items():
            names = dict(namespace)
            with suppress(Exception):
                exec(mutant, names)
                stoppable = partial(Meter(names, MUTANT_LINES).run, names[name])
                yield Suspect(f"the solution with {change}", stoppable)


def _of_each_kind(draws: list[Draw]) -> Iterator[Draw]:
    """One of each kind in turn, starting with the smallest of each."""
    kinds = defaultdict(list)
    for draw in draws:
        kinds[draw.kind].append(draw)
    for same_kind in kinds.values():
        same_kind.insert(0, same_kind.pop(same_kind.index(min(same_kind, key=_size))))
    return (draw for turn in zip_longest(*kinds.values()) for draw in turn if draw)


def _size(draw: Draw) -> int:
    return size_of(draw.case)


def _tolerance(draw: Draw) -> float:
    return draw.want.value.within if isinstance(draw.want.value, OneOf) else 0


def _with_tolerance(outcome: Outcome, within: float) -> Outcome:
    """An estimate depends on how it is sampled, so any number this near to it counts."""
    estimated = within and is_number(outcome.value)
    return Outcome(OneOf([outcome.value], within=within)) if estimated else outcome


def _with_solutions_results(
    given: Iterable[Arguments], solution: Function, within: float
) -> list[Draw]:
    cases = [plain(tuple(case)) for case in given]
    pairs = zip(cases, run_cases(solution, cases, []), strict=True)
    return [Draw(case, _with_tolerance(want, within), (-1, 0)) for case, want in pairs]


class _Part:
    def __init__(
        self, given: list[Draw], draws: Draws, solution: Function, answers: list[Function]
    ) -> None:
        self.checked = given
        self.further: list[Draw] = []
        self.hidden, self.solution = draws.hidden, solution
        known = {draw.text for draw in self.checked}
        spare = [d for d in draws.spare if d.text not in known and len(d.text) <= LONGEST_CASE]
        self.kinds = len({draw.kind for draw in spare})
        self.spare = list(_of_each_kind(spare))
        # Another seed can stray into an edge case, which must not cost the main case's marks.
        self.passing_answers = [f for f in answers if _passes(f, [*self.checked, *self.hidden])]
        self.judged: dict[str, bool] = {}

    def _is_fair(self, draw: Draw) -> bool:
        if draw.text not in self.judged:
            functions = [self.solution, *self.passing_answers]
            self.judged[draw.text] = all(_passes(function, [draw]) for function in functions)
        return self.judged[draw.text]

    def take(self, count: int, into: list[Draw]) -> None:
        for draw in list(islice(filter(self._is_fair, self.spare), count)):
            self.spare.remove(draw)
            into.append(draw)

    def add_case_against(self, function: Function) -> None:
        """If the hidden test fails this and the check does not, add the smallest case that does."""
        if _passes(function, self.checked) and not _passes(function, self.hidden):
            failing = (d for d in sorted(self.spare, key=_size) if not _passes(function, [d]))
            if draw := next(filter(self._is_fair, failing), None):
                self.spare.remove(draw)
                self.checked.append(draw)

    def span(self, draws: Draws, parameters: list[str]) -> None:
        def usable(draw: Draw) -> bool:
            return len(draw.text) <= LONGEST_CASE and self._is_fair(draw)

        self.checked += spanning(draws, self.checked, parameters, usable)
        checked = {draw.text for draw in self.checked}
        self.spare = [draw for draw in self.spare if draw.text not in checked]


def _accepted_outcome(draw: Draw, outcomes: Iterable[Outcome]) -> Outcome:
    """One outcome for those of the solution and its alternatives, and for a hidden test's OneOf."""
    if _tolerance(draw):
        return draw.want
    first, *others = outcomes
    if isinstance(draw.want.value, OneOf):
        others += map(Outcome, draw.want.value.values)
        others += [Outcome(error=name) for name in draw.want.value.errors]
    if not (others := [each for each in others if not agree(each, first)]):
        return first
    values = {written(each.value): each.value for each in (first, *others) if not each.error}
    errors = sorted({each.error for each in (first, *others)} - {""})
    return Outcome(OneOf(list(values.values()), errors))


def _mistakes(exercise: Exercise, results: Any, expected: list[str]) -> Iterator[dict[str, Any]]:
    seen = {str(expected): "the solution"}
    for wrong in exercise.wrong_answers:
        outcomes = results(wrong.gives or wrong.function)
        twin = seen.setdefault(str(outcomes), wrong.mistake)
        if twin != wrong.mistake:
            raise CourseError(
                f"{exercise.name}: no visible case tells {wrong.mistake} from {twin}. Add one."
            )
        pairs = zip(outcomes, expected, strict=True)
        yield {
            "name": wrong.mistake,
            "message": wrong.message,
            "section": wrong.section,
            "outcomes": ["" if got == want else got for got, want in pairs],
        }


def _is_slow(exercise: Exercise, solution: Function) -> bool:
    """A call that takes or gives a table or a plot costs a thousand times more than others."""
    case = plain(tuple(next(iter(exercise.cases), ())))
    values = *case, run_cases(solution, [case], [])[0].value
    return any(isinstance(value, Compound) for value in values)


def _sources(exercise: Exercise, master: Notebook) -> list[str]:
    return [_answer_cell(exercise.name, master), *(a.source for a in exercise.right_answers)]


def _parts(exercise: Exercise, master: Notebook, namespace: dict[str, Any]) -> list[_Part]:
    name, solution = exercise.name, namespace[exercise.name]
    slow, draws = _is_slow(exercise, solution), draws_of(name, master, namespace)
    wrong = [answer.function for answer in exercise.wrong_answers]
    right = [answer.function for answer in exercise.right_answers]
    sources = _sources(exercise, master) if draws[0].hidden and not slow else []
    mutants = [each.function for source in sources for each in _mutants(name, source, namespace)]
    parts = []
    for edge, given in enumerate((exercise.cases, exercise.edge_cases)):
        solved = _with_solutions_results(given, solution, 0 if edge else exercise.within)
        part = _Part(solved, draws[edge], solution, [] if slow else wrong + right)
        part.take(max(part.kinds, 1 if slow else CHECKED[edge]), part.checked)
        for function in wrong + mutants if part.hidden else []:
            part.add_case_against(function)
        part.span(draws[edge], list(inspect.signature(solution).parameters))
        part.take((FURTHER_IF_SLOW if slow else FURTHER)[edge], part.further)
        parts.append(part)
    return parts


def surprises_in(
    exercise: Exercise, key: Key, master: Notebook, namespace: dict[str, Any]
) -> Iterator[str]:
    """Each catalogued answer or mutant that passes a check and then loses its marks, and each
    size or kind of value that only a hidden test has."""
    name = exercise.name
    suspects = [Suspect(answer.mistake, answer.function) for answer in exercise.wrong_answers]
    if not key.by_hand:
        suspects += _mutants(name, _answer_cell(name, master), namespace)
    for edge, draws in enumerate(draws_of(name, master, namespace)):
        checked = [Draw(key.cases[n], key.expected[n], (-1, 0)) for n in key.part(bool(edge))]
        part = ("main case", "edge cases")[edge]
        hidden, visible = Span(draws.hidden, key.parameters), Span(checked, key.parameters)
        for place, kind in sorted(hidden.beyond(visible)):
            yield (
                f"{name}: in the hidden test of the {part}, {place} has {kind}, but in no case of "
                "its check. Add a visible case that has."
            )
        for title, function in suspects if draws.hidden else []:
            if _passes(function, checked) and not _passes(function, draws.hidden):
                yield (
                    f"{name}: {title} passes the check of the {part} and fails its hidden test. "
                    "Add a visible case that it fails."
                )


def entry_of(
    exercise: Exercise, master: Notebook, namespace: dict[str, Any], worth: list[float | None]
) -> dict[str, Any]:
    name, solution = exercise.name, namespace[exercise.name]
    parameters = list(inspect.signature(solution).parameters)
    parts = _parts(exercise, master, namespace)
    main, edges = ([*part.checked, *part.further] for part in parts)
    cases = [draw.case for draw in main + edges]

    def text(outcome: Outcome) -> str:
        if outcome.error:
            return f"raises {outcome.error}"
        return written(outcome.value if parameters else sealed(name, outcome.value))

    def results(function: Function) -> list[str]:
        pairs = zip(run_cases(function, cases, []), main + edges, strict=True)
        return [text(_with_tolerance(outcome, _tolerance(draw))) for outcome, draw in pairs]

    right = [run_cases(function, cases, []) for function in (solution, *exercise.alternatives)]
    expected = [
        text(_accepted_outcome(draw, each))
        for draw, *each in zip(main + edges, *right, strict=True)
    ]
    sources = [] if _is_slow(exercise, solution) or not parameters else _sources(exercise, master)
    return {
        "section": exercise.section,
        "parameters": parameters,
        "points": worth,
        "hints": exercise.hints,
        "barred": [library for library in SCORERS if library not in exercise.allow],
        "keeps_arguments": exercise.keeps_arguments,
        "cases": [draw.text for draw in main + edges],
        "first_edge_case": len(main),
        "checked": [
            *range(len(parts[0].checked)),
            *range(len(main), len(main) + len(parts[1].checked)),
        ],
        "expected": expected,
        "milestones": milestones(sources, name, namespace, cases, [draw.want for draw in main]),
        "mistakes": list(_mistakes(exercise, results, expected)),
    }
