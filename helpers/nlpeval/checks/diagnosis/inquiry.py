"""Find out why a function fails, by trying a copy of it on many more cases than its check has."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import zip_longest
from types import FunctionType
from typing import Any

from nlpeval.checks.diagnosis import crashes, properties, relations, shapes
from nlpeval.checks.diagnosis.findings import Finding, listed, sentence
from nlpeval.checks.diagnosis.search import examine
from nlpeval.checks.diagnosis.search.repairs import ONE_WORD, QUICK, THOROUGH
from nlpeval.checks.judging.calls import MOST_PRINTED, Arguments, Outcome, agree
from nlpeval.checks.judging.exercise_key import Key, Mistake
from nlpeval.checks.judging.plain import plain
from nlpeval.checks.values import fails_alike, is_number, leaves, written

MANY = 12  # cases on which a known mistake must be matched before it is asserted
FEW = 5
MOST_LINES = 4
MAIN_FIRST = Finding("", "Mend the main case first. Its fault may be behind this one too.")


def _outcome(fields: list[Any]) -> Outcome:
    value, *texts = fields
    return Outcome(plain(value), *(str(text)[:MOST_PRINTED] for text in texts))


def _finding(mistake: Mistake) -> Finding:
    return Finding(mistake.name, mistake.message, section=mistake.section)


def texts(reply: Any) -> list[str]:
    """In the grader, a reply comes from the student's process, and could be anything."""
    return [each[:300] for each in reply[:30] if type(each) is str and each]


class Inquiry:
    """`seen` holds the outcomes of the real function. Cases are numbered as in `key.wide`."""

    def __init__(self, key: Key, function: Any, seen: dict[int, Outcome]) -> None:
        self.key, self.function = key, function
        self.outcomes = dict(seen)
        self.crash_lines: dict[int, str] = {}
        self.state: list[str] = []
        self.findings: list[Finding] = []
        self._rehearse(seen)
        self.now = dict(self.outcomes)  # as they would be with the slips found so far mended
        self.main = self._known(key.part(False))
        self.open = {n for n, got in self.now.items() if not agree(got, key.expected[n])}
        self.main_failed = not self.open.isdisjoint(self.main)
        self.main_explained, self.edited = True, False

    def _rehearse(self, seen: dict[int, Outcome]) -> None:
        pairs = zip_longest(self.key.part(False), self.key.part(True))
        order = [number for pair in pairs for number in pair if number is not None]
        state, *replies = examine(self.function, "rehearsal", self._cases(order)) or [[]]
        outcomes = {}
        for number, (line, *fields) in zip(order, replies, strict=False):
            outcomes[number], self.crash_lines[number] = _outcome(fields), "".join(texts([line]))
        if all(agree(outcomes.get(number, got), got) for number, got in seen.items()):
            self.outcomes = outcomes | seen
        else:  # the results depend on earlier calls, so the copy's say nothing of the original's
            self.state = texts(state)

    def _known(self, numbers: Iterable[int]) -> list[int]:
        return [number for number in numbers if number in self.now]

    def _cases(self, numbers: Iterable[int]) -> list[Arguments]:
        return [self.key.cases[number] for number in numbers]

    def _note(self, finding: Finding, cases: Iterable[int]) -> None:
        self.findings.append(finding.about(cases))

    def _settle(self, found: list[Finding], cases: Iterable[int]) -> None:
        failing = self.open.intersection(cases)
        for finding in found:
            self._note(finding, failing)
        self.open -= failing

    def _is_like(self, mistake: Mistake, numbers: Iterable[int]) -> bool:
        return all(
            agree(self.now[n], mistake.outcomes[n])
            and fails_alike(
                self.now[n].value, mistake.outcomes[n].value, self.key.expected[n].value
            )
            for n in numbers
        )

    def _settle_as(self, mistake: Mistake, sure: bool) -> None:
        """What is matched after an edit may be the edit's doing, and is never sure."""
        finding = _finding(mistake)
        alike = [number for number in self.open if self._is_like(mistake, [number])]
        if any(self.outcomes[number].error != self.now[number].error for number in alike):
            return self._settle([MAIN_FIRST], alike)  # a crash stands in front of it
        self._settle([finding if sure and not self.edited else finding.as_a_possibility()], alike)

    def _says_nothing(self) -> bool:
        """Results that are all None, or all errors, look alike whatever their cause."""
        return bool(self.main) and all(self.now[number].value is None for number in self.main)

    def _match_whole(self) -> None:
        """A known mistake that gives the same results on every case, or on every main case."""
        if self._says_nothing():
            return
        for numbers in (list(self.now), self.main):
            for mistake in self.key.mistakes:
                shows = self.open.intersection(numbers, mistake.shows_on)
                if shows and self._is_like(mistake, numbers):
                    return self._settle_as(mistake, sure=len(numbers) >= MANY)

    def _match_parts(self, whole: bool) -> None:
        """Known mistakes that each fit on all the cases where they show."""
        fitting, left = [], set(self.open)
        for mistake in sorted(self.key.mistakes, key=lambda each: -len(each.shows_on)):
            shows = self._known(mistake.shows_on)
            if shows and left.issuperset(shows) and self._is_like(mistake, shows):
                fitting.append(mistake)
                left -= set(shows)
        if not (whole and left) and not self._says_nothing():
            for mistake in fitting:
                self._settle_as(mistake, sure=whole and len(self.now) >= MANY)

    def _match_disguised(self) -> None:
        mine = [self.now[number] for number in self.main]
        for mistake in [None, *self.key.mistakes]:
            theirs = mistake.outcomes if mistake else self.key.expected
            if found := relations.disguise(mine, [theirs[number] for number in self.main]):
                if mistake and mistake.shows_on.isdisjoint(self.main):
                    continue
                if mistake:
                    advice = mistake.message.replace("{got}", "Apart from that, the result")
                    found = [*found, Finding(mistake.name, advice, section=mistake.section)]
                alike = [
                    number
                    for number in self.open
                    if relations.disguise(
                        [*mine, self.now[number]], [theirs[n] for n in (*self.main, number)]
                    )
                ]
                return self._settle(found, [*self.main, *alike])

    def _request(self, number: int, rivals: list[Mistake]) -> list[Any]:
        key = self.key
        theirs = [list(rival.outcomes[number]) for rival in rivals]
        milestones = [series[number] for series in key.milestones]
        return [key.cases[number], list(key.expected[number]), theirs, milestones]

    def _search(self, group: list[int], thorough: bool) -> bool:
        """Look for a line to change. The edit must keep right what is right in the same part."""
        key, in_main = self.key, group[0] in self.main
        if not in_main and self.main_failed:
            return False
        pool = self.main if in_main else list(self.now)
        needed = [*group, *key.smallest_first(n for n in pool if self._is_right(n))]
        spare = key.smallest_first(number for number in self.now if number not in needed)
        if len(needed) < FEW:
            return False
        rivals = [m for m in key.mistakes if group[0] in m.shows_on] if thorough else []
        reply = examine(
            self.function,
            "repairs",
            [self._request(n, rivals if n in needed[:FEW] else []) for n in needed],
            [self._request(n, []) for n in spare],
            THOROUGH if thorough else QUICK,
        )
        if not reply:
            return False
        ways, after = reply
        self.edited = True
        self.now |= {number: key.expected[number] for number in needed}
        self.now |= dict(zip(spare, map(_outcome, after), strict=False))
        mended = [number for number in self.now if agree(self.now[number], key.expected[number])]
        remarks = self._oddities() if ways[0][0][2] else []
        self._settle([*remarks, _pointer(ways, len(mended))], mended)
        return True

    def _oddities(self) -> list[Finding]:
        return [Finding("", each) for each in texts(examine(self.function, "oddities"))[:2]]

    def _is_right(self, number: int) -> bool:
        return agree(self.outcomes[number], self.key.expected[number])

    def _broken_property(self) -> list[Finding]:
        key = self.key
        numbers = [n for n in key.smallest_first(self.main)[:MANY] if not self.now[n].error]
        for words, change in properties.changes(key.parameters, key.cases[0]):
            changed = properties.changed_cases(change, self._cases(numbers))
            if words in key.properties and changed:
                replies = examine(self.function, "rehearsal", list(changed.values()))[1:]
                for place, (_, *fields) in zip(changed, replies, strict=False):
                    if not agree(_outcome(fields), self.outcomes[numbers[place]]):
                        return [Finding("", f"Its result changes when {words}, and it should not.")]
        return []

    def _out_of_range(self, group: list[int]) -> list[Finding]:
        right = [leaf for want in self.key.expected for _, leaf in leaves(want.value)]
        if len(right) < MANY or not all(0 <= each <= 1 for each in right if is_number(each)):
            return []
        for number in group if any(type(each) is float for each in right) else ():
            for _, leaf in leaves(self.now[number].value):
                if is_number(leaf) and (leaf < 0 or leaf > 1):
                    advice = f"It can give {written(leaf, 4)}, but this score runs from 0 to 1."
                    return [Finding("", advice)]
        return []

    def _whereabouts(self, group: list[int]) -> list[Finding]:
        """What can be said of the place of a fault that no small edit mends."""
        pool = self.main if group[0] in self.main else list(self.now)
        sound = [number for number in pool if self._is_right(number)]
        cases = self._cases(group[:FEW]), self._cases(sound[: 2 * MANY])
        only, last = map(texts, examine(self.function, "suspect_lines", *cases) or [[], []])
        if only and len(sound) >= FEW:
            return [Finding("", f"Only the cases that fail run {listed(only)}.")]
        valued = [n for n in (*group, *sound) if not self.key.expected[n].error]
        results = [self.now[n] for n in valued], [self.key.expected[n] for n in valued]
        wrong, right = relations.wrong_and_right_keys(*results)
        if wrong and right:
            said = f"In each of {len(valued)} cases, it has {shapes.keys_listed(right)} right."
            return [Finding("", f"{said} {worked_out(self.function, wrong, right)}".strip())]
        return [Finding("", f"That result is returned by {line}.") for line in last]

    def _explain_values(self, group: list[int]) -> None:
        first, in_main = group[0], group[0] in self.main
        if not in_main and self.main_failed:
            if self.main_explained:
                self._match_parts(whole=False)
            return self._settle([MAIN_FIRST], group)
        found = shapes.differences(self.now[first], self.key.expected[first])
        if in_main:
            results = [self.now[n] for n in self.main], [self.key.expected[n] for n in self.main]
            found += relations.relations(*results)
        nothing = [n for n in self.open if self.now[n].value is None and not self.now[n].error]
        for finding in found:
            self._note(finding, nothing if first in nothing else group)
        named = any(each.name for each in found)
        if self._search(group, thorough=True):
            return
        self._match_parts(whole=False)
        if (group := [number for number in group if number in self.open]) and not named:
            more = self._oddities()
            more += (self._broken_property() if in_main else []) or self._out_of_range(group)
            self._settle(more + self._whereabouts(group), group)
        self.open -= set(group)
        self.main_explained &= not in_main

    def _explain_errors(self, group: list[int]) -> None:
        first = group[0]
        got, want = self.now[first], self.key.expected[first]
        if got.error != self.outcomes[first].error:
            return self._settle([MAIN_FIRST], group)
        alike = [number for number in self.open if self._kind(number) == self._kind(first)]
        self._note(crashes.explained(got, want, self.crash_lines.get(first, "")), alike)
        if self._search(group, thorough=first in self.main):
            return
        if self._says_nothing():
            for mistake in self.key.mistakes:
                if self._is_like(mistake, self.now):
                    self.findings.insert(0, _finding(mistake).as_a_possibility().about(alike))
        self.open -= {*group, *alike}
        self.main_explained &= first not in self.main

    def _place_known_mistake(self) -> None:
        """A student at the keyboard is shown the line too. The grader saves the time."""
        failing = self.key.smallest_first(n for n in self.outcomes if not self._is_right(n))
        known = self.findings and all(each.section for each in self.findings) and not self.open
        if known and type(self.function) is FunctionType and len(self.outcomes) >= MANY:
            numbers = [*failing, *(number for number in self.outcomes if number not in failing)]
            needed = [self._request(number, []) for number in numbers]
            if reply := examine(self.function, "repairs", needed, [], ONE_WORD):
                self._note(_pointer(reply[0], len(needed)), failing)

    def _kind(self, number: int) -> tuple[str, ...]:
        got, want = self.now[number], self.key.expected[number]
        return got.error, want.error, self.crash_lines.get(number, "") if got.error else ""

    def run(self, part: range) -> None:
        """The main cases come first, as a slip there spoils the edge cases too."""
        if self.state:
            advice = (
                f"It changes {listed(f'`{name}`' for name in self.state)}, which is kept from one "
                "call to the next. Start afresh inside the function."
            )
            return self._settle([Finding("keeps-state", advice)], self.open)
        for _ in range(4):
            self._match_whole()
            if self.main_explained:
                self._match_parts(whole=True)
            if self.open.intersection(self.main):
                self._match_disguised()
            if not self.open.intersection(part):
                return self._place_known_mistake()
            failing = self.key.smallest_first(self.open.intersection(self.main) or self.open)
            kind = self._kind(failing[0])
            group = [n for n in failing if n in self.main or self._kind(n) == kind]
            (self._explain_errors if any(kind) else self._explain_values)(group)


def _told(lines: list[Any], words: Any, is_value: Any) -> str:
    quoted, (what,) = texts(lines), texts([words])
    if len(quoted) > MOST_LINES:
        first, last = (each.split(",")[0].removeprefix("line ") for each in (quoted[0], quoted[-1]))
        quoted = [f"lines {first} to {last}"]
    if is_value:
        return f"{what} gets a wrong value. It is worked out on {listed(quoted)}."
    return f"{listed(quoted)}: look at {what}."


def _pointer(ways: list[Any], cases: int) -> Finding:
    first, *others = ways[:3]
    places = "Changes in two places make" if len(first) > 1 else "A change in one place makes"
    lines = [f"{places} it right on {cases} cases.", *(sentence(_told(*e)) for e in first[:2])]
    lines += [f"Or else {_told(*way[0])}" for way in others]
    return Finding("", "\n".join(lines))


def worked_out(function: Any, wrong: list[str], right: list[str]) -> str:
    with suppress(Exception):
        if lines := texts(examine(function, "entry_lines", wrong, right))[:4]:
            verb = "is" if len(wrong) == 1 else "are"
            return f"{shapes.keys_listed(wrong)} {verb} worked out on {listed(lines)}."
    return ""
