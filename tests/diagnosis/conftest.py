import runpy
from pathlib import Path

import pytest

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "diagnosis.py"))


@pytest.fixture
def benchmark():
    return BENCHMARK


@pytest.fixture
def notebook():
    """The names in a notebook once this cell has been run as the exercise's answer."""

    def run(exercise, source):
        answer = {"exercise": exercise, "source": source}
        return BENCHMARK["notebook_with"](answer)

    return run


@pytest.fixture
def told():
    """All that an answer's checks print, on one line."""

    def run(exercise, source):
        answer = {"exercise": exercise, "source": source}
        return " ".join(BENCHMARK["checked"](answer)["message"].split())

    return run
