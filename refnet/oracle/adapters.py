"""The two kinds of adapter: a process that speaks JSON Lines, and a Python function."""

from __future__ import annotations

import json
import os
import selectors
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any, Callable, Union, cast

from refnet.errors import RefnetError
from refnet.files.fields import parse_json
from refnet.oracle.profile import PROTOCOL, Json

RULES = """
P1 ours: The adapter keeps running, and replies to each request within 10 seconds
    (`--timeout`) with at most 32 MB. The reply to the handshake may take three times as
    long. The adapter must flush its output after each line.
P2 ours: Standard output carries only replies. Each reply is one JSON object on one
    line, in UTF-8, with the `id` of its request. Print anything else to standard error.
P3 ours: A reply has the fields of its operation, and its lists have the right length.
    Other fields are ignored.
"""

HELLO = {"op": "hello", "protocol": PROTOCOL}
MAX_REPLY = 32_000_000  # bytes
MAX_STRAYS = 1000  # lines that are not replies, before the oracle stops waiting
START_FACTOR = 3  # Starting may take this many times as long as a reply.
MAX_ECHO = 200  # characters of a bad line that a report shows
MAX_STDERR = 1000  # bytes kept from the end of standard error
CHUNK = 65_536  # bytes read at once: the usual size of a pipe
GRACE = 1.0  # seconds that an adapter gets to exit before it is killed


class NoReply(Exception):
    """The adapter did not reply."""

    def __init__(self, rule: str, message: str) -> None:
        super().__init__(message)
        self.rule = rule


class TimedOut(NoReply):
    """The adapter did not reply in time."""


class FunctionChannel:
    def __init__(self, function: Callable[[Json], Any]) -> None:
        self.function = function
        self.stray: str | None = None

    def ask(self, request: Json) -> Json:
        # Both directions pass through JSON, so that a function sees exactly what a
        # process would see.
        try:
            returned = self.function(json.loads(json.dumps(request)))
            reply = json.loads(json.dumps(returned))
        except Exception as error:
            return {"error": f"{type(error).__name__}: {error}"}
        if not isinstance(reply, dict):
            return {"error": f"the reply is not a dict: {reply!r:.{MAX_ECHO}}"}
        return reply

    def close(self) -> None:
        """Do nothing, because a function has no process to stop."""


class ProcessChannel:
    """An adapter process. It is started once, and restarted if it fails to reply."""

    def __init__(self, command: Sequence[str], timeout: float) -> None:
        self.command = command
        self.timeout = timeout
        self.child: subprocess.Popen[bytes] | None = None
        self.id = 0
        self.stray: str | None = None  # the first line that was not a reply

    def ask(self, request: Json) -> Json:
        try:
            if self.child is None:
                self.start()
                greeting = self.exchange(HELLO, START_FACTOR * self.timeout)
                if request == HELLO:
                    return greeting
            return self.exchange(request, self.timeout)
        except NoReply as lost:
            self.close(patience=0.0)
            stderr = self.errors.decode(errors="replace").strip()
            tail = f"; its standard error ends with:\n{stderr}" if stderr else ""
            raise type(lost)(lost.rule, f"{lost}{tail}") from None

    def start(self) -> None:
        if os.name != "posix":
            raise RefnetError(
                "an adapter process needs a POSIX system; on Windows, use WSL, "
                "give `check` a Python function, or audit a log"
            )
        pipe = subprocess.PIPE
        try:
            # The adapter gets its own session, so that any processes that it starts can
            # be killed together with it.
            self.child = child = subprocess.Popen(
                self.command,
                bufsize=0,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                start_new_session=True,
            )
        except OSError as error:
            hint = "give the whole command, such as: -- python adapter.py"
            raise RefnetError(
                f"cannot start {self.command[0]!r}: {error.strerror}; {hint}"
            ) from None
        self.pipes = cast("list[IO[bytes]]", [child.stdin, child.stdout, child.stderr])
        self.input, self.output, errors = (pipe.fileno() for pipe in self.pipes)
        # An adapter that does not read its input must not block the oracle.
        os.set_blocking(self.input, False)
        self.selector = selectors.DefaultSelector()
        self.selector.register(self.output, selectors.EVENT_READ)
        self.selector.register(errors, selectors.EVENT_READ)
        self.unsent = b""
        self.unread = bytearray()
        self.errors = b""

    def exchange(self, request: Json, seconds: float) -> Json:
        """Send a request, and return the next line that is a JSON object."""
        self.id += 1
        if not self.unsent:
            self.selector.register(self.input, selectors.EVENT_WRITE)
        self.unsent += json.dumps({"id": self.id, **request}).encode() + b"\n"
        deadline = time.monotonic() + seconds
        for _ in range(MAX_STRAYS):
            line = self.read_line(deadline, seconds)
            reply = None
            with suppress(RefnetError):
                reply = parse_json(line)
            if isinstance(reply, dict):
                if reply.pop("id", None) != self.id:
                    message = (
                        f'a reply does not have the "id" of its request, {self.id}'
                    )
                    raise NoReply("P2", f"{message}: {line:.{MAX_ECHO}}")
                return reply
            if line.strip() and self.stray is None:
                self.stray = line[:MAX_ECHO]
        raise NoReply("P1", f"the adapter printed {MAX_STRAYS:,} lines and no reply")

    def read_line(self, deadline: float, seconds: float) -> str:
        searched = 0
        while (end := self.unread.find(b"\n", searched)) < 0:
            searched = len(self.unread)
            if searched > MAX_REPLY:
                limit = f"{MAX_REPLY / 1e6:g} MB"
                raise NoReply("P1", f"a line is longer than the limit of {limit}")
            if time.monotonic() > deadline:
                message = (
                    f"there was no reply in {seconds:g} s (does the adapter flush "
                    "each line?)"
                )
                stray = f"; the adapter printed {self.stray!r}" if self.stray else ""
                raise TimedOut("P1", message + stray)
            for key, _ in self.selector.select(deadline - time.monotonic()):
                self.move_bytes(key.fd)
        line = self.unread[:end].decode("utf-8-sig", errors="replace")
        del self.unread[: end + 1]
        return line

    def move_bytes(self, pipe: int) -> None:
        """Write to, or read from, one pipe that is ready."""
        assert self.child is not None
        if pipe == self.input:
            try:
                self.unsent = self.unsent[os.write(pipe, self.unsent) :]
            # The end of the adapter's output will be reported.
            except BrokenPipeError:
                self.unsent = b""
            if not self.unsent:
                self.selector.unregister(pipe)
            return
        data = os.read(pipe, CHUNK)
        if pipe == self.output:
            self.unread += data
        else:
            self.errors = (self.errors + data)[-MAX_STDERR:]
        if not data:
            self.selector.unregister(pipe)
        if not data and pipe == self.output:
            with suppress(subprocess.TimeoutExpired):
                self.child.wait(GRACE)
            # Read the rest of standard error.
            for key, _ in self.selector.select(0):
                self.move_bytes(key.fd)
            status = self.child.returncode
            how = f"ended with status {status}"
            if status is None:
                how = "closed its output"
            raise NoReply("P1", f"the adapter {how} before it replied")

    def close(self, patience: float = GRACE) -> None:
        """Close the adapter's input, wait for it to exit, then kill its session."""
        if self.child is None:
            return
        child = self.child
        self.child = None
        try:
            self.pipes[0].close()
            with suppress(subprocess.TimeoutExpired):
                child.wait(patience)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()
            self.selector.close()
            for pipe in self.pipes:
                pipe.close()


Channel = Union[FunctionChannel, ProcessChannel]
