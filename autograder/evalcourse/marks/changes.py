"""Whose score rose or fell. Scores are compared as shares, since a unit's points may change."""

from dataclasses import dataclass

from evalcourse.display import figure, print_table
from evalcourse.marks.history import Exported, Scored
from evalcourse.marks.standing import Standing, Status, by_person

_REMARKS: dict[str, str] = {Status.AWAITING: " so far", Status.STALE: ", out of date"}


def in_words(scored: Scored) -> str:
    remark = ", held" if scored.held else _REMARKS.get(scored.status, "")
    return f"{figure(scored.score)} of {figure(scored.out_of)}{remark}"


def score_of(standing: Standing) -> Scored | None:
    return standing.ledger.last(Scored) if standing.ledger else None


@dataclass
class Change:
    standing: Standing
    before: Scored | None
    after: Scored | None

    @property
    def direction(self) -> int:
        """1 if it rose and -1 if it fell. 0 also if a score is missing, held or stale."""
        before, after = self.before, self.after
        if not (before and after) or after.held or after.status == Status.STALE:
            return 0
        return (after.share > before.share) - (after.share < before.share)

    @property
    def withheld(self) -> bool:
        if not self.before or self.before.held:
            return False
        return not self.after or bool(self.after.held) or self.after.status == Status.STALE

    def row(self) -> tuple[str, str, str, str]:
        before, after = (in_words(e) if e else "no score" for e in (self.before, self.after))
        before = before.removesuffix(", out of date")
        return self.standing.student, self.standing.name, before, after


def changes_between(before: list[Standing], after: list[Standing]) -> list[Change]:
    earlier = {each.student: score_of(each) for each in before}
    changes = [Change(each, earlier.get(each.student), score_of(each)) for each in after]

    def differs(old: Scored | None, new: Scored | None) -> bool:
        if not (old and new) or (new.status == Status.STALE and old.status != Status.STALE):
            return old is not new
        return (old.score, old.out_of, old.held) != (new.score, new.out_of, new.held)

    return [each for each in changes if differs(each.before, each.after)]


def note_export(everyone: list[Standing], file: str) -> list[Change]:
    """Add each final score to its history. Returns how people's differ from their last export."""
    ledgers = [each.ledger for each in everyone if each.ledger]
    exports = [event for each in ledgers for event in each.events if isinstance(event, Exported)]
    latest = {who: e for e in sorted(exports, key=lambda e: e.time) for who in e.people}
    changes = []
    for each in by_person(everyone):
        last = latest.get(each.student) or (each.ledger and each.ledger.last(Exported))
        now = None if each.score is None else score_of(each)
        if last and (not now or (last.score, last.out_of) != (now.score, now.out_of)):
            then = Scored(status=Status.GRADED, score=last.score, out_of=last.out_of)
            changes.append(Change(each, then, now))
    for each in everyone:
        if each.ledger and each.score is not None and (now := score_of(each)):
            people = [person.id for person in each.match.people] or [each.student]
            exported = Exported(score=now.score, out_of=now.out_of, people=people, file=file)
            if any(latest.get(who) != exported for who in people):
                each.ledger.add(exported)
    for ledger in ledgers:
        ledger.save()
    return changes


def print_changes(changes: list[Change], since: str, every: bool = False) -> None:
    """Those who fell are named; with `every`, so are the others."""
    rose, fell = ([each for each in changes if each.direction == way] for way in (1, -1))
    withheld = sum(each.withheld for each in changes)
    if rose or fell or withheld:
        rest = f", {withheld} withheld for now" if withheld else ""
        print(f"Scores {since}: {len(rose)} rose, {len(fell)} fell{rest}.")
    if listed := changes if every else fell:
        print_table(
            ["student" if every else "fell", "name", "from", "to"], [c.row() for c in listed]
        )
