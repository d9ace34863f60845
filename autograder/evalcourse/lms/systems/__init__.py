"""The table of systems. A new one is a file here, a row below, and a choice of --format."""

from evalcourse.lms.download import Upload
from evalcourse.lms.names import Owner
from evalcourse.lms.systems.blackboard import Blackboard
from evalcourse.lms.systems.brightspace import Brightspace
from evalcourse.lms.systems.canvas import Canvas
from evalcourse.lms.systems.moodle import Moodle
from evalcourse.lms.systems.plain import Plain
from evalcourse.lms.systems.system import System

PLAIN = Plain()
# By the name that --format takes. A file is tried in this order, the most distinctive first.
SYSTEMS: dict[str, System] = {
    "moodle": Moodle(),
    "brightspace": Brightspace(),
    "blackboard": Blackboard(),
    "canvas": Canvas(),
}


def recognise(uploads: list[Upload], unit: str) -> tuple[System, list[Owner | None]]:
    """The system that the download is from, and each file's owner if its name tells."""
    for system in SYSTEMS.values():
        if (owners := system.owners(uploads, unit)) is not None:
            return system, owners
    return PLAIN, PLAIN.owners(uploads, unit)
