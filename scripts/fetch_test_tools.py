"""Fetch into .tools/ what the tests of single files and of JupyterLite need, so that they can run
with no network. Needs npm.

    colab/    the library versions that Colab has, on this Python
    wheels/   the libraries that Colab lacks, for a set-up cell to install
    pyodide/  Pyodide's runtime, with only the pure-Python wheels that its kernel starts on
    numpy/    NumPy's build for Pyodide, the one compiled library of the course that PyPI has
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION

ROOT = Path(__file__).parents[1]
TOOLS = ROOT / ".tools"
# From googlecolab/backend-info.
COLAB = [
    "ipython==7.34.0",
    "ipykernel==6.17.1",
    "traitlets==5.7.1",
    "numpy==2.1.3",
    "pandas==2.2.3",
    "matplotlib==3.10.0",
    "scikit-learn==1.6.1",
    "nltk==3.9.1",
    "beautifulsoup4",
    "ipython-genutils",
    "openpyxl",
    "pooch",
]
COLAB_WIDGETS = ["ipywidgets==7.7.1", "jupyterlab_widgets==1.1.11"]  # and their front end
NOT_IN_COLAB = ["conllu", "jiwer", "sacrebleu", "vaderSentiment"]


def pip(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=True)


def colab(folder: Path) -> None:
    pip("install", "--no-warn-conflicts", "--no-compile", "--target", folder, *COLAB)
    # Alone, or they would bring a second Jupyter server along. The front end is in share/.
    pip("install", "--no-deps", "--upgrade", "--target", folder, *COLAB_WIDGETS)


def wheels(folder: Path) -> None:
    pip("download", "--constraint", ROOT / "requirements.txt", "--dest", folder, *NOT_IN_COLAB)


def pyodide(folder: Path) -> None:
    """npm's package has no wheels, so they come from PyPI and the lock is given their hashes."""
    npm = [shutil.which("npm") or "npm", "pack", "--silent", f"pyodide@{PYODIDE_VERSION}"]
    packed = subprocess.check_output(npm, cwd=folder.parent, text=True).strip()
    with tarfile.open(folder.parent / packed) as archive:
        archive.extractall(folder.parent, filter="data")
    (folder.parent / "package").rename(folder)
    whole = (folder / "pyodide-lock.json").rename(folder / "whole-lock.json")
    lock = json.loads(whole.read_bytes())
    kept, waiting = {}, ["ipython", "jedi", "micropip"]
    while waiting:
        name = waiting.pop().lower().replace("_", "-")
        kept[name] = lock["packages"][name]
        waiting += kept[name]["depends"]
    pins = [f"{name}=={entry['version']}" for name, entry in kept.items()]
    pip(
        "download", "--no-deps", "--only-binary=:all:", "--python-version=3.14", "-d", folder, *pins
    )
    for name, entry in kept.items():
        (wheel,) = folder.glob(f"{name.replace('-', '_')}-*.whl")
        entry |= {"file_name": wheel.name, "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest()}
    (folder / "pyodide-lock.json").write_text(json.dumps(lock | {"packages": kept}))


def numpy(folder: Path) -> None:
    browser = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"]
    pip("download", "--pre", "--only-binary=:all:", *browser, "--dest", folder, "numpy")


if __name__ == "__main__":
    TOOLS.mkdir(exist_ok=True)
    for fetch in (colab, wheels, pyodide, numpy):
        if not (TOOLS / fetch.__name__).exists():
            with tempfile.TemporaryDirectory(dir=TOOLS) as scratch:
                fetch(Path(scratch, "fetched"))
                Path(scratch, "fetched").rename(TOOLS / fetch.__name__)
