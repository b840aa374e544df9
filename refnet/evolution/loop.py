"""The loop that runs every search: those of `evolve` and `tune`, and novelty search."""

from __future__ import annotations

from typing import Any, Callable, Protocol

from refnet.disk import PathLike
from refnet.evolution.checkpoints import Checkpoint, Run
from refnet.evolution.signals import delay_signals
from refnet.network import Network
from refnet.watching import call_watch


class AskAndTell(Run, Protocol):
    def ask(self, count: int, /) -> list[Network]: ...

    def tell(self, answers: Any, /) -> object: ...


def run_search(
    search: AskAndTell,
    count: int,
    score: Callable[[list[Network]], list[Any]],
    is_done: Callable[[], bool],
    watch: Callable[[Any], object] | None,
    checkpoint: PathLike | None,
) -> None:
    """Run rounds of `count` networks, until the run is done or `watch` stops it."""
    with Checkpoint(checkpoint, search) as saving:
        done = is_done()
        while not done:
            networks = search.ask(count)
            answers = score(networks)
            with delay_signals():  # Ctrl-C must not leave the search half changed.
                step = search.tell(answers)
            done = is_done()
            saving.save_if_due()
            if done or search.finished == len(search.history):  # A generation is over.
                done = call_watch(watch, step) or done
