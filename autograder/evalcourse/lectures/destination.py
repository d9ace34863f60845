"""The output folder. A build removes only the files that an earlier build listed there."""

import shutil
from pathlib import Path

from evalcourse.errors import CourseError

MANIFEST = ".lectures-manifest"


def check(out: Path) -> None:
    try:
        if out.exists() and any(out.iterdir()) and not (out / MANIFEST).is_file():
            raise CourseError(
                f"{out} holds files that no earlier build made. Choose a new or empty folder."
            )
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CourseError(f"{out} cannot be used as a folder: {error.strerror}.") from None


def replace(out: Path, built: Path) -> None:
    check(out)
    manifest = out / MANIFEST
    try:
        earlier = manifest.read_text(encoding="utf-8").splitlines() if manifest.exists() else []
        for name in _files(out) & set(earlier):
            (out / name).unlink()
        # Written first, so that an interrupted build leaves a folder that the next one accepts.
        manifest.write_text("\n".join(sorted(_files(built))), encoding="utf-8")
        for name in _files(built):
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(built / name, out / name)
    except OSError as error:
        raise CourseError(f"Could not write {error.filename}: {error.strerror}.") from None


def _files(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
