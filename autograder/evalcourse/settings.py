"""course.toml: due dates, the late policy and the site's address."""

import math
import tomllib
from dataclasses import dataclass, field, fields
from datetime import UTC, date, datetime, time
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from evalcourse.errors import CourseError

DAY = 24 * 60 * 60


@dataclass(frozen=True)
class LatePolicy:
    percent_per_day: float = 0
    most_percent: float = 100
    grace_minutes: float = 0
    flagged_days: float = 1

    def penalty(self, seconds_late: float, max_score: float) -> float:
        days = math.ceil(seconds_late / DAY) if seconds_late > 60 * self.grace_minutes else 0
        return max_score * min(days * self.percent_per_day, self.most_percent) / 100


@dataclass(frozen=True)
class Settings:
    due: dict[str, datetime] = field(default_factory=dict)  # in UTC, as the gradebook keeps them
    late: LatePolicy | None = None
    site: str = ""


def _known(table: Any, names: list[str], what: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise ValueError(f"expected a [section] of {what}s, not {table!r}")
    for name in table:
        if name.lower() not in names:
            raise ValueError(f"{name!r} is not a {what}; use one of {', '.join(names)}")
    return {name.lower(): value for name, value in table.items()}


def _zone(name: Any) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, TypeError, OSError):
        guess = get_close_matches(str(name).title(), available_timezones(), 1) or ["Europe/Berlin"]
        raise ValueError(f"{name!r} is not a time zone; write one such as {guess[0]!r}") from None


def _moment(value: Any, zone: ZoneInfo) -> datetime:
    """A date alone means the end of that day."""
    try:
        if isinstance(value, str):
            text = value.strip()
            value = (date if len(text) <= 10 else datetime).fromisoformat(text)
        if not isinstance(value, datetime):
            value = datetime.combine(value, time(23, 59, 59))
    except (ValueError, TypeError):
        raise ValueError(f"{value!r} is not a date; write one as 2027-02-12 17:00:00") from None
    return value.replace(tzinfo=value.tzinfo or zone).astimezone(UTC).replace(tzinfo=None)


def _settings(table: dict[str, Any], units: list[str]) -> Settings:
    table = _known(table, ["timezone", "site", "due", "late"], "setting")
    late = _known(table.get("late", {}), [each.name for each in fields(LatePolicy)], "late setting")
    for name, value in late.items():
        if type(value) not in (int, float) or not 0 <= value < math.inf:
            raise ValueError(f"{name} must be a number, 0 or more, without quotes or a % sign")
    numbers = {unit.partition("-")[0].lstrip("0"): unit for unit in units}
    spellings = (
        numbers | {n.zfill(2): u for n, u in numbers.items()} | {u.lower(): u for u in units}
    )
    due = _known(table.get("due", {}), list(spellings), "unit")
    if due and "timezone" not in table:
        raise ValueError('due dates need a time zone, such as timezone = "Europe/Berlin"')
    zone = _zone(table.get("timezone", "UTC"))
    site = str(table.get("site", "")).rstrip("/")
    if site and not site.startswith(("https://", "http://")):
        raise ValueError("site must start with https://")
    moments = {spellings[name]: _moment(value, zone) for name, value in due.items()}
    return Settings(moments, LatePolicy(**late) if late else None, site)


def read_settings(path: Path, units: list[str]) -> Settings:
    if not path.is_file():
        return Settings()
    try:
        return _settings(tomllib.loads(path.read_text("utf-8-sig", errors="replace")), units)
    except ValueError as error:
        raise CourseError(f"{path.name}: {error}.") from None
