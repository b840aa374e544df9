"""Calling a function on workers, with clear messages for the usual failures."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    InvalidStateError,
    ProcessPoolExecutor,
)
from contextlib import contextmanager
from typing import Callable, TypeVar

from refnet.errors import RefnetError
from refnet.evolution.signals import block_hangups
from refnet.functions.own import carry_own_activations

A = TypeVar("A")
B = TypeVar("B")

CHUNKS = 8  # per core. Fewer chunks are cheaper to send, and more spread the load.


def map_on(executor: Executor, function: Callable[[A], B], items: list[A]) -> list[B]:
    """The function's result for each item, in order."""
    function = carry_own_activations(function)
    if isinstance(executor, ProcessPoolExecutor):
        try:
            pickle.dumps(function)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise RefnetError(
                f"a function cannot be sent to worker processes ({error}); define the "
                "fitness, and any activation, at the top level of a module"
            ) from None
    chunk = max(1, len(items) // (CHUNKS * (os.cpu_count() or 1)))
    try:
        return list(executor.map(function, items, chunksize=chunk))
    except BrokenExecutor as error:
        causes = "it crashed, ran out of memory or could not import the function"
        raise RefnetError(f"a worker died: {causes}") from error


@contextmanager
def process_pool(workers: int) -> Iterator[ProcessPoolExecutor]:
    """Start workers that leave Ctrl-C to their parent, and stop when the block ends."""
    others = set(multiprocessing.active_children())
    try:
        # The pool may start Python's resource tracker. If a closed terminal killed that
        # process, Python would print tracebacks while the run is being saved.
        with block_hangups():
            pool = ProcessPoolExecutor(workers, initializer=start_worker)
    except ValueError as error:  # Windows allows at most 61.
        raise RefnetError(f"--workers cannot be {workers} here: {error}") from None
    report = threading.excepthook

    def report_others(args: threading.ExceptHookArgs) -> None:
        """Before Python 3.12, a broken pool reports its cancelled jobs as errors."""
        if args.exc_type is not InvalidStateError:
            report(args)

    threading.excepthook = report_others
    try:
        yield pool
    except BaseException:
        for process in set(multiprocessing.active_children()) - others:
            process.kill()
        raise
    finally:
        pool.shutdown()
        threading.excepthook = report


def start_worker() -> None:
    """A worker ignores Ctrl-C, and ends with its parent even if that is killed."""

    def follow_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
