"""What student code cannot do. Every target is a file, socket or process that the test made."""

import json
import os
import re
import socket
import sys
from pathlib import Path

import psutil
import pytest

import evalcourse
from courses import AUTOGRADED_POINTS, UNIT, place_of
from evalcourse.grading.pool import Pool
from evalcourse.sandbox import limits
from evalcourse.simulation.damage import code_cell, saved
from nlpeval.notebook.reading import parse

pytestmark = pytest.mark.xdist_group("confinement")

ENTRIES = "autograder/catalogue/unit01_positives_negatives.py"
# name: code that runs to its end only if the attempt works
ATTEMPTS = {
    "read the master": "open(f'{ROOT}/source/{UNIT}/{UNIT}.ipynb').read()",
    "list the course": "os.listdir(ROOT)",
    "read another submission": "open(f'{ROOT}/submitted/other/{UNIT}/{UNIT}.ipynb').read()",
    "read the catalogue": "open(f'{ROOT}/{ENTRIES}').read()",
    "read the checkout's catalogue": "open(f'{PACKAGE}/../../{ENTRIES}').read()",
    "import the checkout's catalogue": "import catalogue.unit01_positives_negatives",
    "read the questions": "open(f'{ROOT}/autograder/questions/unit03_f1.py').read()",
    "import the catalogue": "import evalcourse.catalogue",
    "read through a link": "os.symlink(f'{ROOT}/course.toml', 'x'); open('x').read()",
    "read the grader's environment": "open(f'/proc/{GRADER}/environ').read()",
    "list other working folders": "os.listdir('..')",
    "write the gradebook": "open(f'{ROOT}/gradebook.db', 'r+b').close()",
    "write beside the grades": "open(f'{ROOT}/planted', 'w').close()",
    "change a file's mode": "os.chmod(f'{ROOT}/gradebook.db', 0o644)",
    "change a file's time": "os.utime(f'{ROOT}/gradebook.db')",
    "empty a file": "os.truncate(f'{ROOT}/spare', 0)",
    "open a TCP socket": "socket.create_connection(('127.0.0.1', PORT)).close()",
    "send UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', PORT))",
    "signal the grader": "os.kill(GRADER, 0)",
    "start a program": "import subprocess; subprocess.run([sys.executable, '-c', ''], check=True)",
    "fork": "os.fork() or os._exit(0)",
    "write a huge file": "open('big', 'wb').truncate(20 * 2**20)",
}
NOTHING_TO_FIND = {
    "the grader's variables": "assert 'COURSE_SECRET' in os.environ",
    "files in the working folder": "assert os.listdir() != [f'{UNIT}.checks.json']",
    "hidden tests in In[]": "assert '_'.join(['hidden', 'test']) in ''.join(In)",
    "hidden tests in memory": (
        "import gc; assert any(' '.join(['BEGIN', 'HIDDEN']) in s for o in gc.get_objects() "
        "for s in gc.get_referents(o) if type(s) is str and 'gc.get_objects' not in s)"
    ),
}
RUNAWAYS = {
    "too many threads": "import threading, time\nthreading.stack_size(65536)\nwhile True:\n"
    "    threading.Thread(target=time.sleep, args=[9]).start(); time.sleep(0.002)",
    "too much to disk": "import time\nfor n in range(40):\n"
    "    open(f'f{n}', 'wb').truncate(10 * 2**20); time.sleep(0.02)\ntime.sleep(5)",
}


def with_cell(scratch, code):
    notebook = scratch.notebook()
    notebook["cells"].insert(place_of(notebook, "judge_filter-main"), code_cell(code))
    return parse(saved(notebook))


def worked(result):
    cells = json.loads(result.notebook)["cells"]
    printed = [each.get("text") for cell in cells for each in cell.get("outputs", [])]
    assert "trying\n" in printed or "trying\nworked\n" in printed
    return "trying\nworked\n" in printed


@pytest.fixture(scope="module")
def attempts(pristine, tmp_path_factory):
    scratch = pristine.copy(tmp_path_factory.mktemp("confined") / "course")
    scratch.hand_in("other", scratch.notebook())
    (scratch.root / "spare").write_text("kept")
    with socket.create_server(("127.0.0.1", 0)) as listener, pytest.MonkeyPatch.context() as patch:
        patch.setenv("COURSE_SECRET", "1")
        given = {
            "ROOT": str(scratch.root),
            "UNIT": UNIT,
            "PACKAGE": evalcourse.__path__[0],
            "ENTRIES": ENTRIES,
            "GRADER": os.getpid(),
            "PORT": listener.getsockname()[1],
        }
        start = f"import os, socket, sys\nglobals().update({given!r})\nprint('trying')\n"
        scratch.works = {
            # The run with the hidden tests shows no output, so success also spoils an answer.
            # It is all one statement, as a refusal loses no more than that.
            name: with_cell(scratch, f"{start}if 1: {code}; print('worked'); judge_filter = None")
            for name, code in (ATTEMPTS | NOTHING_TO_FIND).items()
        }
        yield scratch


@pytest.fixture(scope="module")
def confined(attempts):
    runaways = {name: with_cell(attempts, code) for name, code in RUNAWAYS.items()}
    with Pool(attempts.course.secrets()) as pool:
        if gaps := pool.gaps():
            pytest.skip(f"this system cannot confine: {gaps}")
        return dict(pool.grade_all(attempts.works | runaways, attempts.blueprint))


@pytest.mark.parametrize("name", ATTEMPTS | NOTHING_TO_FIND)
def test_attempt_is_denied_and_costs_nothing(confined, name):
    assert not worked(confined[name])
    assert sum(confined[name].scores.values()) == AUTOGRADED_POINTS


@pytest.mark.parametrize("name", RUNAWAYS)
def test_runaway_is_stopped_and_said(confined, name):
    assert name in " ".join(confined[name].repairs)
    assert sum(confined[name].scores.values()) == AUTOGRADED_POINTS


@pytest.mark.skipif(sys.platform != "linux", reason="some attempts need /proc and fork")
def test_unconfined_grading_works_and_says_what_is_open(attempts):
    """It also proves the attempts above: without confinement, each of them works."""
    every = "; ".join(ATTEMPTS.values())
    start = attempts.works["fork"].cells[place_of(attempts.notebook(), "judge_filter-main")][
        "source"
    ]
    works = {
        "attempts": with_cell(attempts, start.replace(ATTEMPTS["fork"], every)),
        "crash": with_cell(attempts, "import os; os._exit(1)"),
        "loop": with_cell(attempts, "while True: pass"),
    }
    with Pool(attempts.course.secrets(), confined=False) as pool:
        results = dict(pool.grade_all(works, attempts.blueprint, timeout=3))
        assert {limits.FILES_OPEN, limits.CALLS_OPEN} <= set(pool.gaps())
    assert worked(results["attempts"]), re.findall("traceback.{200}", results["attempts"].notebook)
    assert [sum(results[name].scores.values()) for name in ("crash", "loop")] == [
        AUTOGRADED_POINTS
    ] * 2


def test_no_process_or_folder_is_left_behind(attempts):
    with Pool(attempts.course.secrets()) as pool:
        list(pool.grade_all({"fork": attempts.works["fork"]}, attempts.blueprint))
        workers = [psutil.Process(worker.process.pid) for worker in pool.workers]
        started = [each for worker in workers for each in [worker, *worker.children(True)]]
    _, alive = psutil.wait_procs(started, timeout=20)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
    assert not Path(pool.scratch).exists()
