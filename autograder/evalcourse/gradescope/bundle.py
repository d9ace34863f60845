"""Build the zip that Gradescope unpacks to /autograder/source."""

import json
from dataclasses import asdict
from pathlib import Path

import evalcourse
from evalcourse.course.blueprint import Blueprint
from evalcourse.course.student_side import student_package, student_requirements
from evalcourse.files import package_files, write_zip

SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
python=python3
packages="python3-venv libseccomp2"
if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    python=python3.11
    packages="python3.11 python3.11-venv libseccomp2"
fi
apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y $packages
"$python" -m venv "$here/../venv"
"$here/../venv/bin/python" -m pip install -r "$here/requirements.txt"
"""
RUN = """\
#!/usr/bin/env bash
set -euo pipefail
# Gradescope copies this script from source/ to the folder above.
root=$(cd "$(dirname "$0")" && pwd)
[ -d "$root/source" ] || root=$(dirname "$root")
cd "$root/source"
PATH="$root/venv/bin:$PATH" exec python3 -m evalcourse.gradescope.run "$root"
"""
SHIPPED = (
    *("__init__.py", "moved.py", "errors.py", "files.py"),
    *("course/__init__.py", "course/blueprint.py", "grading/", "sandbox/", "gradescope/"),
)
GRADER_NEEDS = ["ipython>=8,<10", "matplotlib>=3.8", "psutil>=5.9", "pyseccomp>=0.1.2"]


def write_autograder(blueprint: Blueprint, timeout: float, out: Path) -> None:
    described = asdict(blueprint)
    described.update(folder="", files=list(blueprint.files))
    for slot in described["slots"]:
        slot["model_answer"] = ""
    texts = {
        "setup.sh": SETUP,
        "run_autograder": RUN,
        "requirements.txt": "\n".join([*GRADER_NEEDS, *student_requirements()]) + "\n",
        "unit.json": json.dumps({"blueprint": described, "timeout": timeout}),
    }
    files = {name: text.encode() for name, text in texts.items()} | student_package()
    ours = package_files(evalcourse).items()
    files |= {name: content for name, content in ours if name.split("/", 1)[1].startswith(SHIPPED)}
    files |= {f"files/{name}": Path(path).read_bytes() for name, path in blueprint.files.items()}
    write_zip(out, files, programs=("setup.sh", "run_autograder"))
