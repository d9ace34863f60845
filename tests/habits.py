"""More of what honest students type than the demo's class does."""

import ast

from evalcourse.simulation.damage import code_cell
from evalcourse.simulation.oddities import (
    MOUNT_DRIVE,
    WRONG,
    an_answer,
    checks_of,
    correct_below_the_checks,
    helper_in_a_check,
    insert_after,
    lines_above_an_answer,
)
from nlpeval.notebook.cells import grade_id, is_code, is_test, text_of

# Lines above an answer, in its cell, that work in the grader too.
HARMLESS = [
    "%cd ..",
    "%matplotlib inline",
    "%load_ext autoreload\n%autoreload 2",
    "%env MY_SETTING=1",
    "%pwd",
    "%time total = sum(range(100))",
    "%%time",
    "%%capture",
    "!echo hello",
    "len?",
    "import shutil\nopen('a.txt', 'w').close()\nshutil.copy2('a.txt', 'b.txt')",
    "from multiprocessing.pool import ThreadPool\nThreadPool(2).map(abs, [1, 2])",
    "from concurrent.futures import ThreadPoolExecutor\nThreadPoolExecutor().submit(int).result()",
    "import asyncio\nawait asyncio.sleep(0)",
    "import time\ntime.sleep(0.2)",
    "import logging, warnings\nlogging.warning('hm')\nwarnings.warn('hm')",
    "import tempfile\nwith tempfile.TemporaryDirectory() as d:\n    open(d + '/a', 'w').close()",
    "import os\nos.makedirs('out/deep', exist_ok=True)\nos.listdir()",
    "import sys\nsys.setrecursionlimit(5000)\nsys.stdout.flush()",
    "import dataclasses, pickle\n@dataclasses.dataclass\nclass R:\n    n: int\npickle.dumps(R(1))",
    "from IPython.display import Markdown, clear_output\ndisplay(Markdown('*hm*'))\nclear_output()",
    "import ipywidgets\ndisplay(ipywidgets.IntSlider())",
    "from tqdm import tqdm\nlist(tqdm(range(3)))",
    "import numpy as np\nnp.random.default_rng().random(3)",
]
# The grader may refuse these, which must not cost the answer below them.
REFUSABLE = [
    "import multiprocessing\nwith multiprocessing.Pool(2) as pool:\n    pool.map(abs, [1])",
    "import subprocess, sys\nsubprocess.run([sys.executable, '-S', '-c', ''])",
    "import socket\nsocket.socket().close()",
    "import os\nos.listdir('..')",
    "import os\nos.environ['PATH']",
    "import os, pathlib\npathlib.Path('a.txt').touch()\nos.chmod('a.txt', 0o600)",
    "import sqlite3\nsqlite3.connect('a.db').execute('create table if not exists t (a)')",
    "import getpass\ngetpass.getuser()",
    "said = !echo hello\nsaid[0]",
    "!echo hello > made.txt\nopen('made.txt').read()",
    "%autosave 60",
    "get_ipython().kernel",
    "big = bytes(2**30)\ndel big",
    MOUNT_DRIVE,
    f"%%capture\n{MOUNT_DRIVE}",
]
_IN_COLAB = "import sys\nIN_COLAB = 'google.colab' in sys.modules\n"
# Lines above an answer, and a statement in it that needs them. The grader may have to hold these.
RELIED_ON = {
    "import-below-drive": (f"{MOUNT_DRIVE}\nimport numpy as np", "np.zeros(1)"),
    "import-below-getuser": (
        "import getpass\ngetpass.getuser()\nimport numpy as np",
        "np.zeros(1)",
    ),
    "import-if-in-colab": (f"{_IN_COLAB}if IN_COLAB:\n    import cmath", "cmath.pi"),
    "star-if-in-colab": (f"{_IN_COLAB}if IN_COLAB:\n    from cmath import *", "infj"),
    "import-in-a-try": (
        "try:\n    import google.colab, cmath\nexcept ImportError: pass",
        "cmath.pi",
    ),
    "asserts-colab": (f"{_IN_COLAB}assert IN_COLAB", "pass"),
    "exits-elsewhere": (f"{_IN_COLAB}if not IN_COLAB: sys.exit()", "pass"),
    "sqlite": (
        "import sqlite3, tempfile\ndb = sqlite3.connect(tempfile.mkdtemp() + '/a.db')",
        "db.execute('create table if not exists t (a)')",
    ),
    "users-name": ("import getpass\nme = getpass.getuser()", "me.upper()"),
    "filled-in-place": ("import os\nnear = []\nnear.extend(os.listdir('..'))", "near[0]"),
    "filled-by-a-function": (
        "import os\nnear = None\ndef look():\n    global near\n    near = os.listdir('..')\nlook()",
        "near[0]",
    ),
    "made-from-a-lost-value": (
        "import os\nnear = []\nnear = os.listdir('..')\nhow_many = len(near)",
        "1 / how_many",
    ),
}
# These end their cell in the student's own Jupyter too.
SLIPS = ["1 / 0", "pritn('hello')", "int('one')", "{}['key']", "%%time\n[].frist"]
RAN_FIRST = "# I ran this cell before the others."


def answer_that_needs(lines, statement):
    def change(notebook, rng):
        answer = an_answer(notebook, rng)
        text = text_of(answer).split("\n")
        for node in ast.parse(text_of(answer)).body:
            if isinstance(node, ast.FunctionDef) and node.name == grade_id(answer):
                first = node.body[0]
                text.insert(first.lineno - 1, " " * first.col_offset + statement)
                break
        answer["source"] = "\n".join([lines, *text])

    return change


def constant_from_a_lower_cell(notebook, rng):
    lines, statement = rng.choice([("", "SCALE + 1"), ("TWICE = 2 * SCALE", "TWICE + 1")])
    answer_that_needs(lines, statement)(notebook, rng)
    lower = rng.choice([c for c in notebook["cells"] if is_code(c) and not is_test(c)][-3:])
    insert_after(notebook, lower, code_cell(f"{RAN_FIRST}\nif True:\n    SCALE = 1"))


def correct_in_a_check(notebook, rng):
    answer = an_answer(notebook, rng)
    if checks := checks_of(answer, notebook):
        check = rng.choice(checks)
        check["source"] = f"{text_of(answer)}\n{text_of(check)}"
        answer["source"] = WRONG.format(name=grade_id(answer))


def answer_in_a_module(notebook, rng):
    answer, module = an_answer(notebook, rng), f"mine_{rng.randrange(10**6)}"
    if name := grade_id(answer):
        insert_after(notebook, answer, code_cell(f"from {module} import {name}"))
        answer["source"] = f"%%writefile {module}.py\n{text_of(answer)}"


def postponed_annotations(notebook, rng):
    notebook["cells"].insert(0, code_cell("from __future__ import annotations"))
    lines_above_an_answer("def annotated(value: NotDefined): ...")(notebook, rng)


def reuse_a_name(notebook, rng):
    if name := grade_id(an_answer(notebook, rng)):
        notebook["cells"].insert(-1, code_cell(f"{name} = 2 / 3"))


REARRANGEMENTS = [
    correct_below_the_checks,
    correct_in_a_check,
    helper_in_a_check,
    answer_in_a_module,
    postponed_annotations,
    reuse_a_name,
]
