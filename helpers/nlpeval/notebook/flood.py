"""Keep a loop that prints for ever from freezing the browser.

In JupyterLite each write is a message to the page. A flood of them leaves the page no time to
save the notebook or to open the menu that restarts Python.
"""

import sys
from typing import Any

MOST_WRITES = 2_000  # print("a") makes two
MOST_CHARACTERS = 200_000
NOTICE = (
    "\nThe rest of this cell's output is not shown. If it never ends, choose "
    "Kernel ▸ Restart Kernel.\n"
)


class Rationed:
    """A stream that passes on only so much for each cell."""

    def __init__(self, stream: Any) -> None:
        self.unrationed = getattr(stream, "unrationed", stream)  # Set up may be run again
        self.renew()

    def renew(self) -> None:
        self._writes, self._characters, self._spent = 0, 0, False

    def write(self, text: str) -> int:
        if not self._spent:
            self.unrationed.write(text[: MOST_CHARACTERS - self._characters])
            self._writes += 1
            self._characters += len(text)
            self._spent = self._writes >= MOST_WRITES or self._characters >= MOST_CHARACTERS
            if self._spent:
                self.unrationed.write(NOTICE)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unrationed, name)


def ration_output(shell: Any) -> None:
    for name in ("stdout", "stderr"):
        stream = Rationed(getattr(sys, name))
        setattr(sys, name, stream)
        shell.events.register("pre_execute", stream.renew)
