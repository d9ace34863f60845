"""Everything that shuts a forked process in, on Linux."""

import ctypes
import os
import resource
import signal
import struct
import tempfile
from collections.abc import Iterable
from pathlib import Path

from evalcourse.sandbox import landlock, limits
from evalcourse.sandbox.landlock import checked, libc
from evalcourse.sandbox.syscalls import compile_filter

SET_PDEATHSIG, SET_SECCOMP, SET_NO_NEW_PRIVS = 1, 22, 38
CAPABILITIES_V3 = 0x20080522


def _prctl(option: int, *values: int) -> None:
    checked(libc.prctl(option, *map(ctypes.c_ulong, (*values, 0, 0, 0)[:4])))


def limit_memory(extra: int) -> None:
    in_use = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
    _lower(resource.RLIMIT_AS, in_use + extra)


def _lower(limit: int, value: int) -> None:
    ceiling = resource.getrlimit(limit)[1]
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    resource.setrlimit(limit, (value, value))


def _load_filter(program: bytes) -> None:
    instructions = ctypes.create_string_buffer(program)
    header = ctypes.create_string_buffer(
        struct.pack("HP", len(program) // 8, ctypes.addressof(instructions))
    )
    _prctl(SET_SECCOMP, 2, ctypes.addressof(header))


def _become(user: int, folder: Path) -> None:
    for path in [folder, *folder.rglob("*")]:
        os.chown(path, user, user)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


def _usable_filter() -> bytes:
    """The compiled filter if this system will load it; else nothing."""
    try:
        program = compile_filter()
    except (ImportError, OSError, RuntimeError):
        return b""
    if (trial := os.fork()) == 0:
        try:
            _prctl(SET_NO_NEW_PRIVS, 1)
            _load_filter(program)
            os._exit(0)
        finally:
            os._exit(1)
    return program if os.waitpid(trial, 0)[1] == 0 else b""


class Confinement:
    """Prepared once, then applied in each fork. `gaps` says what this system cannot enforce."""

    def __init__(self, secrets: Iterable[str], user: int | None = None) -> None:
        # The file rules hold a descriptor for each installed package.
        ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(ceiling, 16384), ceiling))
        self.files = landlock.FileRules(secrets) if landlock.version() else None
        self.user = user if not self.files and os.geteuid() == 0 else None
        if self.user is not None:
            os.chmod(".", 0o711)  # the working folders are in this one
        self.filter = _usable_filter()
        self.gaps = [] if self.filter else [limits.CALLS_OPEN]
        if not self.files:
            self.gaps.append(limits.FILES_OPEN if self.user is None else limits.PUBLIC_FILES_OPEN)
        elif self.files.version < 3:
            self.gaps.append(limits.TRUNCATE_OPEN)

    def try_out(self) -> None:
        """Raise now, with the cause, what would otherwise go wrong for every student."""
        reading, writing = os.pipe()
        with tempfile.TemporaryDirectory() as folder:
            if (trial := os.fork()) == 0:
                try:
                    os.dup2(writing, 2)
                    self.apply(folder, keep=2)
                except Exception as error:
                    os.write(2, repr(error).encode())
                finally:
                    os._exit(0)
            os.close(writing)
            with open(reading) as pipe:
                cause = pipe.read()
            os.waitpid(trial, 0)
        if cause:
            raise OSError(f"student code cannot be confined: {cause}")

    def apply(self, folder: str, keep: int) -> None:
        """Confine this process to `folder`, closing every descriptor above `keep`."""
        os.setsid()
        limit_memory(limits.MEMORY)
        _lower(resource.RLIMIT_FSIZE, limits.FILE_SIZE)
        _lower(resource.RLIMIT_CORE, 0)
        _prctl(SET_NO_NEW_PRIVS, 1)
        if self.files:
            self.files.enforce(folder)
        if self.user is not None:
            _become(self.user, Path(folder))
        os.closerange(keep + 1, 16384)
        _lower(resource.RLIMIT_NOFILE, limits.OPEN_FILES)
        checked(libc.capset(struct.pack("Ii", CAPABILITIES_V3, 0), bytes(24)))
        _prctl(SET_PDEATHSIG, signal.SIGKILL)
        if self.filter:
            _load_filter(self.filter)
