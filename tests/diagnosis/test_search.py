"""Searching a student's code is bounded, and leaves no trace."""

import ast
import copy
import sys

import pytest

from nlpeval.checks.diagnosis.inquiry import Inquiry
from nlpeval.checks.diagnosis.search import examine, repairs
from nlpeval.checks.diagnosis.search.replica import Replica
from nlpeval.checks.explained import judge
from nlpeval.checks.judging.steps import Endless, Meter
from nlpeval.checks.keys.exercises import key_for

LOOPS = {
    "a counter": "i = 0\n    while i < len(gold):\n        i += 1\n    return i / 7",
    "a bare except": (
        "i = 0\n    while i < 3:\n        try:\n            i += 1\n"
        "        except:\n            pass\n    return i / 7"
    ),
    "doubling": (
        "x = list(gold)\n    n = 2\n    for g in gold * 9:\n        x.extend([g])\n"
        "        n = n + n\n    return len(x) / n"
    ),
    "powers": "n = 10**8 + len(gold)\n    rows = [0] * 3\n    return n**2 / (n + sum(range(3)))",
    "a dict that holds itself": "d = {'a': 1, 'b': 2}\n    d['a'] = d['b'] = len(d)\n    return d",
    "recursion": "return accuracy(gold[1:], predicted[1:]) + 0.3 if gold else 0.0",
}


@pytest.mark.parametrize("body", LOOPS.values(), ids=LOOPS)
def test_code_that_one_edit_would_make_endless_is_searched_to_the_end(notebook, body):
    names = notebook("accuracy", f"def accuracy(gold, predicted):\n    {body}")
    assert Replica(names["accuracy"]).trees
    assert judge(key_for("accuracy"), names["accuracy"]).state == "not yet"


def test_an_endless_loop_of_the_students_own_is_stopped_and_its_line_named(told):
    source = """def accuracy(gold, predicted):
    i = right = 0
    while i < len(gold):
        if gold[i] == predicted[i]:
            right += 1
            i += 1
    return right / len(gold)"""
    said = told("accuracy", source)
    assert "A loop never ends" in said and "Line 6," in said


def test_a_value_that_doubles_is_stopped_before_it_fills_the_memory():
    names = {}
    exec("def grow():\n    x = [0]\n    while True:\n        x += x", names)
    with pytest.raises(Endless):
        Meter(names, lines=10_000).run(names["grow"])


def test_the_notebook_is_left_as_the_checks_own_calls_left_it(notebook):
    source = """calls = []
def note(gold, seen=[]):
    seen.append(1)
    calls.append(len(gold))
def accuracy(gold, predicted):
    global last
    last = gold
    note(gold)
    return sum(g == p for g, p in zip(gold, predicted)) / (len(gold) + 1)"""
    key, (plain, searched) = key_for("accuracy"), (notebook("accuracy", source) for _ in range(2))
    code, trace = searched["accuracy"].__code__, sys.gettrace()
    judge(key, plain["accuracy"], explain=False)
    assert "Line 9," in judge(key, searched["accuracy"]).advice
    for names in (plain, searched):
        names["seen"] = names["note"].__defaults__
    assert searched.keys() == plain.keys()
    assert all(searched[name] == plain[name] for name in ("calls", "last", "seen"))
    assert searched["accuracy"].__code__ is code and sys.gettrace() is trace


@pytest.mark.parametrize(
    "statement",
    [
        "open(LOG, 'a').write('x')",
        "import pathlib; pathlib.Path(LOG).touch()",
        "os.utime(LOG)",
        "Writer().write()",
    ],
)
def test_code_that_reaches_outside_is_not_experimented_on(notebook, tmp_path, statement):
    source = f"""import os
LOG = {str(tmp_path / "log")!r}
class Writer:
    def write(self):
        pass
def f1(precision, recall):
    {statement}
    return 0.25"""
    assert examine(notebook("f1", source)["f1"], "rehearsal", [(0.5, 0.5)]) == []
    assert not list(tmp_path.iterdir())


def test_a_cause_that_could_not_be_confirmed_is_only_a_possibility(told):
    """Code that uses os is not copied, so the check has only its own cases to go by."""
    source = """import os
def join_predictions(gold, predictions):
    os.sep
    return gold.merge(predictions, on="id", validate="one_to_one")"""
    assert "This may be the cause: A plain merge drops" in told("join_predictions", source)


def test_the_same_answer_takes_the_same_steps_and_is_searched_once(notebook, monkeypatch):
    source = "def f1(precision, recall):\n    x = precision - 0.3\n    return x * x + recall / 7"
    spent, search = [], repairs._ways

    def counted(one, effort):
        found = search(one, effort)
        spent.append(one.replica.meter.spent)
        return found

    monkeypatch.setattr(repairs, "_ways", counted)
    for _ in range(2):
        function = notebook("f1", source)["f1"]
        judge(key_for("f1"), function), judge(key_for("f1"), function, edge_cases=True)
    assert len(spent) == 2 and spent[0] == spent[1] > 0


def test_every_edit_is_undone(notebook):
    source = """def accuracy(gold, predicted):
    n = 0
    for g, p in zip(gold, predicted):
        if g < p:
            n = n * 3 + 7
    return n"""
    replica = Replica(notebook("accuracy", source)["accuracy"])
    before, key = copy.deepcopy(list(replica.trees.values())), key_for("accuracy").wide
    needed = [[key.cases[n], list(key.expected[n]), [], []] for n in key.part(False)]
    repairs.repairs(replica, needed, [], repairs.THOROUGH)
    assert list(map(ast.dump, replica.trees.values())) == list(map(ast.dump, before))


def test_a_right_answer_is_called_on_the_checked_cases_and_no_others():
    calls, key = [], key_for("f1")

    def f1(p, r):
        calls.append((p, r))
        return 2 * p * r / (p + r)

    assert judge(key, f1).state == "right"
    assert calls == key.cases[: key.first_edge_case]


@pytest.mark.parametrize("reply", [None, 7, [[], [1, 2, 3]], [["x"] * 99] * 99, "text", [[[[]]]]])
def test_a_senseless_reply_from_a_students_process_leaves_the_plain_evidence(monkeypatch, reply):
    monkeypatch.setitem(Inquiry.run.__globals__, "examine", lambda *_: reply)
    verdict = judge(key_for("f1"), lambda p, r: 0.123)
    assert verdict.state == "not yet" and "returned 0.123; expected 0.18" in verdict.evidence
