"""Look for the line of a student's own code where one small edit makes every case pass.

No right program is needed, only the expected results. The edit itself never leaves this module.
"""

import ast
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from types import FunctionType
from typing import Any, NamedTuple

from nlpeval.checks.diagnosis.findings import Change, Finding, Repair, sentence
from nlpeval.checks.diagnosis.search import candidates, expression_edits
from nlpeval.checks.diagnosis.search.candidates import MILESTONE, Edit
from nlpeval.checks.diagnosis.search.observations import Scope, expressions
from nlpeval.checks.diagnosis.search.replica import Replica
from nlpeval.checks.diagnosis.search.syntax import Place, constant, name, new, places
from nlpeval.checks.judging.calls import Arguments, Outcome, agree
from nlpeval.checks.values import size_of

STEPS = 200_000
STEPS_A_TRY = 30  # what copying the arguments and comparing the result are worth
MOST_LINES_A_TRY = 6000
_CHOICE = "_choice_"
Tries = Generator[Edit, None, None]
_answered: dict[Any, list[Repair]] = {}


class _OutOfSteps(Exception):
    pass


class Case(NamedTuple):
    number: int
    arguments: Arguments
    want: Any  # the fields of an Outcome
    milestones: list[Any]


class Search:
    """An edit must pass the `needed` cases, of which the first fails now. It may fail `spare`."""

    def __init__(self, replica: Replica, needed: list[Case], spare: list[Case]) -> None:
        self.replica, self.needed, self.spare = replica, needed, spare
        self.current, self.last_step = needed[0], 0.0
        self.found: list[Edit] = []
        self.size = sum(1 for tree in replica.trees.values() for _ in places(tree))
        self.lines = {c.number: 300 + 4 * size_of(c.arguments) ** 2 for c in needed + spare}
        samples = [*(Outcome(*case.want).value for case in needed[:4]), needed[0].arguments]
        self.scopes = candidates.scopes_of(replica, [c.arguments for c in needed[:3]], samples)
        replica.namespace[MILESTONE] = self._milestone

    def _milestone(self, number: int, otherwise: Any) -> Any:
        value = self.current.milestones[number]
        return otherwise if value is None else value

    def _spend(self, steps: int) -> None:
        self.replica.meter.spent += steps
        if self.replica.meter.spent > self.last_step:
            raise _OutOfSteps

    def _passes(self, case: Case) -> bool:
        self._spend(STEPS_A_TRY)
        self.current = case
        self.replica.meter.lines = min(self.lines[case.number], MOST_LINES_A_TRY)
        return agree(self.replica.call(case.arguments), Outcome(*case.want))

    def _passes_all(self) -> bool:
        self.replica.reset()
        miss = next((at for at, case in enumerate(self.needed) if not self._passes(case)), None)
        if miss:  # it may catch the next near miss too
            self.needed.insert(1, self.needed.pop(miss))
        return miss is None

    @contextmanager
    def _applied(self, edit: Edit, extra_size: int = 0) -> Iterator[bool]:
        """Whether the edited function compiles. It is in force inside the block."""
        self._spend(self.size + extra_size + 20)
        undo = [(place, place.put(node)) for place, node in edit.changes]
        copy = self.replica.copy_of(edit.function)
        code = copy.__code__
        try:
            with suppress(SyntaxError, ValueError, TypeError):
                self.replica.load(edit.function)
            yield copy.__code__ is not code
        finally:
            copy.__code__ = code
            for place, node in reversed(undo):
                place.put(node)

    def _each_of(self, edit: Edit, place: Place, options: list[tuple[Any, str]]) -> Tries:
        """Compiling costs far more than a call, so one function holds many options and a switch."""
        options, either = options[:100], place.get()
        for number, (option, _) in enumerate(options):
            chosen = new(ast.Compare, name(_CHOICE), [ast.Eq()], [constant(number)])
            either = new(ast.IfExp, chosen, option, either)
        all_in_one = edit._replace(changes=[*edit.changes, (place, either)])
        with self._applied(all_in_one, 15 * len(options)) as compiles:
            for number, (option, words) in enumerate(options if compiles else ()):
                self.replica.namespace[_CHOICE] = number
                changes = [*edit.changes, (place, option)]
                yield edit._replace(changes=changes, words=words or edit.words)

    def _expressions(self, editor: Any, function: FunctionType, scope: Scope) -> Tries:
        for place in expressions(self.replica.trees[function]):
            node = place.get()
            if node in scope.kinds and (options := list(editor(place, scope))):
                added = Change.LOOSE if "number" in scope.kinds[node] else Change.SLIP
                change = added if editor is expression_edits.one_step else Change.CHOICE
                words = f"the value of {self.replica.typed(function.__code__.co_filename, node)}"
                edit = Edit(function, [], (node.lineno,), words, change)
                yield from self._each_of(edit, place, options)

    # The rounds. Each edit is in force while it is yielded.

    def one_word(self, function: FunctionType, scope: Scope) -> Tries:
        yield from self._expressions(expression_edits.one_word, function, scope)
        for edit in candidates.statement_edits(function, self.replica.trees[function], scope):
            if not (self.found and len(edit.changes) > 1):
                with self._applied(edit) as compiles:
                    yield from [edit] if compiles else []

    def one_step(self, function: FunctionType, scope: Scope) -> Tries:
        yield from self._expressions(expression_edits.one_step, function, scope)

    def one_value(self, function: FunctionType, scope: Scope) -> Tries:
        tree, count = self.replica.trees[function], len(self.current.milestones)
        for edit, place, options in candidates.milestone_edits(function, tree, scope, count):
            if options and not self.found:
                yield from self._each_of(edit, place, [(each, "") for each in options])

    def run(self, tries_of: Callable[[FunctionType, Scope], Tries], steps: int) -> None:
        """One round, unless an earlier one has found an edit that mends every case."""
        if any(len(edit.mended) == len(self.lines) for edit in self.found):
            return
        self.last_step = self.replica.meter.spent + steps
        for function, scope in self.scopes.items():
            with suppress(_OutOfSteps), closing(tries_of(function, scope)) as tries:
                for edit in tries:
                    if self._passes_all():
                        mended = [*self.needed, *filter(self._passes, self.spare)]
                        self.found.append(edit._replace(mended=[case.number for case in mended]))


def _told(replica: Replica, found: list[Edit]) -> Repair:
    """A line is named only if no edit of another line mends as many cases."""
    edit = max(found, key=lambda each: len(each.mended))
    rivals = {each.lines for each in found if len(each.mended) == len(edit.mended)}
    lines = sorted({line for each in rivals for line in each})
    change, where = edit.change, replica.spanned(edit.function, lines)
    if len(rivals) > 1:
        neighbours = lines[0] + 1 == lines[-1]
        words, change = f"The fault is in {where}." if neighbours else "", Change.LOOSE
    elif change is Change.VALUE:
        words = f"{edit.words} gets a wrong value. It is worked out on {where}."
    else:
        where = " and ".join(replica.spanned(edit.function, [line]) for line in lines)
        words = f"{where}: look at {edit.words}."
        place, node = edit.changes[-1]
        if type(node) is not list and sorted(ast.unparse(node)) == sorted(ast.unparse(place.get())):
            change = Change.LOOSE  # the same parts in another order
    return Repair(Finding("", sentence(words), lines[0] if words else 0), change, [*edit.mended])


def _repair(search: Search, thorough: bool) -> list[Repair]:
    search.run(search.one_word, STEPS * 3 // 4 if thorough else STEPS // 5)
    search.run(search.one_step, STEPS // 2 if thorough else STEPS // 10)
    if thorough:
        search.run(search.one_value, STEPS // 2)
    # Unedited and last, so that a library's settings end as the student's own code sets them.
    search.replica.call(search.needed[0].arguments)
    return [_told(search.replica, search.found)] if search.found else []


def repair(replica: Replica, needed: list[Any], spare: list[Any], thorough: bool) -> list[Repair]:
    """The best repair, if there is any."""
    asked = replica.fingerprint(), repr((needed, spare, thorough))
    if replica.trees and asked not in _answered:  # an exercise's two checks ask the same question
        _answered.clear()
        musts, others = ([Case(*each) for each in part] for part in (needed, spare))
        _answered[asked] = _repair(Search(replica, musts, others), thorough)
    return _answered.get(asked, [])
