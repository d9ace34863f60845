"""A Jupyter server extension that makes formgrader read the gradebook afresh for each request.

Formgrader keeps one database session while its server runs, and the session keeps a copy of each
mark that it has read. After a command had changed a mark, formgrader would show the copy, and
would say "saved" but write nothing when a marker gave the copy's value again.
"""

from typing import Any


def _forget_marks(handler: Any) -> None:
    if gradebook := handler.settings.get("nbgrader_gradebook"):
        gradebook.db.remove()


def _load_jupyter_server_extension(server: Any) -> None:
    from nbgrader.server_extensions.formgrader.base import BaseHandler

    BaseHandler.on_finish = _forget_marks
