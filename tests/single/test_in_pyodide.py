"""Every single file and its snippets in the browser's Python, which is quicker under Node.

PyPI has no browser build of some libraries. Each has a stand-in that fails to import with its own
words, so a cell that got that far is untested, and one that finds no such module has a fault.
"""

import json
import shutil
import subprocess
from importlib.metadata import distribution, distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from courses import OTHER_UNIT, ROOT, Scratch
from evalcourse.authoring import single
from evalcourse.course.folder import Course
from evalcourse.files import write_zip
from evalcourse.lectures import lab, wheels
from nlpeval.notebook.cells import is_code, text_of
from singles import OWN_FILES, assert_all_is_right, names_in, numbers, with_snippets, worked
from sites import TOOLS, served

pytestmark = [
    pytest.mark.slow,
    pytest.mark.xdist_group("pyodide"),
    pytest.mark.skipif(
        not ((TOOLS / "numpy").is_dir() and shutil.which("node")),
        reason="install Node.js and run `make tools`",
    ),
]
COURSE = Course.at(ROOT)
UNTESTED = "has no build for this test"
ABSENT = f"raise ImportError(__name__ + ' {UNTESTED}')"
STAND_INS = {
    "matplotlib": {"matplotlib/__init__.py": ABSENT},
    "pandas": {"pandas/__init__.py": ABSENT},
    "scikit-learn": {"sklearn/__init__.py": ABSENT},
    "scipy": {"scipy/__init__.py": ABSENT},
    "lxml": {"lxml/__init__.py": "", "lxml/etree.py": ""},  # sacrebleu only imports it
    "regex": {"regex.py": Path(__file__).with_name("regex_stand_in.py").read_text("utf-8")},
}
WORK_WITHOUT_THEIR_COMPILED_PARTS = ["charset-normalizer", "markupsafe"]


@pytest.fixture(scope="module")
def lock():
    """Pyodide's own list of what it has built."""
    packages = json.loads((TOOLS / "pyodide/whole-lock.json").read_bytes())["packages"]
    return {canonicalize_name(name): entry for name, entry in packages.items()}


@pytest.fixture(scope="module")
def needed():
    return set(single.lesson(COURSE, OTHER_UNIT).libraries.values())


@pytest.fixture(scope="module")
def site_wheels(needed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    wheels.write(["comm", *needed], folder)
    return folder


@pytest.fixture(scope="module")
def run(site_wheels, lock, tmp_path_factory):
    from jupyterlite_pyodide_kernel.addons.piplite import write_wheel_index

    folder = shutil.copytree(site_wheels, tmp_path_factory.mktemp("pyodide") / "pypi")
    kernel = Path(lab._extension(lab.EXTENSIONS[0]), "static/pypi")
    for wheel in [*kernel.glob("*.whl"), *(TOOLS / "numpy").glob("*.whl")]:
        shutil.copy(wheel, folder)
    for name in WORK_WITHOUT_THEIR_COMPILED_PARTS:
        wheels._repack(distribution(name), folder)
    for name, files in STAND_INS.items():
        stem = f"{name.replace('-', '_')}-{lock[name]['version']}"
        about = f"Metadata-Version: 2.1\nName: {name}\nVersion: {lock[name]['version']}\n"
        files = files | {f"{stem}.dist-info/METADATA": about, f"{stem}.dist-info/RECORD": ""}
        write_zip(folder / f"{stem}-py3-none-any.whl", {n: t.encode() for n, t in files.items()})
    write_wheel_index(folder)

    def run(*notebooks):
        """One after another in one Python. For each, its cells' outcomes by id."""
        job = {
            "pyodide": str(TOOLS / "pyodide"),
            "site": site,
            "piplite": f"{site}/{next(folder.glob('piplite-*')).name}",
            "files": OWN_FILES | {"mine.ipynb": json.dumps(notebooks[0])},
            "notebooks": [
                [(cell["id"], text_of(cell)) for cell in notebook["cells"] if is_code(cell)]
                for notebook in notebooks
            ],
            "out": str(folder / "out.json"),
        }
        command = ["node", Path(__file__).with_name("pyodide_kernel.mjs")]
        done = subprocess.run(command, input=json.dumps(job), text=True, capture_output=True)
        assert done.returncode == 0, done.stderr[-3000:]
        result = json.loads((folder / "out.json").read_bytes())
        assert result["strays"] == []
        return result["outcomes"]

    with served(folder) as site:
        yield run


def untested(outcomes):
    """The cells that reached a stand-in, and those that failed for want of what they would make."""
    cells, unmade = [], set()
    for name, outcome in outcomes.items():
        if outcome["error"]:
            bound, read = names_in(outcome["source"])
            follows = read & unmade or (cells and "NameError" in outcome["error"])
            assert UNTESTED in outcome["error"] or follows, (name, outcome["error"])
            cells.append(name)
            unmade |= bound
    return cells


@pytest.mark.sampled
@pytest.mark.parametrize("unit", COURSE.units())
def test_a_unit_runs_as_far_as_its_libraries_are_here(run, unit, record_property):
    lesson = with_snippets(single.lesson(COURSE, unit).notebook)
    in_assignment, in_lesson = run(
        worked(Scratch(ROOT, unit), single.assignment(COURSE, unit).notebook), lesson
    )
    for name, outcomes in [("assignment", in_assignment), ("lesson", in_lesson)]:
        assert outcomes["nlpeval-set-up"]["printed"].endswith("Ready. Now run the next cell.\n")
        record_property(name, f"{len(outcomes) - len(untested(outcomes))} of {len(outcomes)}")
    if "setup" not in untested(in_assignment):
        assert_all_is_right(unit, {name: each["printed"] for name, each in in_assignment.items()})
    skipped = {"nlpeval-set-up", *untested(in_lesson)}
    for cell in filter(is_code, lesson["cells"]):
        if cell["id"] not in skipped and not cell["id"].startswith("snippet"):
            here = "".join(output.get("text", "") for output in cell["outputs"])
            assert numbers(in_lesson[cell["id"]]["printed"]) == numbers(here), cell["source"]


def test_the_guides_snippets_and_own_cells_get_the_libraries_that_they_need(run):
    own = {
        "bleu": "from sacrebleu import sentence_bleu\nprint(sentence_bleu('a b', ['a b']).score)",
        "latex": "if False: table.to_latex()\n__import__('jinja2')",
        "after the guide's score": "from importlib.util import find_spec\n"
        "assert all(map(find_spec, ['sklearn', 'scipy', 'pandas', 'matplotlib', 'bs4']))",
    }
    notebook = worked(Scratch(ROOT, OTHER_UNIT), single.assignment(COURSE, OTHER_UNIT).notebook)
    notebook["cells"][-1:] = [{"cell_type": "code", "id": n, "source": own[n]} for n in own]
    (outcomes,) = run(notebook)
    assert outcomes["nlpeval-set-up"]["printed"] == "Ready. Now run the next cell.\n"
    assert set(untested(outcomes)) == {
        cell["id"] for cell in notebook["cells"] if "nlpeval import score" in text_of(cell)
    }
    assert_all_is_right(OTHER_UNIT, {name: each["printed"] for name, each in outcomes.items()})
    assert numbers(outcomes["bleu"]["printed"])[-1] == 100


def test_each_library_is_in_the_site_or_in_pyodides_own_distribution(site_wheels, needed, lock):
    ours = list(distributions(path=[str(wheel) for wheel in site_wheels.iterdir()]))
    versions = {canonicalize_name(each.name): {each.version} for each in ours}
    for name, entry in lock.items():
        versions.setdefault(name, set()).add(entry["version"])
    versions["widgetsnbextension"] = {"4.0.999"}  # the kernel has a stand-in
    for line in [*needed, *(line for each in ours for line in each.requires or [])]:
        wanted = Requirement(line)
        if not wanted.marker or wanted.marker.evaluate({"sys_platform": "emscripten", "extra": ""}):
            assert any(wanted.specifier.filter(versions[canonicalize_name(wanted.name)])), line
