"""The checks stay small to import, and their rooms import one another in one direction only."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import nlpeval.checks
from courses import ROOT

CHECKS = Path(nlpeval.checks.__file__).parent
LOADED = """
import sys
from nlpeval.checks import check

def ours():
    return [module for name, module in sys.modules.items() if name.split(".")[0] == "nlpeval"]

def report():
    lines = sum(len(open(each.__file__, "rb").readlines()) for each in ours())
    print(lines, "nlpeval.checks.diagnosis" in sys.modules, file=sys.stderr)

report()
f1 = lambda p, r: 2 * p * r / (p + r)
check("f1"), report()
f1 = max
check("f1"), report()
"""


def test_importing_is_light_and_only_a_failure_loads_the_diagnosis():
    command = [sys.executable, "-X", "utf8", "-c", LOADED]
    said = subprocess.run(command, cwd=ROOT / "source/03-f1", capture_output=True, text=True).stderr
    lines, diagnosis = zip(*map(str.split, said.splitlines()), strict=True)
    assert int(lines[0]) <= 2000 and diagnosis == ("False", "False", "True")


def imports():
    """Each module of the checks, with those that it imports anywhere in its code."""
    paths = {
        ".".join(path.relative_to(CHECKS.parents[1]).with_suffix("").parts): path
        for path in CHECKS.rglob("*.py")
    }
    paths = {name.removesuffix(".__init__"): path for name, path in paths.items()}
    graph = {name: set() for name in paths}
    for name, path in paths.items():
        for node in ast.walk(ast.parse(path.read_bytes())):
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                home = getattr(node, "module", None) or alias.name
                whole = f"{home}.{alias.name}"
                graph[name] |= {whole if whole in paths else home} & paths.keys()
    return graph


def test_no_modules_and_no_rooms_import_each_other():
    modules, rooms = imports(), {}
    for name, imported in modules.items():
        room, *others = (".".join(each.split(".")[:3]) for each in (name, *imported))
        rooms.setdefault(room, set()).update(set(others) - {room})
    for graph in (modules, rooms):
        assert len(list(TopologicalSorter(graph).static_order())) == len(graph)
    assert "nlpeval.checks.diagnosis" not in rooms["nlpeval.checks.judging"]
