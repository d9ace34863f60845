"""Start a fresh process, in a fresh folder, for a student's code."""

import json
import os
import re
import secrets
import shutil
import signal
import site
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import psutil

import evalcourse
import nlpeval
from evalcourse.sandbox import limits

START_TIMEOUT = 300
ONE_THREAD = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1")
# What the interpreter itself may need in order to start; none of it is the user's.
SYSTEM_VARIABLES = ("LD_LIBRARY_PATH", "SYSTEMROOT", "OPENBLAS_CORETYPE")
# Loaded before the fork when a submission mentions them, instead of twice for each student.
LIBRARIES = {
    "matplotlib": "matplotlib.pyplot",
    "nltk": "nltk",
    "numpy": "numpy.random",
    "pandas": "pandas",
    "scipy": "scipy.stats",
    "sklearn": "sklearn.metrics",
}
_MENTION = re.compile(rf"\b({'|'.join(LIBRARIES)})\b")
_IMPORTING = re.compile(r"^[^#\n]*(?:import|%matplotlib).*", re.MULTILINE)


class NotStarted(RuntimeError):
    """No process for student code could be started. The message is the cause."""


def python_command(module: str, *arguments: str) -> list[str]:
    """Run a module of these same packages, whatever the working folder and PYTHONPATH hold."""
    homes = sorted({str(Path(package.__path__[0]).parent) for package in (evalcourse, nlpeval)})
    start = (
        f"import runpy, sys; sys.path[:0] = [home for home in {homes!r} if home not in sys.path]; "
        f"runpy.run_module({module!r}, None, '__main__')"
    )
    return [sys.executable, "-P", "-c", start, *arguments]


def libraries_in(code: str) -> list[str]:
    return sorted(
        {LIBRARIES[name] for name in _MENTION.findall(" ".join(_IMPORTING.findall(code)))}
    )


class Child:
    """A running student process."""

    def __init__(self, pid: int, connection: socket.socket, folder: str) -> None:
        self.pid, self.connection, self.folder = pid, connection, folder
        self.given_bytes = self.given_files = 0  # what the folder started with is not theirs
        self.can_fork = True

    def cpu_seconds(self) -> float:
        with suppress(psutil.Error):
            times = psutil.Process(self.pid).cpu_times()
            return float(times.user + times.system)
        return 0.0

    def interrupt(self) -> None:
        if os.name == "posix":
            os.kill(self.pid, signal.SIGINT)

    def excess(self) -> str:
        """The limit that the process is over, among those that the system does not enforce."""
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            children = process.children() if self.can_fork else []
            if max(process.num_threads(), len(children)) > limits.THREADS:
                return "started too many threads or processes"
            if process.memory_info().rss > 2 * limits.MEMORY:
                return "used too much memory"
        try:
            return "" if self._folder_is_small() else "wrote too much to disk"
        except OSError:
            return "made a folder that cannot be measured"

    def _unlinked_bytes(self) -> int:
        """A deleted file takes up room for as long as it is open or mapped."""
        sizes, own = {}, Path(f"/proc/{self.pid}")
        with suppress(OSError):
            for line in (own / "maps").read_bytes().splitlines():
                if line.endswith(b"(deleted)") and os.fsencode(self.folder) in line:
                    sizes[int(line.split()[4])] = limits.FILE_SIZE
            for descriptor in (own / "fd").iterdir():
                with suppress(OSError):
                    if not (status := descriptor.stat()).st_nlink:
                        sizes[status.st_ino] = status.st_size
        return sum(sizes.values())

    def _folder_is_small(self) -> bool:
        size, entries = self._unlinked_bytes() - self.given_bytes, -self.given_files
        folders = [self.folder]
        if size > limits.FOLDER_SIZE:
            return False
        while folders:
            with suppress(FileNotFoundError), os.scandir(folders.pop()) as listing:
                for entry in listing:
                    size, entries = size + entry.stat(follow_symlinks=False).st_size, entries + 1
                    if size > limits.FOLDER_SIZE or entries > limits.FOLDER_ENTRIES:
                        return False
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        return True

    def stop(self) -> None:
        with suppress(OSError):
            if os.name == "posix":
                os.killpg(self.pid, signal.SIGKILL)
            else:
                os.kill(self.pid, signal.SIGTERM)
        self.connection.close()
        with suppress(RecursionError):
            shutil.rmtree(self.folder, ignore_errors=True)


class Launcher:
    """Plain separate processes, which any system can start."""

    def __init__(self, scratch: str) -> None:
        self.scratch = scratch
        self.last: subprocess.Popen[bytes] | None = None

    def confine(self, hidden: list[str], user: int | None) -> None:
        """This system cannot."""

    def gaps(self) -> list[str]:
        return [limits.FILES_OPEN, limits.CALLS_OPEN, limits.SIZES_OPEN]

    def _spawn(self, *arguments: str, **options: Any) -> "subprocess.Popen[bytes]":
        environment = {name: os.environ[name] for name in SYSTEM_VARIABLES if name in os.environ}
        environment |= ONE_THREAD | {
            "HOME": self.scratch,
            "USERPROFILE": self.scratch,
            "TMPDIR": self.scratch,
            "MALLOC_ARENA_MAX": "1",
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "NBGRADER_EXECUTION": "autograde",
            "PYTHONHASHSEED": "0",
            "PYTHONUSERBASE": site.getuserbase(),
            "PYTHONUTF8": "1",
        }
        command = python_command("evalcourse.sandbox", *arguments)
        return subprocess.Popen(
            command, env=environment, stdout=subprocess.DEVNULL, start_new_session=True, **options
        )

    def start(self, files: dict[str, str], libraries: list[str]) -> Child:
        """`files` maps each name in the working folder to the file to copy there."""
        folder = tempfile.mkdtemp(dir=self.scratch)
        try:
            for name, original in files.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(original, Path(folder, name))
        except OSError:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        given = [path.stat().st_size for path in Path(folder).rglob("*")]
        child = self._start_in(folder, libraries)
        child.can_fork = limits.CALLS_OPEN in self.gaps()
        child.given_bytes, child.given_files = sum(given), len(given)
        return child

    def _start_in(self, folder: str, libraries: list[str]) -> Child:
        if self.last:
            self.last.wait()
        token = secrets.token_hex(16)
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.settimeout(START_TIMEOUT)
            port = str(server.getsockname()[1])
            quiet = {"stdin": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            self.last = self._spawn("single", port, token, cwd=folder, **quiet)
            connection, _ = server.accept()
        child = Child(self.last.pid, connection, folder)
        connection.settimeout(START_TIMEOUT)
        if connection.recv(len(token)) != token.encode():
            child.stop()
            raise ConnectionError("another program answered in place of the student's process")
        return child


class ForkingLauncher(Launcher):
    """Confined forks of a warm interpreter, on Linux. It warms up while it waits for `confine`."""

    def __init__(self, scratch: str, hidden: list[str] | None = None) -> None:
        super().__init__(scratch)
        self.light = self._new_server()
        if hidden is not None:
            self.confine(hidden, None)

    def confine(self, hidden: list[str], user: int | None) -> None:
        """Students cannot read the `hidden` paths."""
        self.settings = json.dumps([hidden, user]).encode()
        self._confined(self.light)

    def gaps(self) -> list[str]:
        return self._gaps

    @cached_property
    def heavy(self) -> socket.socket:
        """A fork costs by the size of its parent, so big libraries get a parent of their own."""
        return self._confined(self._new_server())

    def _new_server(self) -> socket.socket:
        ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            self._spawn("forking", stdin=theirs, cwd=self.scratch)
        ours.settimeout(START_TIMEOUT)
        return ours

    def _confined(self, server: socket.socket) -> socket.socket:
        reply = b""
        with suppress(ConnectionError):
            server.send(self.settings)
            reply = server.recv(65536)
        greeting = json.loads(reply or b'"Its process stopped; see above."')
        if isinstance(greeting, str):
            raise NotStarted(greeting)
        self._gaps: list[str] = greeting
        return server

    def _start_in(self, folder: str, libraries: list[str]) -> Child:
        server = self.heavy if set(libraries) - {LIBRARIES["numpy"]} else self.light
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(server, [json.dumps([folder, libraries]).encode()], [theirs.fileno()])
        return Child(json.loads(server.recv(64)), ours, folder)
