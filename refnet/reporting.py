"""The function `report`, which writes an HTML page about a run of `evolve`."""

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
    """Write an HTML page about a run of `evolve`.

    The page has the figures of the run, charts of its progress, the winner as a drawing
    and as formulas, the earlier best networks, and an example of crossover. The page
    has no script and loads no other file.

    Args:
        result: The result that `evolve` returned.
        path: The HTML file to write. An existing file is replaced.
        title: The heading of the page.
        input_names, output_names: A name for each input and for each output. By
            default only the symbols, such as `x1` and `y0`, are shown.
    """
    # The pictures are imported late, so that `import refnet` stays fast.
    from refnet.pictures.report import page

    if not isinstance(result, Result):
        raise RefnetError(f"report takes the result of evolve, not {result!r:.40}")
    write_text(path, page(title, "", list_parts(result, input_names, output_names)))


def list_parts(
    result: Result,
    input_names: Sequence[str] | None,
    output_names: Sequence[str] | None,
    own: Sequence[str] = (),
) -> list[str]:
    """List the parts of the report. An experiment's `own` parts follow the winner."""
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
    """Return the figures of a run, for the report and for `--json`."""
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
