"""The package that students get, and the libraries that it needs."""

import tomllib

import nlpeval
from evalcourse.files import BUNDLED, package_files


def student_package() -> dict[str, bytes]:
    """nlpeval without its frozen keys: a unit's own key goes beside its notebook."""
    files = package_files(nlpeval)
    return {
        name: files[name] for name in files if not name.startswith("nlpeval/checks/keys/frozen/")
    }


def student_requirements() -> list[str]:
    project = tomllib.loads((BUNDLED / "helpers/pyproject.toml").read_text("utf-8"))["project"]
    return list(project["dependencies"])
