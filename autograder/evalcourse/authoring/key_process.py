"""Work out each exercise's entry in a key, by running a master's solutions and its catalogue.

key_renewal.py runs this module as a process: a request on standard input, the entries on output.
"""

import ast
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import nlpeval.checks
from evalcourse import catalogue
from evalcourse.authoring.catalogue_slips import refuse_slips
from evalcourse.authoring.key_entry import entry_of, surprises_in
from evalcourse.catalogue import Function, exercises
from evalcourse.errors import CourseError
from evalcourse.files import BUNDLED, CATALOGUE
from nlpeval.checks.judging.verdicts import State, bare_verdict
from nlpeval.checks.keys.exercises import parse_key
from nlpeval.checks.keys.unit_files import frozen_keys
from nlpeval.notebook.cells import (
    Notebook,
    defined_names,
    is_answer,
    is_code,
    is_test,
    points,
    text_of,
)


def _parsed(source: str) -> ast.Module:
    """Magics and shell commands, which only IPython reads, are left out."""
    try:
        return ast.parse(source)
    except SyntaxError:
        return ast.parse(re.sub(r"(?m)^(\s*)[%!].*", r"\1pass", source))


def solutions(master: Notebook) -> dict[str, Any]:
    """The master's own functions, by name."""
    namespace: dict[str, Any] = {"__name__": "master", "display": print}
    for cell in master["cells"]:
        source = text_of(cell)
        if is_code(cell) and not is_test(cell) and not source.startswith("progress("):
            try:
                exec(compile(_parsed(source), "<master>", "exec"), namespace)
            except (Exception, SystemExit) as error:  # it is the instructor's Python
                raise CourseError(
                    f"The master's cell that starts `{source.strip().splitlines()[0]}` raised "
                    f"{type(error).__name__}: {error}"
                ) from None
    return namespace


def checks_in(master: Notebook) -> dict[str, list[float | None]]:
    """Each name that a test gives to `check`: the points for its main case, then its edge cases."""
    code = "\n".join(text_of(cell) for cell in master["cells"] if is_code(cell))
    if "nlpeval" not in code or "check" in defined_names(code):
        return {}
    worth: dict[str, dict[bool, float]] = {}
    for cell in filter(is_test, master["cells"]):
        calls = re.findall(r"""(?m)^[^#\n]*\bcheck\(\s*["'](\w+)["']([^)]*)""", text_of(cell))
        for place, (name, rest) in enumerate(calls):
            parts, edge = worth.setdefault(name, {False: 0.0}), "True" in rest
            parts[edge] = parts.get(edge, 0.0) + ((points(cell) or 0) if place == 0 else 0)
    return {name: list(parts.values()) for name, parts in worth.items()}


def _passes(
    name: str, entry: dict[str, Any], function: Function, parts: Iterable[bool] = (False, True)
) -> bool:
    key = parse_key(name, entry)
    return all(bare_verdict(key, function, edge).state is State.RIGHT for edge in parts)


def _why_no_entry(unit: str, name: str, folder: Path) -> str:
    if not folder.is_dir():
        return (
            f"{name} is not as it was first published, and this folder has no {CATALOGUE}/ to "
            "make a new check from. Run `evalcourse upgrade`, which adds it and keeps your edits."
        )
    own = catalogue.file_of(unit, folder)
    wanted = f"{CATALOGUE}/{own.name if own else catalogue.file_name(unit)}"
    advice = f'Add `{name} = Exercise("{name}", ...)` there, or test it with plain asserts.'
    if not own and catalogue.file_of(unit, BUNDLED / CATALOGUE):
        advice = "`evalcourse upgrade --include-graded` adds that file, unless you removed it."
    for path in [] if own else catalogue.files_of(folder):
        with suppress(CourseError):
            if any(each.name == name for each in catalogue.exercises_in(path)):
                advice = f"{path.name} has one: copy or rename that file, as you did the unit."
    return f'The master calls check("{name}"), but {wanted} has no entry for it. {advice}'


def _frozen_entry(name: str, solution: Function) -> dict[str, Any] | None:
    """A 0.1 folder has no catalogue. Reuse the 0.1 key while the solution passes it."""
    entry = next((key.exercises[name] for key in frozen_keys() if name in key.exercises), None)
    return entry if entry and _passes(name, entry, solution) else None


def entries_of(unit: str, master: Notebook, folder: Path) -> dict[str, Any]:
    """The master decides which exercises there are; an entry that it does not use is left out."""
    checked, known = checks_in(master), {each.name: each for each in exercises(unit, folder)}
    answers = [text_of(cell) for cell in master["cells"] if is_answer(cell) and is_code(cell)]
    asked_for = [name for source in answers for name in sorted(defined_names(source))]
    names = dict.fromkeys([*(n for n in asked_for if n in known or n in checked), *checked])
    functions = solutions(master) if names else {}
    for name in names:
        if name in known and callable(functions.get(name)):
            refuse_slips(known[name], functions[name], "\n".join(answers))
    key = {}
    for name in names:
        worth = checked.get(name, [])
        if not callable(functions.get(name)):
            raise CourseError(f'The master calls check("{name}"), but defines no such function.')
        if name not in known:
            if not (entry := _frozen_entry(name, functions[name])):
                raise CourseError(_why_no_entry(unit, name, folder))
            key[name] = entry | {"points": worth}
            continue
        key[name] = entry_of(known[name], master, functions, worth)
        try:
            parse_key(name, key[name])
        except (SyntaxError, NameError):
            raise CourseError(f"{name}: a case or an answer's result is not plain data.") from None
    return key


def _warnings(unit: str, folder: Path, entries: dict[str, Any]) -> Iterator[str]:
    catalogued = exercises(unit, folder)
    frozen = [name for name in entries if all(each.name != name for each in catalogued)]
    as_first_published = not catalogued and any(key.unit == unit for key in frozen_keys())
    if frozen and folder.is_dir() and not as_first_published:
        yield (
            f"{_why_no_entry(unit, frozen[0], folder)} Until then, these keep the checks that they "
            f"were first published with: {', '.join(frozen)}."
        )
    for each in catalogued:
        entry = entries.get(each.name)
        checked = (False, True)[: len(entry["points"])] if entry else ()  # the rest are asserts
        if entry and not all(
            _passes(each.name, entry, answer.function, checked) for answer in each.right_answers
        ):
            yield (
                f"The catalogue's right answers to {each.name} do not give the master's results. "
                "If you changed the exercise, its hints and wrong answers need changing too."
            )


def _surprises(unit: str, master: Notebook, folder: Path, entries: dict[str, Any]) -> Iterator[str]:
    functions = solutions(master)
    for each in exercises(unit, folder):
        if entries.get(each.name, {}).get("points"):  # or else the master has no check of it
            yield from surprises_in(
                each, parse_key(each.name, entries[each.name]), master, functions
            )


def _serve() -> None:
    unit, master, folder, stored = json.load(sys.stdin.buffer)
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # what the instructor's code prints is no part of the reply
    sys.path.insert(0, os.getcwd())
    sys.dont_write_bytecode = True  # nbgrader would release a __pycache__ left in source/
    for name in ("check", "hint", "preview", "progress"):  # these need the key that is being made
        setattr(nlpeval.checks, name, lambda *_, **__: None)
    try:
        if stored is None:
            entries = entries_of(unit, master, Path(folder))
            warnings = list(_warnings(unit, Path(folder), entries))
            json.dump({"entries": entries, "warnings": warnings}, replies)
        else:
            json.dump({"surprises": list(_surprises(unit, master, Path(folder), stored))}, replies)
    except CourseError as error:
        json.dump({"error": str(error)}, replies)
    replies.close()


if __name__ == "__main__":
    _serve()
