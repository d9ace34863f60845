"""Run cells in a fresh Jupyter kernel, and keep what each printed or raised."""

import logging
from pathlib import Path
from typing import NamedTuple

TOO_SLOW, DIED = "KeyboardInterrupt", "DeadKernel"


class NoKernel(Exception):
    """The message says why."""


class Ran(NamedTuple):
    printed: str = ""
    error: str = ""  # the exception's name, TOO_SLOW or DIED
    detail: str = ""


def _until_it_dies(sources: list[str], folder: Path, seconds: int) -> list[Ran]:
    from jupyter_client.kernelspec import NoSuchKernel
    from nbclient import NotebookClient
    from nbclient.exceptions import CellTimeoutError, DeadKernelError
    from nbformat.v4 import new_code_cell, new_notebook

    ran: list[Ran] = []
    cells = [new_code_cell(source if source.strip() else "pass") for source in sources]

    def note(cell_index: int, **_: object) -> None:
        outputs = cells[cell_index].outputs
        printed = "".join(each.text for each in outputs if each.get("name") == "stdout")
        errors = [(each.ename, each.evalue) for each in outputs if each.output_type == "error"]
        ran.append(Ran(printed, *(errors[0] if errors else ())))

    notebook = new_notebook()
    notebook.cells = cells
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=seconds,
        allow_errors=True,
        interrupt_on_timeout=True,
        shutdown_kernel="immediate",
        extra_arguments=["--IPKernelApp.log_level=ERROR"],
        resources={"metadata": {"path": str(folder)}},
        on_cell_executed=note,
    )
    client.log = logging.Logger("silent", logging.CRITICAL)  # its own is shared with nbgrader
    try:
        client.execute()
    except (DeadKernelError, CellTimeoutError):
        pass
    except NoSuchKernel:
        raise NoKernel("Jupyter has no python3 kernel. Install ipykernel.") from None
    return ran


def in_a_kernel(sources: list[str], folder: Path, seconds: int) -> list[Ran]:
    """As in the grader, a cell that ends Python is lost and the others are run without it."""
    died: set[int] = set()
    while True:
        alive = ["" if number in died else source for number, source in enumerate(sources)]
        ran = _until_it_dies(alive, folder, seconds)
        if len(ran) == len(sources):
            return [Ran(error=DIED) if number in died else each for number, each in enumerate(ran)]
        if not ran or len(ran) in died:
            raise NoKernel("Python keeps stopping. Look for a cell that ends it.")
        died.add(len(ran))
