import pytest

from exam_courses import BANK, BANK_FILE, SET


@pytest.fixture(scope="session")
def with_exam(pristine, tmp_path_factory):
    """A course with a class list and the exam `midterm`. Tests only read it."""
    scratch = pristine.copy(tmp_path_factory.mktemp("exam") / "course")
    (scratch.root / BANK_FILE).parent.mkdir(exist_ok=True)
    (scratch.root / BANK_FILE).write_text(BANK)
    people = "".join(f"{1000 + n},Ann Number{n},ann{n}@example.org\n" for n in range(1, 13))
    (scratch.root / "class.csv").write_text(f"id,name,email\n{people}")
    assert scratch.run("roster", "class.csv") == 0
    assert scratch.run(*SET, "--seed", "a seed for the tests", "--out", "midterm") == 0
    return scratch


@pytest.fixture
def course(with_exam, tmp_path):
    return with_exam.copy(tmp_path / "course")
