from datetime import datetime

import pytest

from evalcourse.lms.times import time_in


@pytest.mark.parametrize(
    "text",
    [
        "Friday, 12 February 2027, 4:30 PM",
        "Friday, February 12, 2027, 4:30\u202fpm",
        "Feb 12, 2027 430 PM",
        "Feb 12, 2027 4_30 P.M.",
        "12 February 2027 1630",
        "Freitag, 12. Februar 2027, 16:30",
        "viernes, 12 de febrero de 2027, 16:30",
        "mar., 12 févr. 2027, 16h30",
        "пятница, 12 февраля 2027, 16:30",
        "2027年02月12日 星期五 16:30",
        "12.02.2027 16:30",
        "2027-02-12 16:30:00",
    ],
)
def test_half_past_four(text):
    assert time_in(text) == datetime(2027, 2, 12, 16, 30)


def test_midnight_and_noon():
    assert [time_in(f"Feb 12, 2027 1205 {half}").hour for half in ("AM", "PM")] == [0, 12]


@pytest.mark.parametrize(
    "text", ["", "-", "02/12/2027 16:30", "12 February 2027", "30 February 2027 10:00", "9" * 999]
)
def test_no_time_or_more_than_one(text):
    assert time_in(text) is None
