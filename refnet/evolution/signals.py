"""Treating `kill` and a closed terminal like Ctrl-C, so that the work is saved."""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

ENDINGS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def treat_signals_as_interrupts() -> Iterator[None]:
    """A signal that the program handles or ignores, as under nohup, is left alone."""
    own_process = os.getpid()

    def interrupt(number: int, frame: object) -> None:
        if os.getpid() != own_process:  # A forked child has nothing to save.
            os._exit(128 + number)
        raise KeyboardInterrupt

    taken = []
    if threading.current_thread() is threading.main_thread():
        taken = [each for each in ENDINGS if signal.getsignal(each) == signal.SIG_DFL]
    for each in taken:
        signal.signal(each, interrupt)
    try:
        yield
    finally:
        for each in taken:
            signal.signal(each, signal.SIG_DFL)


@contextmanager
def delay_signals() -> Iterator[None]:
    """Handle Ctrl-C, SIGTERM and SIGHUP only once the block is over."""
    arrived: list[tuple[int, FrameType | None]] = []
    handlers = {}
    if threading.current_thread() is threading.main_thread():
        for each in [signal.SIGINT, *ENDINGS]:
            if callable(handler := signal.getsignal(each)):
                handlers[int(each)] = handler
                signal.signal(
                    each, lambda number, frame: arrived.append((number, frame))
                )
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number, frame in arrived:
            handlers[number](number, frame)


@contextmanager
def block_hangups() -> Iterator[None]:
    """A process that starts inside the block never receives SIGHUP."""
    with ExitStack() as stack:
        if os.name == "posix":
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield
