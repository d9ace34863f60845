"""An IPython shell that runs a student's cells and collects a bounded amount of their output."""

import ast
import io
import sys
import traceback
from base64 import b64encode
from contextlib import suppress
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from nlpeval.notebook.losses import Losses, no_shell_output, unwrapped

MOST_TEXT = 10_000  # characters a cell
MOST_PICTURE = 1_000_000


class Outputs:
    """[kind, text] pairs; kind is stdout, stderr, text, png or error."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.items: list[list[str]] = []
        self.room = {"text": MOST_TEXT, "png": MOST_PICTURE}
        self.capped = False

    def add(self, kind: str, text: str) -> None:
        budget = "png" if kind == "png" else "text"
        if len(text) > self.room[budget]:
            self.capped = True
            text = "" if kind == "png" else text[: self.room[budget]]
        self.room[budget] -= len(text)
        if text and kind.startswith("std") and self.items and self.items[-1][0] == kind:
            self.items[-1][1] += text
        elif text:
            self.items.append([kind, text])

    def add_bundle(self, data: dict[str, Any]) -> None:
        if picture := data.get("image/png"):
            self.add("png", picture if isinstance(picture, str) else b64encode(picture).decode())
        else:
            self.add("text", str(data.get("text/plain", "")))


outputs = Outputs()
losses = Losses()


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, kind: str) -> None:
        self.kind = kind

    def write(self, text: str) -> int:
        outputs.add(self.kind, text)
        return len(text)


class _Result(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        outputs.add_bundle(format_dict)


class _Display(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        outputs.add_bundle(data)

    def clear_output(self, wait: bool = False) -> None:
        pass


class StudentShell(InteractiveShell):
    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        # IPython's own highlighted traceback takes longer than grading a whole notebook.
        error = sys.exception() or RuntimeError()
        outputs.add("error", "".join(traceback.format_exception_only(error)))

    showsyntaxerror = showindentationerror = showtraceback

    def system(self, cmd: str) -> None:
        """`!pip install x` above a right answer should not cost the answer."""
        outputs.add("stdout", "(shell commands do not run during grading)\n")

    def getoutput(self, cmd: str, *args: Any, **kwargs: Any) -> list[str]:
        no_shell_output(cmd)

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        """Whichever kind of plot a student likes, a grader can keep only a still one."""
        return super().enable_matplotlib("inline")

    def transform_cell(self, raw_cell: str) -> str:
        """Looking for magics is slow, and several lines of valid Python can hold none."""
        if "\n" in raw_cell.strip() and raw_cell[0].strip() and ">>>" not in raw_cell:
            with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
                ast.parse(raw_cell)
                if not self.input_transformers_post:
                    return raw_cell
        return str(super().transform_cell(raw_cell))

    def run(self, source: str) -> None:
        result = self.run_cell(unwrapped(source), store_history=True)
        if (raised := result.error_before_exec or result.error_in_exec) is not None:
            losses.ended_by(raised, source)

    def show_only(self, *media_types: str) -> None:
        assert self.display_formatter
        self.display_formatter.active_types = list(media_types)

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def ask_exit(self) -> None:
        raise SystemExit


def start_shell() -> StudentShell:
    config = Config({"HistoryManager": {"enabled": False}})
    shell = StudentShell.instance(
        config=config, displayhook_class=_Result, display_pub_class=_Display
    )
    shell.db = {}  # %cd and %store would write to a folder that students cannot reach
    shell.run_line_magic("load_ext", "storemagic")
    # No file changes under a graded notebook, and watching them all would meet the confinement.
    assert shell.extension_manager
    shell.extension_manager.loaded.add("autoreload")
    for name in ("autoreload", "aimport"):
        shell.register_magic_function(lambda line: None, "line", name)
    losses.watch(shell)
    sys.stdout, sys.stderr = _Stream("stdout"), _Stream("stderr")
    shell.show_only("text/plain", "image/png")
    # Whatever the first cell would import lazily is imported once, before any fork.
    shell.run_cell("len([0]);\n1 / 0")
    shell.run("[0]")
    outputs.reset()
    return shell
