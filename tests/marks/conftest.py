import pytest

from tiny import ROUNDS_DOWN, make_tiny


@pytest.fixture(scope="session")
def marked_class(tmp_path_factory):
    """Ann has 6 of 6. Bo and Cy fail half-edge, and have 5."""
    course = make_tiny(tmp_path_factory.mktemp("tiny") / "course")
    wrong = course.work(half=ROUNDS_DOWN)
    course.collect(ann=course.work(), bo=wrong, cy=wrong)
    course.grade()
    for student in ("ann", "bo", "cy"):
        course.mark(student, 2)
    return course


@pytest.fixture
def course(marked_class, tmp_path):
    return marked_class.copy(tmp_path / "course")
