"""The `evalcourse` command's arguments. What each command does is in commands/."""

import argparse
import io
import math
import sys
import tempfile
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from evalcourse.errors import CourseError
from evalcourse.files import explained
from evalcourse.grading.pool import DEFAULT_TIMEOUT, Pool
from evalcourse.start_up import hurry
from nlpeval.checks.keys.unit_files import NoKey

FOR_EXAMS_TOO = ("grade", "show", "marks", "feedback", "export", "report")


def _positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < kind(text) < math.inf:
            raise argparse.ArgumentTypeError("must be above 0")
        return kind(text)

    return number


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="evalcourse",
        description="Run the course on evaluating NLP systems. Use it in a course folder.",
        epilog="Exit status: 0 done; 1 done, but something needs you; 2 unusable call or input.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('evalcourse')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    a_unit = "a folder name in source/, or its number"
    or_an_exam = f"{a_unit}; or an exam's name"

    def command(name: str, does: str, unit: bool = True, out: str = "") -> Callable[..., object]:
        add = commands.add_parser(name, help=does, description=does).add_argument
        if unit:
            add("unit", metavar="UNIT", help=or_an_exam if name in FOR_EXAMS_TOO else a_unit)
        if out:
            add("--out", type=Path, metavar=out, required=True)
        return add

    timeout = {"type": _positive(float), "default": DEFAULT_TIMEOUT, "metavar": "SECONDS"}
    per_cell = "for each cell (default: %(default)g)"

    add = command("init", "make a course folder", unit=False)
    add("folder", type=Path, metavar="DIR")
    add(
        "--from", dest="old", type=Path, metavar="OLD", help="keep that course's content and policy"
    )
    add = command("upgrade", "bring this folder up to the installed version", unit=False)
    add(
        "--include-graded",
        action="store_true",
        help="also replace units for which work has been handed in; grade them again afterwards",
    )
    add = command("demo", "run a simulated class through a scratch course", unit=False)
    add("--out", type=Path, metavar="DIR", help="default: a new temporary folder")
    add = command("release", "regenerate release/ and register the units", unit=False)
    add("--check", action="store_true", help="change nothing; exit 1 if release/ is stale")
    add = command("verify", "prove the masters against solutions and wrong answers", unit=False)
    add("unit", metavar="UNIT", nargs="?", help="default: every unit")
    add = command("handout", "zip all that a student needs for a unit", out="ZIP")
    add("--single", action="store_true", help="two notebooks that work alone; --out is a folder")
    add = command("roster", "read the class list, and settle whose work is whose", unit=False)
    add(
        "file", type=Path, metavar="FILE", nargs="?", help="the LMS's gradebook export or worksheet"
    )
    add("--unit", metavar="UNIT", help="the unit that the file's groups, or the match, are for")
    add(
        "--match",
        action="append",
        default=[],
        metavar="WORK=STUDENT",
        help="say whose a listed submission is; for a group, WORK=ONE,TWO",
    )
    add = command("collect", "file an LMS's download, or plain notebooks, in submitted/")
    add("source", type=Path, metavar="ZIP_OR_FOLDER")
    add = command("grade", "grade submitted/ into gradebook.db and autograded/")
    add("--jobs", type=_positive(int), metavar="N", help="default: one per core, up to 8")
    add("--timeout", **timeout, help=per_cell)
    add("--force", action="store_true", help="also regrade what has not changed")
    add("--dry-run", action="store_true", help="write nothing; list whose score would change")
    add = command("show", "explain one student's marks, with their history")
    add("student", metavar="STUDENT", help="any id of theirs, or their folder in submitted/")
    does = "change one student's mark, or credit everyone"
    adjust = commands.add_parser("adjust", help=does, description=does)
    add, whose = adjust.add_argument, adjust.add_mutually_exclusive_group(required=True)
    add("unit", metavar="UNIT", help=or_an_exam)
    add("cell", metavar="CELL", help="a grade id, or an exercise's name")
    whose.add_argument("--student", metavar="ID")
    whose.add_argument("--everyone", action="store_true", help="lowers nobody; covers later work")
    add("--to", required=True, type=str.lower, metavar="MARK|full|auto", help="auto undoes")
    add("--reason", required=True, metavar="TEXT", help="for the feedback page and the history")
    add = command("marking", "write spreadsheets of the answers that wait for a person", out="DIR")
    add("--markers", type=_positive(int), default=1, metavar="N", help="how many (default: 1)")
    add = command("marks", "read those spreadsheets back, or the answers to an exam")
    add("files", type=Path, metavar="FILE", nargs="+")
    add("--overwrite", action="store_true", help="let them replace marks given elsewhere")
    add = command("feedback", "write each student's feedback page")
    add("--zip", type=Path, metavar="FILE", help="also pack the pages for the LMS's bulk upload")
    add(
        "--by-member",
        action="store_true",
        help="for an older Moodle: a group's page to each member",
    )
    add(
        "--show-solutions",
        action="store_true",
        help="add solutions, hidden tests and model answers",
    )
    add = command("export", "write the grades as CSV; for UNIT `all`, the whole term's", out="CSV")
    formats = ["csv", "canvas", "moodle", "blackboard", "brightspace"]
    add("--format", choices=formats, default="csv", type=str.lower)
    add(
        "--template",
        type=Path,
        metavar="CSV",
        help="the LMS's own export or worksheet, to fill in",
    )
    add("--column", metavar="TITLE", help="the template's assignment to fill in")
    add("--by-exercise", action="store_true", help="add a column for each exercise to plain CSV")
    add = command("report", "write the class report")
    add("--out", type=Path, metavar="HTML", help="default: reports/UNIT.html")
    add = command(
        "lectures", "run the lessons; build the site and the slides", unit=False, out="DIR"
    )
    add("--refresh", action="store_true", help="first save fresh outputs into notebooks/")
    add("--lab", action="store_true", help="add JupyterLite, to run the notebooks in a browser")
    add("--assignments", nargs="*", metavar="UNIT", help="with --lab: only these (default: all)")
    add("--pyodide", type=Path, metavar="PATH", help="with --lab: a local copy of Pyodide")
    add = command("exam", "set a paper exam, with its keys and a sheet for the answers", unit=False)
    add("units", metavar="UNIT", nargs="*", help="folder names in source/, their numbers, or `all`")
    add("--versions", type=_positive(int), metavar="N", help="the same questions, other numbers")
    add("--minutes", type=_positive(int), metavar="M")
    add("--out", type=Path, metavar="DIR", help="a new folder")
    add("--seed", metavar="S", help="the same seed gives the same exam (default: a random one)")
    add("--name", help="in the gradebook (default: the name of DIR)")
    add("--title", help="at the top of every page")
    add("--paper", choices=["a4", "letter"], type=str.lower, help="default: a4")
    some = {"nargs": "+", "action": "extend", "default": [], "metavar": "QUESTION"}
    add("--include", **some, help="set these, and pick the rest")
    add("--exclude", **some, help="never pick these")
    add("--list", dest="list_only", action="store_true", help="only list the units' questions")
    add("--reprint", metavar="EXAM", help="print an earlier exam again, in place of UNIT")
    add("--add-versions", type=_positive(int), metavar="N", help="with --reprint: for a make-up")
    add = command("quiz", "write a quiz for Moodle or Canvas", unit=False, out="FILE")
    add("units", metavar="UNIT", nargs="+", help="folder names in source/, their numbers, or `all`")
    add("--format", choices=["moodle", "canvas"], required=True, type=str.lower)
    add("--variants", type=_positive(int), default=10, metavar="N", help="of each (default: 10)")
    add("--seed", metavar="S", help="the same seed gives the same quiz (default: a random one)")
    add = command("gradescope", "build a Gradescope autograder", out="ZIP")
    add("--timeout", **timeout, help=per_cell)
    return parser


def demo(out: Path | None) -> int:
    """The one command that is made of the others."""
    from evalcourse.simulation import demo

    return demo.demo(out or Path(tempfile.mkdtemp(prefix="evalcourse-demo-")), main)


def _run(name: str, arguments: dict[str, Any]) -> int:
    from evalcourse import commands
    from evalcourse.course.folder import Course
    from evalcourse.course.protected import refuse_to_replace

    if name != "demo" and (out := arguments.get("out") or arguments.get("zip")):
        refuse_to_replace(Course.at(Path.cwd()), out)
    return int((demo if name == "demo" else getattr(commands, name))(**arguments))


def main(argv: Sequence[str] | None = None) -> int:
    arguments = vars(_parser().parse_args(argv))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names may be in any script
    if argv is None:
        hurry()
    name = arguments.pop("command")
    try:
        if name != "grade":
            return _run(name, arguments)
        with Pool(None, arguments["jobs"]) as pool:  # it warms up while nbgrader is imported
            return _run(name, arguments | {"warm": pool})
    except (CourseError, NoKey) as error:
        print(f"error: {error}", file=sys.stderr)
    except OSError as error:
        print(f"error: {explained(error)}", file=sys.stderr)
    except KeyboardInterrupt:
        print("Stopped. Run the same command again to finish.", file=sys.stderr)
        return 130
    return 2
