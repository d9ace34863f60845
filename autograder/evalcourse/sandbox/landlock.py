"""Which files a student's process may open, enforced by Linux's Landlock. It needs no root."""

import ctypes
import os
import stat
import struct
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import nlpeval

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446  # the same on every architecture
WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = (1 << bit for bit in range(1, 6))
MAKE_DIR, MAKE_FILE, REFER, TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
OWN_FOLDER = (
    WRITE_FILE
    | READ_FILE
    | READ_DIR
    | REMOVE_DIR
    | REMOVE_FILE
    | MAKE_DIR
    | MAKE_FILE
    | REFER
    | TRUNCATE
)
O_PATH = 0o10000000  # some builds of Python, such as conda-forge's, lack os.O_PATH
SYSTEM = (
    "/lib /lib64 /usr/lib /usr/lib64 /usr/share/fonts /usr/share/zoneinfo "
    "/etc/ld.so.cache /etc/localtime /etc/mime.types /dev/urandom"
)

libc = ctypes.CDLL(None, use_errno=True)


def checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def version() -> int:
    """Landlock's ABI version; 0 where the kernel has none."""
    return max(0, int(libc.syscall(CREATE_RULESET, None, ctypes.c_size_t(0), 1)))


def _without(path: Path, secrets: list[Path], listable: list[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder that holds a secret is allowed child by child."""
    if path in secrets:
        return
    if not any(secret.is_relative_to(path) for secret in secrets):
        yield path
        return
    listable.append(path)
    for child in path.iterdir():
        if not child.is_symlink():
            yield from _without(child, secrets, listable)


class FileRules:
    """Read Python and its libraries, less `secrets`; write one folder."""

    def __init__(self, secrets: Iterable[str]) -> None:
        self.version = version()
        self.handled = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(self.version, 16)) - 1
        package = Path(__file__).resolve().parents[1]
        hidden = [package, *(Path(secret).resolve() for secret in secrets)]
        if (package.parents[1] / "pyproject.toml").is_file():
            hidden.append(package.parents[1])  # an editable install puts its catalogue on sys.path
        prefixes = [Path(prefix).resolve() for prefix in {sys.prefix, sys.base_prefix}]
        wanted = {
            *(Path(entry).resolve() for entry in [*SYSTEM.split(), *filter(None, sys.path)]),
            *(prefix / "lib" for prefix in prefixes),
        }
        # A virtual environment often lies inside the course folder; nothing else there is let in.
        roots = {
            path
            for path in wanted
            if path.exists()
            and (
                any(path.is_relative_to(prefix) for prefix in prefixes)
                or not any(path.is_relative_to(secret) for secret in hidden)
            )
        } | {Path(nlpeval.__file__).resolve().parent}
        listable: list[Path] = []
        outermost = [root for root in roots if roots.isdisjoint(root.parents)]
        readable = [path for root in outermost for path in _without(root, hidden, listable)]
        self.rules = [
            *(self._rule(path, READ_FILE | READ_DIR) for path in readable),
            *(self._rule(path, READ_DIR) for path in listable),
            self._rule(Path(os.devnull), READ_FILE | WRITE_FILE | TRUNCATE),
        ]

    def _rule(self, path: Path, access: int) -> bytes:
        descriptor = os.open(path, O_PATH | os.O_CLOEXEC)
        if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            access &= READ_FILE | WRITE_FILE | TRUNCATE
        return struct.pack("=Qi", access & self.handled, descriptor)

    def _new_ruleset(self, tcp: int, scopes: int) -> int:
        settings = struct.pack("=QQQ", self.handled, tcp, scopes)
        return int(libc.syscall(CREATE_RULESET, settings, ctypes.c_size_t(len(settings)), 0))

    def enforce(self, folder: str) -> None:
        # Newer kernels can also bar TCP, abstract sockets and signals: a second lock beside the
        # system call filter. Some refuse a part of what their version promises.
        for tcp, scopes in [(3, 3), (3, 1), (3, 0), (0, 0)]:
            if (ruleset := self._new_ruleset(tcp, scopes)) >= 0:
                break
        checked(ruleset)
        for rule in [*self.rules, self._rule(Path(folder), OWN_FOLDER)]:
            checked(libc.syscall(ADD_RULE, ruleset, 1, rule, 0))
        checked(libc.syscall(RESTRICT_SELF, ruleset, 0))
