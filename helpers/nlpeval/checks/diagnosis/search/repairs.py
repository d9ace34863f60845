"""Look for the line of a student's own code where one small edit makes every case pass.

No right program is needed, only the expected results. The edit itself never leaves this module.
"""

import ast
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from itertools import islice
from types import FunctionType
from typing import Any, NamedTuple

from nlpeval.checks.diagnosis.search import expression_edits as edits
from nlpeval.checks.diagnosis.search.candidates import (
    MILESTONE,
    Edit,
    milestone_edits,
    scopes_of,
    statement_edits,
)
from nlpeval.checks.diagnosis.search.expression_edits import Scope
from nlpeval.checks.diagnosis.search.observations import Observations, expressions
from nlpeval.checks.diagnosis.search.replica import Replica
from nlpeval.checks.diagnosis.search.syntax import Place, constant, name, new, places
from nlpeval.checks.judging.calls import Arguments, Outcome, agree
from nlpeval.checks.values import leaves, same, size_of

ONE_WORD, QUICK, THOROUGH = range(3)  # how hard to look
STEPS = 200_000  # for each stage of a search
STEPS_A_LIBRARY_CALL = 4  # as its lines are not counted
STEPS_A_TRY = 30  # what copying the arguments and comparing the result are worth
MOST_LINES_A_TRY = 6000
MOST_WAYS = 3
MOST_HALVES = 3
TOGETHER = 60  # edits of one expression that are compiled as one function
FEW = 5
_CHOICE = "_choice_"
Tries = Generator[Edit, None, None]
Round = Callable[[FunctionType, Scope, set[int]], Tries]
_answered: dict[Any, list[Any]] = {}


class _OutOfSteps(Exception):
    pass


class Case(NamedTuple):
    arguments: Arguments
    want: Outcome
    rivals: list[Outcome]  # what each known mistake gives
    milestones: list[Any]
    lines: int  # after which a try counts as endless


def _silent(*_: Any, **__: Any) -> None:
    pass


def _share_right(got: Outcome, want: Outcome) -> float:
    """From -1 for a crash to 1: a slope for the search to climb when there are two slips."""
    if got.error or want.error:
        return 1 if got.error == want.error else -1
    if got.value is None and want.value is not None:
        return -0.5
    mine, wanted = dict(leaves(got.value)), dict(leaves(want.value))
    return sum(same(mine.get(path), leaf) for path, leaf in wanted.items()) / len(mine | wanted)


class Search:
    """An edit must pass the `needed` cases, of which the first fails now. It may fail `spare`."""

    def __init__(self, replica: Replica, needed: list[Case], spare: list[Case]) -> None:
        self.replica, self.needed, self.spare = replica, needed, spare
        self.order, self.current = needed[1:], needed[0]
        self.last_step = 0
        self.halves: list[tuple[float, Edit]] | None = None
        self.sizes = {f: sum(1 for _ in places(tree)) for f, tree in replica.trees.items()}
        replica.namespace.update(edits.MEANS | {MILESTONE: self._milestone, "print": _silent})
        replica.meter.lines = MOST_LINES_A_TRY
        replica.meter.steps_a_library_call = STEPS_A_LIBRARY_CALL
        self.before = [_share_right(replica.call(c.arguments), c.want) for c in needed[:FEW]]

    def _milestone(self, number: int, otherwise: Any) -> Any:
        value = self.current.milestones[number]
        return otherwise if value is None else value

    @contextmanager
    def stage(self, steps: int) -> Iterator[None]:
        self.last_step = self.replica.meter.spent + steps
        with suppress(_OutOfSteps):
            yield

    def _spend(self, steps: int) -> None:
        self.replica.meter.spent += steps
        if self.replica.meter.spent > self.last_step:
            raise _OutOfSteps

    def _call(self, case: Case) -> Outcome:
        self._spend(STEPS_A_TRY)
        self.current, self.replica.meter.lines = case, case.lines
        return self.replica.call(case.arguments)

    @contextmanager
    def applied(self, edit: Edit, extra_size: int = 0) -> Iterator[bool]:
        """Whether the edited function compiles. It is in force inside the block."""
        self._spend(self.sizes[edit.function] + extra_size + 20)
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

    def _passes(self, edit: Edit) -> bool:
        self.replica.reset()
        first = self._call(self.needed[0])
        if agree(first, self.needed[0].want):
            for at, case in enumerate(self.order):
                if not agree(self._call(case), case.want):
                    self.order.insert(0, self.order.pop(at))  # it may catch the next near miss too
                    break
            else:
                return True
        if self.halves is not None and not first.error:
            self._note_half(self.halves, edit, first)
        return False

    def _note_half(self, halves: list[tuple[float, Edit]], edit: Edit, first: Outcome) -> None:
        """Keep an edit that may have mended one slip of two."""
        few = self.needed[:FEW]
        rivals = [n for n, rival in enumerate(few[0].rivals) if agree(first, rival)]
        if not rivals and _share_right(first, few[0].want) <= self.before[0]:
            return
        pairs = list(zip([first, *map(self._call, few[1:])], few, strict=True))
        gain = sum(_share_right(got, case.want) for got, case in pairs) - sum(self.before)
        if any(all(agree(got, case.rivals[n]) for got, case in pairs) for n in rivals):
            halves.append((FEW, edit))
        elif gain > 0:
            halves.append((gain, edit))

    def spare_passed(self, edit: Edit) -> int:
        return sum(agree(got, case.want) for got, case in zip(edit.after, self.spare, strict=False))

    def _each_of(self, edit: Edit, place: Place, options: list[tuple[Any, str]]) -> Tries:
        """Compiling costs far more than a call, so one function holds many options and a switch."""
        for start in range(0, len(options), TOGETHER):
            some, either = options[start : start + TOGETHER], place.get()
            for number, (option, _) in enumerate(some):
                chosen = new(ast.Compare, name(_CHOICE), [ast.Eq()], [constant(number)])
                either = new(ast.IfExp, chosen, option, either)
            all_in_one = replace(edit, changes=[*edit.changes, (place, either)])
            with self.applied(all_in_one, 15 * len(some)) as compiles:
                for number, (option, words) in enumerate(some if compiles else ()):
                    self.replica.namespace[_CHOICE] = number
                    changes = [*edit.changes, (place, option)]
                    yield Edit(edit.function, changes, edit.lines, words, edit.is_value)

    def _expressions(self, editor: Any, function: Any, scope: Scope, done: set[int]) -> Tries:
        for place in expressions(self.replica.trees[function]):
            node = place.get()
            if node in scope.kinds and node.lineno not in done:  # the failing cases reach it
                edit = Edit(function, [], (node.lineno,), "")
                yield from self._each_of(edit, place, list(editor(place, scope)))

    # The rounds. Each edit is in force while it is yielded.

    def one_word(self, function: FunctionType, scope: Scope, done: set[int]) -> Tries:
        yield from self._expressions(edits.one_word, function, scope, done)
        for edit in statement_edits(function, self.replica.trees[function], scope):
            if done.isdisjoint(edit.lines) and not (done and len(edit.changes) > 1):
                with self.applied(edit) as compiles:
                    if compiles:
                        yield edit

    def one_step(self, function: FunctionType, scope: Scope, done: set[int]) -> Tries:
        yield from self._expressions(edits.one_step, function, scope, done)

    def one_part(self, function: FunctionType, scope: Scope, done: set[int]) -> Tries:
        yield from self._expressions(edits.one_part, function, scope, done)

    def one_value(self, function: FunctionType, scope: Scope, done: set[int]) -> Tries:
        tree, count = self.replica.trees[function], len(self.needed[0].milestones)
        for edit, place, options in milestone_edits(function, tree, scope, count):
            if function is self.replica.original and not done:
                yield from self._each_of(edit, place, [(each, edit.words) for each in options])

    def singles(self, rounds: Sequence[Round], found: list[Edit]) -> None:
        """Adds edits as it finds them. A round is the last if one passes the spare cases too."""
        self._spend(8 * sum(self.sizes.values()))
        seen = Observations(self.replica, [case.arguments for case in self.needed[:3]])
        scopes = scopes_of(self.replica, seen, [case.want for case in self.needed[:4]])
        for tries_of in rounds:
            for function, scope in scopes.items():
                done: set[int] = set()
                with closing(tries_of(function, scope, done)) as tries:
                    for edit in tries:
                        if done.isdisjoint(edit.lines) and self._passes(edit):
                            found.append(edit)
                            edit.after += map(self._call, self.spare)
                            enough = edit.is_value or len(found) > 8
                            if enough or self.spare_passed(edit) == len(self.spare):
                                done.update(edit.lines)
            if any(self.spare_passed(edit) == len(self.spare) for edit in found):
                return

    def pair(self, half: Edit) -> list[Edit]:
        """The edit and a second that pass together, if there is one."""
        seconds: list[Edit] = []
        with self.stage(STEPS // 2), self.applied(half):
            self.singles([self.one_word, self.one_value, self.one_step], seconds)
        # A line of 0 is the first edit's own invention, and no line of the student's.
        seconds = [each for each in seconds if all(each.lines)]
        return [half, max(seconds, key=self.spare_passed)] if seconds else []


def _edge_halves(search: Search) -> list[Edit]:
    """An edge case often shows one of two slips alone."""
    search.replica.meter.lines = MOST_LINES_A_TRY
    outcomes = [(search.replica.call(case.arguments), case) for case in search.spare]
    failing = [c for got, c in outcomes if not (got.error or c.want.error or agree(got, c.want))]
    passing = [case for got, case in outcomes if agree(got, case.want)]
    found: list[Edit] = []
    if failing and len(passing) >= 2:
        edges = Search(search.replica, [*failing[:2], *passing], [])
        with edges.stage(STEPS // 4):
            edges.singles([edges.one_word], found)
        search.replica.namespace[MILESTONE] = search._milestone
    return found[:2]


def _ways(search: Search, effort: int) -> list[list[Edit]]:
    thorough = effort == THOROUGH
    found: list[Edit] = []
    halves: list[tuple[float, Edit]] = []
    search.halves = halves if thorough else None
    with search.stage(STEPS if thorough else STEPS // 4):
        search.singles(
            [search.one_word] if effort == ONE_WORD else [search.one_word, search.one_step], found
        )
    search.halves = None
    for later_round in (search.one_value, search.one_part):
        if thorough and not found:
            with search.stage(STEPS * 3 // 4):
                search.singles([later_round], found)
    if found or not thorough:
        best = max(map(search.spare_passed, found), default=0)
        by_line = {e.lines: e for e in reversed(found) if search.spare_passed(e) == best}
        return [[by_line[lines]] for lines in sorted(by_line)[:MOST_WAYS]]
    ranked = [edit for _, edit in sorted(halves, key=lambda half: -half[0])]
    by_line = {}
    for edit in [*ranked[:2], *_edge_halves(search), *ranked]:
        by_line.setdefault(edit.lines, edit)
    pairs = map(search.pair, list(by_line.values())[:MOST_HALVES])
    return list(islice(filter(None, pairs), 1))


def _case(arguments: Arguments, want: list[Any], rivals: list[Any], milestones: list[Any]) -> Case:
    lines = min(300 + 4 * size_of(arguments) ** 2, MOST_LINES_A_TRY)
    return Case(arguments, Outcome(*want), [Outcome(*each) for each in rivals], milestones, lines)


def repairs(replica: Replica, needed: list[Any], spare: list[Any], effort: int) -> list[Any]:
    """The best ways to mend the function, and the outcomes of the spare cases after the first.

    A way is a list of one or two [quoted lines, words, is_value]. With no way, the reply is [].
    """
    asked = replica.fingerprint(), repr((needed, spare, effort))
    if asked in _answered:  # an exercise's two checks ask the same question
        return _answered[asked]
    reply: list[Any] = []
    cases = [[_case(*each) for each in part] for part in (needed, spare)]
    if replica.trees and (ways := _ways(Search(replica, *cases), effort)):
        reply = [[[_told(replica, edit) for edit in way] for way in ways]]
        reply.append([list(outcome) for outcome in ways[0][-1].after])
    if len(_answered) > 20:
        _answered.clear()
    _answered[asked] = reply
    return reply


def _told(replica: Replica, edit: Edit) -> list[Any]:
    file = edit.function.__code__.co_filename
    return [[replica.quoted(file, line) for line in edit.lines], edit.words, edit.is_value]
