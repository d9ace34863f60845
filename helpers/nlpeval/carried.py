"""What a single-file notebook's set-up cell does once it has unpacked its copy of nlpeval."""

import json
import shutil
import sys
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from nlpeval.checks.hand_in.running import check_running
from nlpeval.checks.keys.unit_files import SUFFIX, read_key, use_key
from nlpeval.libraries import IN_BROWSER, Installer
from nlpeval.notebook.flood import ration_output

FOLDER = Path(__file__).parents[1]


def _fill_in_file_locks() -> None:
    """The browser's `fcntl` is empty, and sacrebleu cannot be imported without these names."""

    def lock(*_: object) -> None:
        """No other process shares the browser's files."""

    names = {"LOCK_SH": 1, "LOCK_EX": 2, "LOCK_NB": 4, "LOCK_UN": 8, "flock": lock, "lockf": lock}
    vars(sys.modules["fcntl"]).update(names)


async def start(namespace: dict[str, Any]) -> None:
    """Install what is missing, and make the checks use the key that the notebook carries."""
    shell = namespace["get_ipython"]()
    if IN_BROWSER:
        ration_output(shell)
        _fill_in_file_locks()
    libraries = json.loads((FOLDER / "libraries.json").read_bytes())
    page_has_controls = IN_BROWSER or find_spec("ipywidgets")
    installer = Installer(libraries["requirements"])
    await installer.install(set(libraries["at_once"]))
    installer.serve_each_cell(shell)
    for path in sorted((FOLDER / "unit").rglob("*")):
        beside = path.relative_to(FOLDER / "unit")
        if path.name.endswith(SUFFIX):
            use_key(read_key(path))
            namespace["_nlpeval_check"] = partial(check_running, path.parent, namespace, installer)
        elif path.is_file() and not beside.exists():
            beside.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, beside)
            print(f"Unpacked {beside}.")
    if installer.failed:
        print(f"Ready, but not for cells that use {' or '.join(installer.failed)}.")
        print("They will fail, as will cells that build on them. Get online, and run this again.")
    elif not page_has_controls and find_spec("ipywidgets"):
        print("Ready. Save and reload this page, or the pictures will have no controls.")
    else:
        print("Ready. Now run the next cell.")
