"""course.toml, as people type and save it."""

import re
from datetime import datetime

import pytest

from courses import OTHER_UNIT, ROOT, UNIT
from evalcourse.course.settings import LatePolicy, Settings, read_settings
from evalcourse.errors import CourseError

NEW_YORK = 'timezone = "America/New_York"\n[due]\n'


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "course.toml").write_text(text, encoding)
        return read_settings(tmp_path / "course.toml", [UNIT, OTHER_UNIT])

    return read


def test_the_shipped_file_sets_nothing_and_its_examples_work(read, tmp_path):
    assert read_settings(tmp_path / "absent.toml", [UNIT]) == Settings()
    text = (ROOT / "course.toml").read_text()
    assert read(text) == Settings()
    assert read(re.sub(r"(?m)^# (?=\S+ = |\[)", "", text)) == Settings(
        {UNIT: datetime(2027, 2, 12, 17)},
        LatePolicy(10, 50, 15, 1),
        "https://example.edu/nlp-evaluation",
        {UNIT: {"1017": 2}},
    )


@pytest.mark.parametrize(
    ("typed", "utc"),
    [
        ("2027-02-12 17:00:00", "2027-02-12 22:00"),
        ("2027-07-12T17:00:00", "2027-07-12 21:00"),
        ('"2027-02-12 17:00"', "2027-02-12 22:00"),
        ("2027-02-12", "2027-02-13 04:59:59"),
        ('"2027-02-12"', "2027-02-13 04:59:59"),
        ("2027-02-12 17:00:00+09:00", "2027-02-12 08:00"),
        ("2027-11-07 01:30:00", "2027-11-07 06:30"),  # happens twice
        ("2027-03-14 02:30:00", "2027-03-14 07:30"),  # never happens
    ],
)
def test_due_dates(read, typed, utc):
    assert read(f"{NEW_YORK}01 = {typed}").due == {UNIT: datetime.fromisoformat(utc)}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("unit", ["3", "03", '"03-F1"', "03_f1"])
def test_other_spellings_and_encodings(read, unit, encoding):
    text = f'# für\nTimezone = "america/new york"\n[Due]\n{unit} = 2027-02-12 17:00:00\n'
    settings = read(text + "[late]\npercent-per-day = 2.5", encoding)
    assert settings == Settings({OTHER_UNIT: datetime(2027, 2, 12, 22)}, LatePolicy(2.5))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[due]\n01 = 2027-02-12", "need a time zone"),
        ('timezone = "Europe/Berln"', "Europe/Berlin"),
        ('timezone = "Europe"', "not a time zone"),
        ("timezone = 1", "not a time zone"),
        (NEW_YORK + '01 = "02/03/2027"', "not a date"),
        (NEW_YORK + "01 = 17:00:00", "not a date"),
        (NEW_YORK + "01 = 2027-02-12 17:00 pm", "line 3.*2027-02-12 17:00:00"),
        (NEW_YORK + "02 = 2027-02-12", "not a unit"),
        (NEW_YORK + "01 = 2027-02-12\n1 = 2027-02-13", "twice"),
        ('[late]\npercent_per_day = "10%"', "must be a number"),
        ("[late]\npercent_per_day = -10", "must be a number"),
        ("[late]\npercent_per_day = nan", "must be a number"),
        ("[late]\npercent = 10", "use one of percent_per_day"),
        ("percent_per_day = 10", "not a setting"),
        ("late = 10", "section"),
        ("[extensions]\n01 = 2", "section"),
        ("[extensions.01]\nann = 2027-02-14", "ann must be a number"),
        ('site = "javascript:alert(1)"', "https://"),
    ],
)
def test_a_mistake_is_named(read, text, cause):
    with pytest.raises(CourseError, match=f"course.toml.*{cause}"):
        read(text)
