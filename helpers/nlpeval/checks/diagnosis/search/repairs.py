"""Look for the line of a student's own code where one small edit makes every case pass.

No right program is needed, only the expected results. The edit itself never leaves this module.
"""

import ast
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from copy import copy
from enum import Enum
from types import FunctionType
from typing import Any, NamedTuple

from nlpeval.checks.diagnosis.findings import Finding, Repair, sentence
from nlpeval.checks.diagnosis.search import expression_edits
from nlpeval.checks.diagnosis.search.observations import Scope, expressions, scopes_of
from nlpeval.checks.diagnosis.search.origins import LONG_RUN
from nlpeval.checks.diagnosis.search.replica import Replica
from nlpeval.checks.diagnosis.search.slices import changed_by, lines_of, steps_behind
from nlpeval.checks.diagnosis.search.statement_edits import blocks, rewrites
from nlpeval.checks.diagnosis.search.syntax import (
    Place,
    altered,
    constant,
    filled,
    name,
    new,
    places,
)
from nlpeval.checks.judging.calls import Arguments, Outcome, agree
from nlpeval.checks.values import same, size_of

STEPS = 200_000
STEPS_A_TRY = 30  # what copying the arguments and comparing the result are worth
MOST_LINES_A_TRY = 6000
_CHOICE, _MILESTONE = "_choice_", "_milestone_"
_REPLACED = {"number", "list", "set"}  # the kinds of value that a milestone can be


class _OutOfSteps(Exception):
    pass


class Change(Enum):
    """The kinds of edit, from the one that tells most about a fault's place."""

    SLIP = "slip"  # in the code's structure: an indentation, a missing `set`
    CHOICE = "choice"  # of an operator, a variable or a constant
    LOOSE = "loose"  # a swap, or a term added or dropped: often another line would do as well
    VALUE = "value"  # a right number is put in


class Edit(NamedTuple):
    function: Any
    changes: list[tuple[Place, Any]]
    lines: tuple[int, ...]
    words: str
    change: Change = Change.CHOICE
    mended: Sequence[int] = ()  # the cases that pass with it


Tries = Generator[Edit, None, None]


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
        self.replaced: list[tuple[Any, Case]] = []  # the student's values that milestones replaced
        self.size = sum(1 for tree in replica.trees.values() for _ in places(tree))
        self.lines = {c.number: 300 + 4 * size_of(c.arguments) ** 2 for c in needed + spare}
        samples = [*(Outcome(*case.want).value for case in needed[:4]), needed[0].arguments]
        self.scopes = scopes_of(replica, [c.arguments for c in needed[:3]], samples)
        replica.namespace[_MILESTONE] = self._milestone

    def _milestone(self, number: int, own: Any) -> Any:
        self.replaced.append((sorted(own) if type(own) is set else own, self.current))
        value = self.current.milestones[number]
        return own if value is None else set(value) if type(own) is set else copy(value)

    def _replaced_a_milestone(self) -> bool:
        """Then the variable was right, and the new value only makes up for a later fault."""
        return bool(self.replaced) and any(
            all(same(own, case.milestones[n]) for own, case in self.replaced if case.milestones[n])
            for n, reached in enumerate(self.needed[0].milestones)
            if reached is not None
        )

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
        self.replaced.clear()
        miss = next((at for at, case in enumerate(self.needed) if not self._passes(case)), None)
        if miss:  # it may catch the next near miss too
            self.needed.insert(1, self.needed.pop(miss))
        return miss is None and not self._replaced_a_milestone()

    @contextmanager
    def _applied(self, edit: Edit, extra_size: int = 0) -> Iterator[bool]:
        """Whether the edited function compiles. It is in force inside the block."""
        self._spend(self.size + extra_size + 20)
        undo = [(place, place.put(node)) for place, node in edit.changes]
        twin = self.replica.copy_of(edit.function)
        code = twin.__code__
        try:
            with suppress(SyntaxError, ValueError, TypeError):
                self.replica.load(edit.function)
            yield twin.__code__ is not code
        finally:
            twin.__code__ = code
            for place, node in reversed(undo):
                place.put(node)

    def _each_of(self, edit: Edit, place: Place, options: list[tuple[Any, str]]) -> Tries:
        """Compiling costs far more than a call, so one function holds many options and a switch."""
        options, either = options[:100], place.get()
        operands = (either.left, either.right) if isinstance(either, ast.BinOp) else ()
        for number, (option, _) in enumerate(options):
            chosen = new(ast.Compare, name(_CHOICE), [ast.Eq()], [constant(number)])
            either = new(ast.IfExp, chosen, option, either)
        all_in_one = edit._replace(changes=[*edit.changes, (place, either)])
        with self._applied(all_in_one, 15 * len(options)) as compiles:
            for number, (option, words) in enumerate(options if compiles else ()):
                self.replica.namespace[_CHOICE] = number
                changes = [*edit.changes, (place, option)]
                change = Change.LOOSE if option in operands else edit.change
                yield edit._replace(changes=changes, words=words or edit.words, change=change)

    def _expressions(self, editor: Any, function: Any, scope: Scope, slips: bool = False) -> Tries:
        for place in expressions(self.replica.trees[function]):
            if (node := place.get()) in scope.kinds:
                added = Change.LOOSE if scope.kinds[node] & {"number", "truth"} else Change.SLIP
                change = added if editor is expression_edits.one_step else Change.CHOICE
                if (change is Change.SLIP or not slips) and (options := list(editor(place, scope))):
                    edit = Edit(function, [], (node.lineno,), "", change)
                    yield from self._each_of(edit, place, options)

    def _statements(self, function: FunctionType) -> Tries:
        for place in list(blocks(self.replica.trees[function])):
            for block, blamed, words in rewrites(place.get()):
                edit = Edit(function, [(place, block)], (blamed.lineno,), words, Change.SLIP)
                with self._applied(edit) as compiles:
                    yield from [edit] if compiles else []

    # The rounds. Each edit is in force while it is yielded.

    def one_slip(self, function: FunctionType, scope: Scope) -> Tries:
        yield from self._statements(function)
        yield from self._expressions(expression_edits.one_step, function, scope, slips=True)

    def one_word(self, function: FunctionType, scope: Scope) -> Tries:
        yield from self._expressions(expression_edits.one_word, function, scope)
        yield from self._statements(function)

    def one_step(self, function: FunctionType, scope: Scope) -> Tries:
        yield from self._expressions(expression_edits.one_step, function, scope)

    def one_value(self, function: FunctionType, scope: Scope) -> Tries:
        """Give a complete variable a value that right answers reach, such as a list of scores.

        Earlier variables come first, since a wrong value spoils all that is worked out from it.
        """
        trees, numbers = self.replica.cell_of(function), range(len(self.current.milestones))
        body = trees[0].body
        changed = [set().union(*map(changed_by, ast.walk(statement))) for statement in body]
        for end, variables in enumerate(changed, 1):
            for own in map(name, sorted(variables.difference(*changed[end:]))):
                if numbers and not self.found and scope.variables.get(own.id, set()) & _REPLACED:
                    setter = new(ast.Assign, [altered(own, ctx=ast.Store())], own)
                    room = Place(trees[0], "body"), [*body[:end], setter, *body[end:]]
                    lines = tuple(lines_of(steps_behind([own], trees))) or (body[end - 1].lineno,)
                    edit = Edit(function, [room], lines, f"`{own.id}`", Change.VALUE)
                    options = [(filled(f"{_MILESTONE}({n}, x)", x=own), "") for n in numbers]
                    yield from self._each_of(edit, Place(setter, "value"), options)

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


def _told(replica: Replica, found: list[Edit], thorough: bool) -> list[Repair]:
    """A line is named only if no edit of another line mends as many cases."""
    edit = max(found, key=lambda each: len(each.mended))
    rivals = {each.lines for each in found if len(each.mended) == len(edit.mended)}
    lines = sorted({line for each in rivals for line in each})
    change, where = edit.change, replica.spanned(edit.function, lines)
    if len(rivals) > 1:
        neighbours = lines[0] + 1 == lines[-1]
        words, change = f"The fault is in {where}." if neighbours else "", Change.LOOSE
    elif change is Change.VALUE:
        words = f"{edit.words} gets a wrong value."
        words += f" It is worked out on {where}." if lines[-1] - lines[0] < LONG_RUN else ""
    else:
        (place, node), file = edit.changes[-1], edit.function.__code__.co_filename
        part = edit.words or f"the value of {replica.typed(file, place.get())}"
        words = f"{where}: look at {part}."
        if type(node) is not list and sorted(ast.unparse(node)) == sorted(ast.unparse(place.get())):
            change = Change.LOOSE  # the same parts in another order
    pointer = Finding("", sentence(words), lines[0] if words else 0)
    return [Repair(pointer, [*edit.mended])] if thorough or change is Change.SLIP else []


def repair(replica: Replica, needed: list[Any], spare: list[Any], thorough: bool) -> list[Repair]:
    """Unless `thorough`, only a slip matters. Few answers have one, so that is tried first."""
    if not replica.trees:
        return []
    search = Search(replica, *([Case(*each) for each in part] for part in (needed, spare)))
    if not thorough:
        search.run(search.one_slip, STEPS // 8)
    if thorough or search.found:
        search.found = []
        search.run(search.one_word, STEPS * 3 // 4)
        search.run(search.one_step, STEPS // 2)
    if thorough and all(edit.change is Change.LOOSE for edit in search.found):
        loose, search.found = search.found, []  # these may only make up for a wrong variable
        search.run(search.one_value, STEPS // 2)
        inside = [e for e in loose if all(e.lines[0] in value.lines for value in search.found)]
        search.found = inside or search.found
    # Unedited and last, so that a library's settings end as the student's own code sets them.
    replica.call(search.needed[0].arguments)
    return _told(replica, search.found, thorough) if search.found else []
