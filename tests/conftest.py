import os
import re
import sysconfig
import venv
import zipfile
from contextlib import ExitStack, nullcontext
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings
from sqlalchemy import Engine, event

from evalcourse.grading.pool import Pool
from evalcourse.start_up import hurry
from nlpeval.checks import diagnosis
from nlpeval.checks.keys.unit_files import SUFFIX, use_key

hurry()  # as the command does
diagnosis.SURVIVED = ()  # a fault in the diagnosis fails the test that meets it

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

PUBLIC_DATA = Path(__file__).parents[2] / "shared" / "data"
if PUBLIC_DATA.is_dir():
    os.environ.setdefault("NLPEVAL_DATA", str(PUBLIC_DATA))

# A test that needs one of these fixtures gets the mark, and `make quick` leaves it out.
MARKED_BY_FIXTURE = {
    "browser": {"browser", "lab", "running_firefox"},
    "slow": {"attempts", "benchmark_run", "fresh", "graded", "site", "wheel_python"},
}

# The first has every kind of control, and the other needs the most libraries.
SAMPLE = ("01", "12")

# Checks that run in this process use the checkout's keys, as if each lay beside its notebook.
KEY_FILES = sorted(Path(__file__).parents[1].glob(f"source/*/*{SUFFIX}"))
use_key(*KEY_FILES)


@event.listens_for(Engine, "connect")
def wait_for_no_disk(connection, _):
    """nbgrader commits cell by cell, and no test's gradebook need outlast a power cut."""
    connection.execute("PRAGMA synchronous = OFF")


def pytest_collection_modifyitems(items):
    for item in items:
        for mark, fixtures in MARKED_BY_FIXTURE.items():
            if not fixtures.isdisjoint(item.fixturenames):
                item.add_marker(mark)
        unit = re.search(r"\[(\d\d)-", item.name)
        if item.get_closest_marker("sampled") and unit and unit[1] not in SAMPLE:
            item.add_marker("exhaustive")


@pytest.fixture(autouse=True)
def checkout_keys():
    yield
    use_key(*KEY_FILES)


@pytest.fixture(scope="session", autouse=True)
def one_grader():
    """Starting it costs more than all else that most tests do, so commands run here share one.

    Tests of its start and its confinement make a Pool, or run the command in a new process.
    """
    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:

        @cache
        def shared():
            pool = stack.enter_context(Pool([]))
            pool.hide = lambda paths: None
            return nullcontext(pool)

        for module in ("cli", "marks.soundness"):
            patch.setattr(f"evalcourse.{module}.Pool", lambda *_: shared())
        yield


@pytest.fixture(scope="session")
def pristine(tmp_path_factory):
    """A released course of two units. Tests only read it."""
    from courses import OTHER_UNIT, UNIT, Scratch
    from evalcourse.authoring.scaffold import init

    return Scratch(init(tmp_path_factory.mktemp("pristine"), [UNIT, OTHER_UNIT]).root)


@pytest.fixture
def scratch(pristine, tmp_path):
    return pristine.copy(tmp_path / "course")


@pytest.fixture(scope="session")
def wheel_python(tmp_path_factory):
    """A new environment that holds the wheel, and borrows only the libraries from this one."""
    from hatchling.builders.wheel import WheelBuilder

    folder = tmp_path_factory.mktemp("installed")
    (wheel,) = WheelBuilder(str(Path(__file__).parents[1])).build(
        directory=str(folder), versions=["standard"]
    )
    venv.create(folder / "env", symlinks=os.name == "posix")
    site = Path(sysconfig.get_path("purelib", "venv", {"base": folder / "env"}))
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": folder / "env"}))
    (scripts / "evalcourse").write_text(f'#!/bin/sh\nexec "{scripts}/python" -m evalcourse "$@"\n')
    (scripts / "evalcourse").chmod(0o755)
    return scripts / "python"
