"""A cell's output is rationed in the browser."""

import io
import sys
from types import SimpleNamespace

import pytest

from nlpeval.notebook import flood


@pytest.mark.parametrize("name", ["stdout", "stderr"])
@pytest.mark.parametrize("line", ["1", "x" * 70_000], ids=["short", "long"])
def test_a_flood_is_cut_short_once_and_the_next_cell_prints_again(monkeypatch, name, line):
    for each in ("stdout", "stderr"):
        monkeypatch.setattr(sys, each, io.StringIO())
    page, before_a_cell = getattr(sys, name), []
    events = SimpleNamespace(register=lambda _, call: before_a_cell.append(call))
    for _ in range(2):  # a student may run Set up again
        flood.ration_output(SimpleNamespace(events=events))
    for _ in range(flood.MOST_WRITES):
        print(line, file=getattr(sys, name), flush=True)
    for call in before_a_cell:
        call()
    print("next", file=getattr(sys, name))
    shown, after = page.getvalue().split(flood.NOTICE)
    assert shown == (f"{line}\n" * 1000)[: flood.MOST_CHARACTERS] and after == "next\n"
