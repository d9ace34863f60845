"""Say which line of a plain test failed. "AssertionError" alone tells a student nothing."""

import ast
import traceback

TEST_FILE = "<test>"  # the file name to compile a test under
LONGEST_LINE = 300
LONGEST_MESSAGE = 1500


def _statement_at(source: str, line: int) -> str:
    """The whole of a simple statement, on one line; of a loop or an `if`, its first line."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.stmt) and not hasattr(node, "body"):
            lines = range(node.lineno, (node.end_lineno or 0) + 1)
            if line in lines:
                typed = ast.get_source_segment(source, node) or ""
                return typed if len(lines) == 1 else ast.unparse(node)
    return "".join(source.split("\n")[line - 1 : line]).strip()


def failure_of(error: BaseException, source: str) -> str:
    """A sentence on the error that this test's source raised."""
    kind, message = type(error).__name__, str(error)[:LONGEST_MESSAGE]
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == TEST_FILE]
    if not lines:
        return f"{kind}: {message}"
    line = _statement_at(source, lines[0])
    line = line if len(line) <= LONGEST_LINE else f"{line[:LONGEST_LINE]} ..."
    said = f"`{line}` {'fails' if isinstance(error, AssertionError) else f'raises {kind}'}"
    return f"{said}: {message}" if message and message not in line else f"{said}."
