"""`report`: one HTML page about a run of `evolve`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from refnet.disk import PathLike, write_text
from refnet.errors import RefnetError
from refnet.evolution.evolve import Result


def report(
    result: Result,
    path: PathLike,
    *,
    title: str = "A run of refnet",
    input_names: Sequence[str] | None = None,
    output_names: Sequence[str] | None = None,
) -> None:
    """Write a page with a run's figures, its charts, its winner and its champions.

    Args:
        result: What `evolve` returned.
        path: The HTML file. It needs no script and no other file.
        title: The page's heading.
        input_names: A name for each input, for the drawings and the formulas.
        output_names: A name for each output.
    """
    from refnet.pictures.report import page  # `import refnet` loads no pictures.

    if not isinstance(result, Result):
        raise RefnetError(f"report takes the result of evolve, not {result!r:.40}")
    write_text(path, page(title, "", list_parts(result, input_names, output_names)))


def list_parts(
    result: Result,
    input_names: Sequence[str] | None,
    output_names: Sequence[str] | None,
    own: Sequence[str] = (),
) -> list[str]:
    """The parts of that page. An experiment's `own` parts follow the winner."""
    from refnet.pictures import report as parts

    figures = list_figures(result)
    return [
        parts.table("Result", list(figures), [figures.values()]),
        *parts.evolution_parts(result.history),
        parts.network_part(result.genome, input_names, output_names),
        *own,
        parts.champions_part(result.champions, input_names, output_names),
        parts.crossover_part(result.champions, result.population.settings, result.seed),
    ]


def list_figures(result: Result) -> dict[str, Any]:
    hidden, links = result.network.size()
    return {
        "seed": result.seed,
        "solved": result.solved,
        "fitness": result.fitness,
        "generations": len(result.history),
        "evaluations": result.evaluations,
        "hidden": hidden,
        "links": links,
        "found_by": result.found_by,
    }
