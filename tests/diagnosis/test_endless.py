"""An answer that runs without end is stopped and explained, wherever its loop is."""

import sys

import pytest

from nlpeval.checks.explained import judge
from nlpeval.checks.judging import verdicts
from nlpeval.checks.judging.steps import Endless, Meter, _is_library
from nlpeval.checks.keys.exercises import key_for

HEAD = "def accuracy(gold, predicted):\n    "
ENDLESS = {
    "a list that grows": HEAD + "for label in gold:\n        gold.append(label)",
    "one that is also searched": HEAD + "for g in gold:\n        gold += [gold.count(g)]",
    "on one line": HEAD + "while gold: pass",
    "a comprehension": HEAD + "return [gold.append(g) for g in gold]",
    "a generator": HEAD + "gold.extend(g for g in gold)",
    "a bare except": HEAD
    + "while True:\n        try:\n            len(gold)\n        except:\n            pass",
    "a finally": HEAD
    + "while True:\n        try:\n            gold[0]\n        finally:\n            continue",
    "a method": "class A:\n    def go(self):\n        while self: pass\n" + HEAD + "A().go()",
    "a cached helper": "import functools\n@functools.cache\ndef go():\n    while go: pass\n"
    + HEAD
    + "go()",
    "inside a built-in": "import itertools\n" + HEAD + "return sum(itertools.count())",
    "a cycle": "from itertools import cycle\n" + HEAD + "return max(cycle(gold))",
    "a number that doubles its digits": HEAD + "n = 2\n    while n:\n        n *= n",
    "library calls": "import pandas\n" + HEAD + "while True:\n        x = pandas.Series(gold)",
    "sleep": "import time\n" + HEAD + "while True:\n        time.sleep(0.001)",
}


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(verdicts, "PATIENCE", 0.05)


@pytest.mark.parametrize("source", ENDLESS.values(), ids=ENDLESS)
def test_it_is_stopped(notebook, source):
    names, trace = notebook("accuracy", source), sys.gettrace()
    before = dict(names)
    verdict = judge(key_for("accuracy"), names["accuracy"])
    assert (verdict.state, verdict.error) == ("crashed", "TimeoutError")
    assert verdict.mistake in ("endless-loop", "list-changed-in-loop")
    assert "was still running" in verdict.evidence
    assert sys.gettrace() is trace and names == before


def test_so_is_one_in_a_file_of_the_students_own(notebook, tmp_path, monkeypatch):
    (tmp_path / "my_counts.py").write_text("def count(items):\n    while items:\n        pass")
    monkeypatch.syspath_prepend(tmp_path)
    names = notebook("accuracy", f"import my_counts\n{HEAD}return my_counts.count(gold)")
    assert judge(key_for("accuracy"), names["accuracy"]).mistake == "endless-loop"


@pytest.mark.parametrize("own", [True, False])
def test_a_package_is_the_students_only_beside_their_notebook(tmp_path, monkeypatch, own):
    """The lines of one that `pip --target` installed must not be traced: they may be half done."""
    (tmp_path / "package").mkdir()
    (tmp_path / "package/__init__.py").touch()
    if own:
        monkeypatch.chdir(tmp_path)
    assert _is_library(str(tmp_path / "package/counts.py")) is not own


def test_the_loop_that_is_named_is_the_one_without_end(notebook):
    source = """def accuracy(gold, predicted):
    for g in gold:
        i = 0
        while i < len(gold):
            for p in predicted:
                pass"""
    assert judge(key_for("accuracy"), notebook("accuracy", source)["accuracy"]).lines == (4,)


def test_a_value_that_doubles_is_stopped_before_it_fills_the_memory():
    names = {}
    exec("def grow():\n    x = [0]\n    while True:\n        x += x", names)
    with pytest.raises(Endless):
        Meter(names, lines=10_000).run(names["grow"])


def test_one_slow_line_such_as_an_import_is_not_a_loop(monkeypatch):
    clock, names = [0], {}
    monkeypatch.setattr("time.monotonic", lambda: clock[0])
    exec("def slow(clock):\n    clock[0] += 60\n    return 'done'", names)
    assert Meter(names, 100, seconds=5).run(names["slow"], clock) == "done"
