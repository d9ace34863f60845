"""Find out why a function fails, by trying a copy of it on more cases than its check has.

A wrong pointer costs a beginner more than none. So what the code shows comes before what the
results suggest, and where the evidence fits several causes, only facts are told.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from nlpeval.checks.diagnosis import crashes, shapes
from nlpeval.checks.diagnosis.experiments import pointed_out, rehearsed, repaired
from nlpeval.checks.diagnosis.findings import Finding, Repair, Run, listed
from nlpeval.checks.judging.calls import Outcome, agree
from nlpeval.checks.judging.exercise_key import Key, Mistake
from nlpeval.checks.judging.steps import ENDLESS
from nlpeval.checks.plots import Plot
from nlpeval.checks.tables import Table
from nlpeval.checks.values import fails_alike, same

FEW = 5  # cases, below which an edit could pass by chance
MAIN_FIRST = Finding("", "The main case fails too. Start with that one.")


class Account(NamedTuple):
    """Some failing cases, the smallest first, and what is known about them."""

    cases: list[int]
    findings: list[Finding]


class Inquiry:
    """`seen` holds the outcomes of the real function. Cases are numbered as in `key.wide`."""

    def __init__(self, visible: Key, function: Any, seen: dict[int, Outcome]) -> None:
        key = visible.wide or visible
        self.key, self.function = key, function
        # With one order, both checks share a rehearsal. But that ends at an endless case.
        endless = any(got.error == ENDLESS for got in seen.values())
        first = [*(seen if endless else map(visible.place_in_wide, range(len(visible.cases))))]
        pairs = zip_longest(key.part(False), key.part(True))
        order = [*first, *(n for pair in pairs for n in pair if n is not None and n not in first)]
        state, runs = rehearsed(function, [key.cases[number] for number in order])
        self.runs = dict(zip(order, runs, strict=False))
        # A copy that acts otherwise, because it was refused a file, say, shows nothing of this one.
        self.faithful = all(agree(self._run(n, got).outcome, got) for n, got in seen.items())
        self.state = [] if self.faithful else state
        self.runs = self.runs if self.faithful else {}
        self.outcomes = {number: run.outcome for number, run in self.runs.items()} | seen
        self.main = sorted(number for number in self.outcomes if number in key.part(False))
        wrong = (n for n, got in self.outcomes.items() if not agree(got, key.expected[n]))
        self.failing = key.smallest_first(wrong)

    def _run(self, number: int, otherwise: Outcome) -> Run:
        return self.runs.get(number, Run(otherwise))

    def _is_like(self, mistake: Mistake, numbers: Iterable[int]) -> bool:
        return all(
            agree(got := self.outcomes[n], mistake.outcomes[n])
            and fails_alike(got.value, mistake.outcomes[n].value, self.key.expected[n].value)
            for n in numbers
        )

    def _known_mistake(self, first: int) -> Mistake | None:
        """It gives the same results on every case, on every main case, or wherever it shows."""
        rivals = [mistake for mistake in self.key.mistakes if first in mistake.shows_on]
        for mistake in rivals:
            if self._is_like(mistake, self.outcomes):
                return mistake
        if first in self.main:
            return next((each for each in rivals if self._is_like(each, self.main)), None)
        for mistake in sorted(rivals, key=lambda each: -len(each.shows_on)):
            if self._is_like(mistake, mistake.shows_on & self.outcomes.keys()):
                return mistake
        return None

    def _repair(self, group: list[int], thorough: bool) -> Repair | None:
        """An edit that mends the group, and keeps right all that is right."""
        key = self.key
        needed = [*group, *key.smallest_first(n for n in self.outcomes if n not in self.failing)]
        if len(needed) < FEW or not self.faithful:
            return None
        spare = [number for number in self.failing if number not in group]
        musts, others = (
            [[n, key.cases[n], list(key.expected[n]), [m[n] for m in key.milestones]] for n in part]
            for part in (needed, spare)
        )
        return repaired(self.function, musts, others, thorough)

    def _facts(self, number: int) -> list[Finding]:
        """What this one case shows, whatever the cause."""
        got, want = self.outcomes[number], self.key.expected[number]
        if not got.error:
            return [crashes.unraised(got, want)] if want.error else shapes.differences(got, want)
        _, crash, cause = self._run(number, got)
        if want.error:
            advice = f"The docstring asks for a {want.error} for such input. Test for it first."
            return [crash, Finding("another-error", advice)]
        if cause.name:
            return [crash, cause]
        meaning = crashes.meaning(got)
        said = [meaning.advice, cause.advice]
        if not set(self.main) & set(self.failing):
            said.append("The docstring asks for a result in this case too.")
        return [crash, meaning._replace(advice=" ".join(filter(None, said)))]

    def _wrong_entry(self, group: list[int]) -> list[Finding]:
        """Where the result has keys or columns that are sometimes wrong, and others never."""
        results = [(self.outcomes[n].value, self.key.expected[n].value) for n in group]
        pairs = [(shapes.entries(got), shapes.entries(want)) for got, want in results]
        names = [name for name in pairs[0][1] if type(name) is str]
        wrong = [n for n in names if any(not same(got.get(n), want.get(n)) for got, want in pairs)]
        right = [name for name in names if name not in wrong]
        if right and all(name in got for name in wrong for got, _ in pairs):
            return pointed_out(self.function, "entry_lines", wrong, right)
        return []

    def _origin(self, group: list[int], facts: list[Finding]) -> list[Finding]:
        """The lines that the crash, or the wrong part of the result, comes from."""
        case, want = self.key.cases[group[0]], self.key.expected[group[0]]
        if self.outcomes[group[0]].error:
            behind = [] if want.error else pointed_out(self.function, "crash_lines", case)
            # A line that serves the main case may be right, and lack only a test above it.
            return [each for each in behind if group[0] in self.main or each.line != facts[0].line]
        if isinstance(want.value, Plot) or [fact.name for fact in facts] == ["row-order"]:
            return pointed_out(self.function, "call_lines", facts[0].name) if facts else []
        # In a table, one wrong row in any case would put every column in doubt.
        entries = self._wrong_entry(group[:1] if isinstance(want.value, Table) else group)
        return entries or pointed_out(self.function, "result_lines", case, bool(want.error))

    def _account(self, group: list[int]) -> Account:
        key, first, got = self.key, group[0], self.outcomes[group[0]]
        known, facts = self._known_mistake(first), self._facts(first)
        # All errors look alike, and so do results that are all None.
        telling = any(self.outcomes[number].value is not None for number in self.main)
        name = [Finding(known.name, "", 0, known.section, certain=telling)] if known else []
        cases = [n for n in self.failing if known and self._is_like(known, [n])] or group
        mine, right = ([each[n].value for n in self.main] for each in (self.outcomes, key.expected))
        alike = [n for n in self.failing if self._kind(n) == self._kind(first)]
        if not known and not got.error and (found := shapes.rescaled(mine, right)):
            return Account(alike, found)
        told = self._run(first, got).cause.name not in ("", "refuses-good-input")
        look = self.faithful and not told
        if pitfalls := look and pointed_out(self.function, "pitfalls", [key.cases[first]]):
            return Account([*cases, *alike], [*name, *pitfalls])
        plain_crash = told or got.error == ENDLESS
        # A call on a table is slow, and one that draws is too slow to be tried hundreds of times.
        result = key.expected[0].value
        needless = known and not key.expected[first].error
        too_slow = isinstance(result, Plot) or (isinstance(result, Table) and needless)
        thorough = not (known and telling)
        repair = None if plain_crash or too_slow else self._repair(group, thorough)
        pointers = [repair.pointer] if repair and repair.pointer.advice else []
        if repair and not known:
            cases = [n for n in self.failing if n in repair.mended]
        if known and telling:
            # After a slip, it may have come to these results in another way.
            advice = re.split(r"(?<=[.?]) ", known.message)[0] if repair else known.message
            where = pointers or ([facts[0]] if got.error else [])
            return Account(cases, [name[0]._replace(advice=advice), *where])
        if got.error and pointers:  # another line than the one that crashed makes its meaning moot
            facts = facts[1:] if pointers[0].line == facts[0].line else []
        elif not pointers and self.faithful and not plain_crash:
            pointers = self._origin(group, facts)
        return Account(cases, [*name, *facts, *pointers])

    def _kind(self, number: int) -> tuple[Any, ...]:
        got = self.outcomes[number]
        return got.error, self.key.expected[number].error, self._run(number, got).crash

    def accounts(self, part: range) -> Iterator[Account]:
        """The main cases come first, as a fault there spoils the edge cases too."""
        if self.state:
            names = listed(f"`{name}`" for name in self.state)
            advice = f"It changes {names}, which is kept from one call to the next."
            found = Finding("keeps-state", f"{advice} Start afresh inside the function.")
            yield Account(self.failing, [found])
            return
        main = [number for number in self.failing if number in self.main]
        left = [number for number in self.failing if number in part]
        if main:
            account = self._account(main)
            alike = [n for n in left if self._kind(n)[0] and self._kind(n) == self._kind(main[0])]
            if covered := [n for n in left if n in account.cases or n in alike or n in main]:
                # The cause carries over to the case that is shown, but its facts are its own.
                both = self._facts(main[0]), self._facts(covered[0])
                own = dict(zip_longest(*both, fillvalue=Finding()))
                yield Account(covered, [own.get(each, each) for each in account.findings])
            left = [number for number in left if number not in covered]
        while left:
            group = [number for number in left if self._kind(number) == self._kind(left[0])]
            facts = self._facts(left[0]) or [MAIN_FIRST]
            account = Account(group, facts) if main else self._account(group)
            covered = [number for number in left if number in account.cases or number == left[0]]
            yield Account(covered, account.findings)
            left = [number for number in left if number not in covered]
