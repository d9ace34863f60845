"""Searching a student's code is bounded, and leaves no trace."""

import ast
import copy
import socket
import subprocess
import sys

import pytest

from nlpeval.checks import diagnosis
from nlpeval.checks.diagnosis import experiments
from nlpeval.checks.diagnosis.search import _TASKS, examine, repairs
from nlpeval.checks.diagnosis.search.refusal import outside_refused
from nlpeval.checks.diagnosis.search.replica import Replica
from nlpeval.checks.explained import judge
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
    "factorials": "from math import factorial as f\n    n = f(9)\n    return f(3) / (n + 7)",
    "recursion": "return accuracy(gold[1:], predicted[1:]) + 0.3 if gold else 0.0",
}


@pytest.mark.parametrize("body", LOOPS.values(), ids=LOOPS)
def test_code_that_one_edit_would_make_endless_is_searched_to_the_end(notebook, body):
    names = notebook("accuracy", f"def accuracy(gold, predicted):\n    {body}")
    assert Replica(names["accuracy"]).trees
    assert judge(key_for("accuracy"), names["accuracy"]).state == "not yet"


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


def test_an_experiment_writes_no_file(told, tmp_path, monkeypatch):
    """An edit would put "gold" in the place of the file's name."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold").write_text("the student's own")
    source = """def slice_scores(table, by):
    table.to_string("debug.txt")
    return table[["gold", by]]"""
    assert "It lacks the columns" in told("slice_scores", source)
    assert {path.name for path in tmp_path.iterdir()} == {"gold", "debug.txt"}
    assert (tmp_path / "gold").read_text() == "the student's own"


def test_nor_one_that_only_an_edit_would_reach(told, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = """def f1(precision, recall):
    if precision > 5:
        open("notes.txt", "w").close()
    return 2 * precision * precision / (precision + recall or 1)"""
    assert "Line 4," in told("f1", source) and not list(tmp_path.iterdir())


def test_whatever_reaches_outside_is_refused_and_reading_is_not(tmp_path):
    (kept := tmp_path / "kept").write_text("text")
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket() as client:
        attempts = [
            lambda: kept.write_text(""),
            lambda: kept.open("r+"),
            lambda: kept.rename(tmp_path / "moved"),
            lambda: kept.chmod(0),
            kept.unlink,
            (tmp_path / "new").touch,
            (tmp_path / "new").mkdir,
            lambda: client.connect(server.getsockname()),
            lambda: subprocess.run([sys.executable, "-c", ""]),
        ]
        for attempt in attempts:
            with pytest.raises(PermissionError, match="an experiment may not"), outside_refused():
                assert kept.read_text() == "text"
                attempt()
    assert list(tmp_path.iterdir()) == [kept] and kept.write_text("afterwards")


def test_a_file_that_is_open_already_is_out_of_reach(notebook, tmp_path):
    names = notebook("f1", "def f1(precision, recall):\n    log.write('x')\n    return 0.25")
    with (tmp_path / "log").open("w") as log:
        names["log"] = log
        assert examine(names["f1"], "rehearsal", [(0.5, 0.5)]) == []
    assert (tmp_path / "log").read_text() == ""


def test_a_name_alone_does_not_turn_the_search_off(told):
    source = """def saved(a, b):
    return a * b
def f1(precision, recall):
    return 2 * saved(precision, precision) / (precision + recall or 1)"""
    assert "Line 4," in told("f1", source)


def test_the_same_answer_takes_the_same_steps_and_is_searched_once(notebook, monkeypatch):
    source = "def f1(precision, recall):\n    x = precision - 0.3\n    return x * x + recall / 7"
    spent = []

    def counted(replica, *request):
        found = repairs.repair(replica, *request)
        spent.append(replica.meter.spent)
        return found

    monkeypatch.setitem(_TASKS, "repair", counted)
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
    needed = [[n, key.cases[n], list(key.expected[n]), []] for n in key.part(False)]
    repairs.repair(replica, needed, [], thorough=True)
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
    monkeypatch.setattr(diagnosis, "SURVIVED", (Exception,))
    monkeypatch.setattr(experiments, "examine", lambda *_: reply)
    verdict = judge(key_for("f1"), lambda p, r: 0.123)
    assert verdict.state == "not yet" and "returned 0.123; expected 0.18" in verdict.evidence
