"""An answer worked by hand, key by key. The right values are sealed, and stay so."""

from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from typing import Any

from nlpeval.checks.diagnosis import shapes
from nlpeval.checks.diagnosis.findings import Finding, listed
from nlpeval.checks.judging.calls import Outcome
from nlpeval.checks.judging.exercise_key import Key, Mistake
from nlpeval.checks.judging.seals import Seal, entries_of, entries_off, fits, is_near
from nlpeval.checks.judging.wording import shown
from nlpeval.checks.values import Compound, is_number

NEARLY = Finding("nearly", "That is close. If you round, take the nearest: 2/3 is 0.67.")
QUOTED = Finding("text-for-number", "A number in quotes is text. Write it without the quotes.")
Reading = tuple[Any, list[Finding]]


def _readings(value: Any) -> list[Reading]:
    """What the student may have meant, and what is wrong with writing it so."""
    readings: list[Reading] = [(value, [])]
    if isinstance(value, str) and len(value) < 20 and "e" not in value.lower():
        with suppress(ValueError, ZeroDivisionError):
            number = float(Fraction(value.replace(" ", "").removesuffix("%")))
            readings.append((number, [QUOTED]))
    for number, slips in list(readings):
        if is_number(number) and 1 < abs(number) <= 100:
            readings.append((number / 100, [*slips, Finding(*shapes.PERCENT)]))
    return readings


class _Answer:
    def __init__(self, key: Key, value: Any) -> None:
        self.name, self.seal = key.name, key.expected[0].value
        self.entries = dict(entries_of(value))
        self.wrong = [e for e in entries_off(key.name, value, self.seal) if e in self.seal]
        self.wrong = [entry for entry in self.wrong if entry in self.entries]

    def slips(self, entry: str, seal: Seal) -> list[Finding] | None:
        """Those that make the entry differ from the sealed one; None if it just differs."""
        readings = _readings(self.entries[entry]) if entry in self.entries else []
        # A known mistake that was catalogued to two places has one form, and is matched so.
        if seal is not self.seal and len(seal.get(entry, "").split()) == 1:
            readings += [(round(v + 1e-9, 2), s) for v, s in readings if isinstance(v, float)]
        return next((s for value, s in readings if fits(self.name, entry, value, seal)), None)

    def share_of(self, mistake: Mistake) -> tuple[list[str], int]:
        """The wrong entries that are as this mistake has them, and how many it has wrong."""
        theirs = mistake.outcomes[0].value or {}
        off = [e for e in theirs if not set(theirs[e].split()) <= set(self.seal.get(e, "").split())]
        return [e for e in off if e in self.wrong and self.slips(e, theirs) is not None], len(off)

    def are_swapped(self, one: str, other: str) -> bool:
        pairs = (one, other), (other, one)
        return all(fits(self.name, a, self.entries[b], self.seal) for a, b in pairs)


def _shape(key: Key, value: Any) -> list[Finding]:
    seal = key.expected[0].value
    if isinstance(value, Compound):
        value = value.as_list()
    wants_dict = all(entry.startswith("'") for entry in seal)
    if wants_dict and not isinstance(value, dict):
        return [Finding("wrong-type", f"The answer should be a dict, not {shapes.kind_of(value)}.")]
    mine = dict(entries_of(value))
    missing, extra = [e for e in seal if e not in mine], [e for e in mine if e not in seal]
    if not missing and not extra:
        return []
    if not wants_dict:
        return [Finding("wrong-type", "It does not have the entries that the docstring asks for.")]
    found = []
    if nested := [entry for entry in missing if any(e.startswith(entry + " ") for e in extra)]:
        advice = f"{listed(nested)} should be one value, not several. See what the docstring asks."
        found.append(Finding("wrong-type", advice))
        extra = [entry for entry in extra if not entry.startswith(tuple(nested))]
    if missing := [entry for entry in missing if entry not in nested]:
        found.append(Finding("missing-key", f"It has no key {listed(missing, 'or')}."))
    if extra:
        advice = f"The docstring does not ask for {listed([e[:40] for e in extra[:6]], 'or')}."
        found.append(Finding("extra-key", advice))
    return found


def _known(key: Key, answer: _Answer, unexplained: list[str], value: Any) -> list[Finding]:
    """Known mistakes, the best fit first. One number, or a few counts, could fit by chance."""
    found = []
    shares = [(mistake, *answer.share_of(mistake)) for mistake in key.mistakes]
    for mistake, entries, size in sorted(shares, key=lambda s: (s[2] - len(s[1]), -len(s[1]))):
        telling = sum(isinstance(answer.entries[entry], float) for entry in entries)
        enough = len(entries) == size or (telling and 2 * len(entries) >= size)
        if entries and enough and set(entries) <= set(unexplained):
            swap = len(entries) == 2 and answer.are_swapped(*entries)
            sure = len(entries) == size and (telling > 1 or swap)
            advice = mistake.message.replace("{got}", shown(value))
            advice = advice if sure else f"A common mistake gives the same value. {advice}"
            found.append(Finding(mistake.name, advice, 0, mistake.section, certain=sure))
            for entry in entries:
                unexplained.remove(entry)
                found += answer.slips(entry, mistake.outcomes[0].value) or []
    return found


def findings_by_hand(key: Key, got: Outcome) -> tuple[list[Finding], list[str]]:
    """What is known to be wrong, and the entries that are wrong for a reason that is not known."""
    if got.value is None:
        return shapes.differences(got, key.expected[0]), []
    answer = _Answer(key, got.value)
    unexplained = list(answer.wrong)
    exact = [mistake for mistake in key.mistakes if key.agrees(got, mistake.outcomes[0])]
    found = _known(key, answer, unexplained, got.value) if exact else []
    for entry in list(unexplained):
        if slips := answer.slips(entry, answer.seal):
            found += slips
            unexplained.remove(entry)
    found = _known(key, answer, unexplained, got.value) + found + _shape(key, got.value)
    for one, other in combinations(list(unexplained), 2):
        if {one, other} <= set(unexplained) and answer.are_swapped(one, other):
            found.append(Finding("swapped", f"{one} and {other} have each other's values."))
            unexplained = [entry for entry in unexplained if entry not in (one, other)]
    if unexplained and all(
        is_near(key.name, e, answer.entries[e], answer.seal) for e in unexplained
    ):
        found.append(NEARLY)
    return list(dict.fromkeys(found)), unexplained
