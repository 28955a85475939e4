"""Starts the `tfrepro` command without importing it again each time.

Importing takes longer than most commands of the tests do. So a server imports all of tfrepro once,
and forks for each command. The command is still a process of its own, with its own arguments,
variables, folder, pipes and exit status, and nothing that it does reaches the next command.
"""

import atexit
import functools
import gc
import importlib
import json
import os
import pkgutil
import re
import runpy
import socket
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

# Python, rich and typer read these once, at the start, so a fork would not notice a change.
READ_AT_THE_START = re.compile(
    r"PYTHON.*|LANG.*|LC_.*|TZ|LD_.*|COLUMNS|LINES|.*TERM.*|.*COLOR.*|TTY_.*|_?TYPER_.*"
    r"|GITHUB_ACTIONS"
)
# These only run as programs of their own. The first two start threads, which a fork would lose.
NOT_PRELOADED = re.compile(r"tfrepro\.(environments\.conda.*|__main__|pytest_plugin.*|worker\..*)")
VARIABLES_AT_THE_START = dict(os.environ)

_starting = threading.Lock()


def can_run(env):
    """Say whether a fork behaves as a new Python would with these variables."""
    # On macOS, the system's libraries are not safe to use after a fork.
    if sys.platform != "linux":
        return False
    for name in env.keys() | VARIABLES_AT_THE_START.keys():
        if READ_AT_THE_START.fullmatch(name) and env.get(name) != VARIABLES_AT_THE_START.get(name):
            return False
    return True


def run(arguments, *, cwd, env, stdin):
    """Run `tfrepro ARGUMENTS` to its end, and return its status, output and errors."""
    sys.audit("tests.fork_server.run", arguments)
    with _starting:
        server = _server()
    our_end, their_end = socket.socketpair()
    input_read, input_write = os.pipe()
    output_read, output_write = os.pipe()
    errors_read, errors_write = os.pipe()
    theirs = [their_end.detach(), input_read, output_write, errors_write]
    socket.send_fds(server, [b"."], theirs)
    for descriptor in theirs:
        os.close(descriptor)

    request = {"arguments": arguments, "cwd": str(cwd), "env": dict(env)}
    with our_end, our_end.makefile() as answer, ThreadPoolExecutor() as threads:
        our_end.sendall(json.dumps(request).encode() + b"\n")
        threads.submit(_write, input_write, stdin)
        output = threads.submit(_read, output_read)
        errors = threads.submit(_read, errors_read)
        status = answer.readline()
        assert status, "the fork server has died"
        return int(status), output.result(), errors.result()


def _write(descriptor, text):
    with suppress(BrokenPipeError), open(descriptor, "w") as pipe:
        pipe.write(text)


def _read(descriptor):
    with open(descriptor) as pipe:
        return pipe.read()


@functools.cache
def _server():
    """Start the server, and return the socket that it listens on. It ends when that is closed."""
    our_end, their_end = socket.socketpair()
    source = f"import runpy; runpy.run_path({__file__!r})['serve']({their_end.fileno()})"
    # Its streams are pipes, as those of its forks will be, since rich looks at them on import.
    process = subprocess.Popen(
        [sys.executable, "-c", source],
        env=VARIABLES_AT_THE_START,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        pass_fds=[their_end.fileno()],
    )
    their_end.close()
    assert our_end.recv(1), process.communicate()[1].decode()
    atexit.register(process.communicate)
    atexit.register(our_end.close)
    return our_end


def serve(descriptor):
    """Import tfrepro, and then fork for each request. This runs in the server."""
    _preload()
    with socket.socket(fileno=descriptor) as requests:
        requests.sendall(b".")
        watchers = set()
        while descriptors := socket.recv_fds(requests, 1, 4)[1]:
            watcher = os.fork()
            if watcher == 0:
                requests.close()
                _watch_command(*descriptors)
            for received in descriptors:
                os.close(received)
            watchers = {pid for pid in watchers if os.waitpid(pid, os.WNOHANG)[0] == 0}
            watchers.add(watcher)


def _preload():
    import pydantic

    import tfrepro

    for module in pkgutil.walk_packages(tfrepro.__path__, "tfrepro.", onerror=lambda _: None):
        if not NOT_PRELOADED.fullmatch(module.name):
            # A broken module fails only the commands that import it.
            with suppress(Exception):
                importlib.import_module(module.name)
    importlib.import_module("typer.rich_utils")

    # tfrepro's models are built on first use, which would be in every command.
    models = pydantic.BaseModel.__subclasses__()
    while models:
        model = models.pop()
        models += model.__subclasses__()
        if model.__module__.startswith("tfrepro."):
            model.model_rebuild(raise_errors=False)
    # Otherwise each fork's garbage collector would touch, and so copy, all of this memory.
    gc.freeze()


def _watch_command(connection, *streams):
    """Run one command in a further fork, and send back its exit status, even after a signal."""
    with socket.socket(fileno=connection) as client:
        with client.makefile() as lines:
            request = json.loads(lines.readline())
        command = os.fork()
        if command == 0:
            client.close()
            _become_command(streams, **request)
        for stream in streams:
            os.close(stream)
        status = os.waitstatus_to_exitcode(os.waitpid(command, 0)[1])
        with suppress(OSError):
            client.sendall(f"{status}\n".encode())
    os._exit(0)


def _become_command(streams, arguments, cwd, env):
    status = 1
    try:
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        os.chdir(cwd)
        os.environ.clear()
        os.environ.update(env)
        tempfile.tempdir = None
        sys.argv[1:] = arguments
        runpy.run_module("tfrepro", run_name="__main__", alter_sys=True)
        status = 0
    except SystemExit as ending:
        status = int(ending.code or 0)
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        # What Python does at its exit, but for the slow freeing of every module.
        threading._shutdown()
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
