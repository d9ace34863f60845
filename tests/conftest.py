import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

# As the command does: jsonschema would spend seconds importing this, and nothing here uses it.
sys.modules.setdefault("rfc3987_syntax", None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

PUBLIC_DATA = Path(__file__).parents[2] / "shared" / "data"
if PUBLIC_DATA.is_dir():
    os.environ.setdefault("NLPEVAL_DATA", str(PUBLIC_DATA))


@pytest.fixture(scope="session")
def pristine(tmp_path_factory):
    """A released course of two units. Tests only read it."""
    from courses import OTHER_UNIT, UNIT, Scratch
    from evalcourse.authoring.scaffold import init

    return Scratch(init(tmp_path_factory.mktemp("pristine"), [UNIT, OTHER_UNIT]).root)


@pytest.fixture
def scratch(pristine, tmp_path):
    return pristine.copy(tmp_path / "course")
