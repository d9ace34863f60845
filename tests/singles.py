"""Looking inside a single-file notebook."""

import base64
import io
import re
import zipfile
import zlib

from nlpeval.notebook.cells import grade_id


def carried(text):
    """The files in a set-up cell: name -> content."""
    found = re.search(r'_nlpeval_set_up\(\\?"([\w+/=]+)', text)
    if not found:
        return {}
    with zipfile.ZipFile(io.BytesIO(zlib.decompress(base64.b64decode(found[1])))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _letters(text):
    """The same however the text was indented, quoted or escaped."""
    return re.sub(r"\\+n|\W", "", text)


def secrets_of(course, unit):
    """Each solution, hidden test and model answer of the unit."""
    master = "\n".join("".join(cell["source"]) for cell in course.master(unit)["cells"])
    regions = re.findall(r"(?s)BEGIN (?:SOLUTION|HIDDEN TESTS)(.*?)END (?:SOLUTION|HIDDEN)", master)
    assert len(regions) > 5
    # A one-line solution may also be a line of a lesson.
    return [secret for secret in map(_letters, regions) if len(secret) > 60]


def secrets_in(text, secrets):
    inside = [content.decode(errors="replace") for content in carried(text).values()]
    letters = _letters("".join([text, *inside]))
    return [secret for secret in secrets if secret in letters]


def answered(notebook, answers):
    """The notebook with these cells typed in, by grade id."""
    cells = [
        cell | {"source": answers.get(grade_id(cell), cell["source"])} for cell in notebook["cells"]
    ]
    return notebook | {"cells": cells}
