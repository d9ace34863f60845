"""course.toml: due dates, the late policy, extensions and the site's address."""

import math
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, fields
from datetime import UTC, date, datetime, time, tzinfo
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from evalcourse.errors import CourseError
from nlpeval.text import decoded

DAY = 24 * 60 * 60


@dataclass(frozen=True)
class LatePolicy:
    percent_per_day: float | None = None  # None leaves the penalty to nbgrader's plug-in
    most_percent: float = 100
    grace_minutes: float = 0
    flagged_days: float = 1

    def penalty(self, seconds_late: float, max_score: float) -> float:
        percent = math.ceil(seconds_late / DAY) * (self.percent_per_day or 0)
        return max_score * min(percent, self.most_percent) / 100


@dataclass(frozen=True)
class Settings:
    due: dict[str, datetime] = field(default_factory=dict)  # in UTC, as the gradebook keeps them
    late: LatePolicy = LatePolicy()
    site: str = ""
    extensions: dict[str, dict[str, float]] = field(default_factory=dict)  # unit, student: days
    zone: tzinfo = field(default=UTC, compare=False)  # for the times in an LMS's files


def _section(table: Any, of: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise ValueError(f"expected a [section] of {of}, not {table!r}")
    return table


def _by_known_names(table: Any, names: Iterable[str], what: str) -> dict[str, Any]:
    """The section, with each key respelt as one of the names. A unit may go by its number."""

    def plain(name: str) -> str:
        return name.lower().replace("-", "_").strip().lstrip("0")

    names = list(names)
    found = {}
    for typed, value in _section(table, f"{what}s").items():
        meant = [name for name in names if plain(typed) == plain(name)]
        meant = meant or [name for name in names if plain(typed) == plain(name.partition("-")[0])]
        if not meant:
            raise ValueError(f"{typed!r} is not a {what}; use one of {', '.join(names)}")
        if len(meant) > 1:
            raise ValueError(f"{typed!r} could be {' or '.join(meant)}; give the whole name")
        name = meant[0]
        if name in found:
            raise ValueError(f"{name} is given twice")
        found[name] = value
    return found


def _numbers(table: dict[str, Any]) -> dict[str, float]:
    for name, value in table.items():
        if type(value) not in (int, float) or not 0 <= value < 1e6:
            raise ValueError(f"{name} must be a number, 0 or more, without quotes or a % sign")
    return table


def _zone(name: Any) -> tzinfo:
    with suppress(KeyError, ValueError, TypeError, OSError):
        return UTC if name == "UTC" else ZoneInfo(name)
    zones = {zone.lower(): zone for zone in available_timezones()}
    typed = str(name).strip().lower().replace(" ", "_")
    if typed not in zones:
        guess = get_close_matches(typed, zones, 1) or ["europe/berlin"]
        example = zones.get(guess[0], "Europe/Berlin")
        raise ValueError(f"{name!r} is not a time zone; write one such as {example!r}")
    return ZoneInfo(zones[typed])


def in_utc(time: datetime, zone: tzinfo, later: bool = True) -> datetime:
    """Where the clocks change, a time may occur twice or never, and so has two readings."""
    local = time.replace(tzinfo=time.tzinfo or zone)
    readings = sorted(local.replace(fold=fold).astimezone(UTC) for fold in (0, 1))
    return readings[-1 if later else 0].replace(tzinfo=None)


def _due_date(value: Any, zone: tzinfo) -> datetime:
    """A date alone means the end of that day."""
    try:
        if isinstance(value, str):
            text = value.strip()
            value = (date if len(text) <= 10 else datetime).fromisoformat(text)
        if not isinstance(value, datetime):
            value = datetime.combine(value, time(23, 59, 59))
        return in_utc(value, zone)
    except (ValueError, TypeError, OverflowError):
        raise ValueError(f"{value!r} is not a date; write one as 2027-02-12 17:00:00") from None


def _settings(table: dict[str, Any], units: list[str]) -> Settings:
    table = _by_known_names(table, ["timezone", "site", "due", "late", "extensions"], "setting")
    late = _by_known_names(
        table.get("late", {}), [each.name for each in fields(LatePolicy)], "late setting"
    )
    due = _by_known_names(table.get("due", {}), units, "unit")
    if due and "timezone" not in table:
        raise ValueError('due dates need a time zone, such as timezone = "Europe/Berlin"')
    zone = _zone(table.get("timezone", "UTC"))
    site = str(table.get("site", "")).strip().rstrip("/")
    if site and not site.startswith(("https://", "http://")):
        raise ValueError("site must start with https://")
    extensions = _by_known_names(table.get("extensions", {}), units, "unit")
    return Settings(
        {unit: _due_date(value, zone) for unit, value in due.items()},
        LatePolicy(**_numbers(late)),
        site,
        {unit: _numbers(_section(days, "students")) for unit, days in extensions.items()},
        zone,
    )


def read_settings(path: Path, units: list[str]) -> Settings:
    if not path.is_file():
        return Settings()
    text = decoded(path.read_bytes())
    try:
        return _settings(tomllib.loads(text), units)
    except tomllib.TOMLDecodeError as error:
        form = 'Write "text" in straight quotes, numbers as 2.5 and dates as 2027-02-12 17:00:00'
        raise CourseError(f"{path.name}: {error}. {form}.") from None
    except (ValueError, RecursionError) as error:
        raise CourseError(f"{path.name}: {error}.") from None
