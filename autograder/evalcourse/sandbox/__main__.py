"""Starts students' processes. It is a fresh interpreter, so no master is ever in its memory.

forking             load the libraries once, then fork a confined process for each request
single PORT TOKEN   be one unconfined process, for systems other than Linux
"""

import gc
import json
import os
import socket
import sys
import tempfile
from contextlib import suppress
from importlib import import_module

from evalcourse.sandbox.runner import Runner, prepare
from evalcourse.sandbox.wire import encode

CONNECTION = 3


def _enter(folder: str) -> None:
    os.chdir(folder)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = folder


def fork_on_request() -> None:
    control = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    try:
        from evalcourse.sandbox.confine import Confinement

        shell = prepare()
        confinement = Confinement(*json.loads(control.recv(65536)))
        confinement.try_out()
    except Exception as error:
        with suppress(OSError):
            control.send(json.dumps(f"{type(error).__name__}: {error}").encode())
            control.recv(65536)  # to leave with settings unread would lose that message
        os._exit(1)
    control.send(json.dumps(confinement.gaps).encode())
    child = 0
    while True:
        request, descriptors, _, _ = socket.recv_fds(control, 65536, 1)
        if not request:
            os._exit(0)
        folder, libraries = json.loads(request)
        for library in libraries:
            with suppress(ImportError):
                import_module(library)
        gc.freeze()  # or each fork's collector would touch, and so copy, every page
        if child:
            # Reaped only now, so that the grader never signals a process id that has been reused.
            os.waitpid(child, 0)
        if (child := os.fork()) == 0:
            try:
                os.dup2(1, 2)
                control.close()
                os.dup2(descriptors[0], CONNECTION)
                _enter(folder)
                confinement.apply(folder, keep=CONNECTION)
                Runner(shell).serve(socket.socket(fileno=CONNECTION))
            except Exception as error:
                os.write(CONNECTION, encode(["NotStarted", repr(error)], id))
            finally:
                os._exit(1)
        os.close(descriptors[0])
        control.send(json.dumps(child).encode())


def serve_once(port: str, token: str) -> None:
    connection = socket.create_connection(("127.0.0.1", int(port)))
    connection.sendall(token.encode())
    shell = prepare()
    _enter(os.getcwd())
    Runner(shell).serve(connection)


if __name__ == "__main__":
    mode, *arguments = sys.argv[1:]
    del sys.argv[1:]
    if mode == "forking":
        fork_on_request()
    else:
        serve_once(*arguments)
