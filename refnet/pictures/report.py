"""The HTML report: one page that needs no script and no other file.

part       a piece of HTML, such as a picture or a table
champions  a list of (generation, genome), with an entry for each generation in which
           the best network changed its shape
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter

from refnet.neat.crossover import crossover
from refnet.neat.genome import Genome
from refnet.neat.settings import NeatSettings
from refnet.pictures.charts import draw_bands, lines
from refnet.pictures.drawing import svg
from refnet.pictures.gallery import gallery
from refnet.pictures.genes import alignment
from refnet.pictures.markup import escape
from refnet.pictures.plane import Cases, planes
from refnet.pictures.text import describe
from refnet.pictures.wiring import Captions, Drawable
from refnet.rng import Rng
from refnet.search.history import Generation

Champions = Sequence[tuple[int, Genome]]

MAX_CHAMPIONS = 48  # This keeps the page of a long run to about a megabyte.
MAX_PLANES = 18  # three rows
STYLE = """
:root { color-scheme: light dark; --rule: #8884; --shade: #8881 }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 1136px; margin: 2em auto;
       padding: 0 16px }
main { display: flex; flex-wrap: wrap; gap: 16px; align-items: flex-start }
main > :not(svg) { flex: 0 0 100%; margin: 0; overflow-x: auto }
h1 { font-size: 1.7em; margin: 0; overflow-wrap: anywhere }
h2 { font-size: 1.15em; margin: .6em 0 .4em }
pre { background: var(--shade); border-radius: 8px; margin: .4em 0; padding: .8em 1em;
      white-space: pre-wrap; overflow-wrap: anywhere }
header pre { user-select: all; margin-bottom: 16px }
summary { cursor: pointer }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { border-bottom: 1px solid var(--rule); padding: .3em .9em; text-align: left }
th { background: var(--shade) }
.number { text-align: right }
"""
NUMERAL = re.compile(r"[-+]?([\d.,]+(e[-+]?\d+)?|inf|nan)? ?%?")


def page(title: str, command: str, parts: Sequence[str]) -> str:
    """Put parts together into a complete HTML page.

    The page has no script and loads no other file. Charts are placed side by side if
    the window is wide enough.

    Args:
        title: The heading of the page.
        command: The command that repeats the run. It is shown under the heading,
            unless it is empty.
        parts: Pieces of HTML, such as SVG pictures, tables, and the results of the
            other functions of this module. They are inserted without escaping.

    Returns:
        The text of the HTML page.
    """
    repeat = f"<p>To repeat this run:</p>\n<pre>{escape(command)}</pre>\n"
    body = "\n".join(parts)
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{STYLE}</style>
</head>
<body>
<header>
<h1>{escape(title)}</h1>
{repeat if command else ""}</header>
<main>
{body}
</main>
</body>
</html>
"""


def make_section(title: str, content: str) -> str:
    return f"<section>\n<h2>{escape(title)}</h2>\n{content}\n</section>"


def table(
    title: str, header: Sequence[object], rows: Iterable[Iterable[object]]
) -> str:
    """Make a table for a report.

    Floats are written with six significant digits. A column that holds only numbers is
    aligned to the right.

    Args:
        title: The heading above the table.
        header: The name of each column. If all names are empty, the table has no
            header row.
        rows: The rows, each a list of cells. A cell may be any value.

    Returns:
        HTML to use as a part of `page`.
    """
    body = [[format_cell(cell) for cell in row] for row in rows]
    text_columns = {
        column
        for row in body
        for column, cell in enumerate(row)
        if not NUMERAL.fullmatch(cell)
    }

    def make_row(name: str, cells: Iterable[object]) -> str:
        html = ""
        for column, cell in enumerate(cells):
            alignment = "" if column in text_columns else ' class="number"'
            html += f"<{name}{alignment}>{escape(cell)}</{name}>"
        return f"<tr>{html}</tr>\n"

    content = make_row("th", header) if any(cell != "" for cell in header) else ""
    content += "".join(make_row("td", row) for row in body)
    return make_section(title, f"<table>\n{content}</table>")


def format_cell(cell: object) -> str:
    return f"{cell:.6g}" if isinstance(cell, float) else str(cell)


def network_part(
    network_or_genome: Drawable,
    input_names: Captions = None,
    output_names: Captions = None,
) -> str:
    """Draw a network for a report, with its formulas in a box that opens on a click.

    Args:
        network_or_genome: The `Network` or the genome to show.
        input_names, output_names: A name for each input and for each output. By
            default only the symbols, such as `x1` and `y0`, are shown.

    Returns:
        HTML to use as a part of `page`.
    """
    drawing = svg(network_or_genome, input_names, output_names)
    formulas = describe(network_or_genome, input_names, output_names).split("\n")
    listing = "\n".join(map(escape, formulas))
    details = (
        f"<details><summary>Show the formulas</summary><pre>{listing}</pre></details>"
    )
    return make_section("Network", f"{drawing}\n{details}")


def evolution_parts(history: Sequence[Generation]) -> list[str]:
    """Show how a run of evolution progressed from generation to generation.

    Args:
        history: A list of `Generation`, such as `result.history`.

    Returns:
        A list of five parts for `page`. Four are charts of the fitness, the species,
        the hidden units and the links. The last is a table that says whether NEAT or a
        fit found each best network. The table has the last 48 changes at most.
    """

    def list_points(name: str) -> list[tuple[float, float]]:
        return [(each.number, getattr(each, name)) for each in history]

    fitness = {
        "best so far": list_points("best_so_far"),
        "mean of NEAT's genomes": list_points("mean"),
    }
    species = [(generation.number, generation.species) for generation in history]
    subject = "in the best network so far"
    return [
        lines("Fitness", "generation", "fitness", fitness),
        draw_bands("Species", "generation", "genomes", "species", species),
        lines("Hidden units", "generation", "units", {subject: list_points("hidden")}),
        lines("Links", "generation", "links", {subject: list_points("links")}),
        tabulate_best_networks(history),
    ]


def tabulate_best_networks(history: Sequence[Generation]) -> str:
    """Make a table with a new row whenever the best network changes size or finder."""
    rows = []
    for key, group in groupby(history, attrgetter("found_by", "hidden", "links")):
        generations = list(group)
        rows.append([generations[0].number, *key, generations[-1].best_so_far])
    header = ["from generation", "found by", "hidden units", "links", "fitness reached"]
    return table("The best network so far", header, rows[-MAX_CHAMPIONS:])


def champions_part(
    champions: Champions, input_names: Captions = None, output_names: Captions = None
) -> str:
    """Draw the best network of each generation in which it changed its shape.

    At most 48 networks are drawn. They are evenly spaced in the list, and include the
    first and the last.

    Args:
        champions: A list of `(generation, genome)`, such as `result.champions`.
        input_names, output_names: A name for each input and for each output. By
            default only the symbols, such as `x1` and `y0`, are shown.

    Returns:
        The text of an SVG picture, which can be a part of `page`.
    """
    title = "The best network, each time it changed shape"
    if len(champions) > MAX_CHAMPIONS:
        title += f" ({MAX_CHAMPIONS} of {len(champions):,})"
    return gallery(
        title, select_champions(champions, MAX_CHAMPIONS), input_names, output_names
    )


def planes_part(
    champions: Champions, cases: Cases = (), input_names: Captions = None
) -> str:
    """Draw the first output of each champion as colours over its two inputs.

    At most 18 networks are drawn. They are evenly spaced in the list, and include the
    first and the last.

    Args:
        champions: A list of `(generation, genome)`, such as `result.champions`.
            Each genome must have two inputs.
        cases: Pairs of two inputs and the expected output, such as `([0, 1], 1)`.
            They are drawn as dots.
        input_names: A name for each of the two inputs.

    Returns:
        The text of an SVG picture, which can be a part of `page`.
    """
    return planes(select_champions(champions, MAX_PLANES), cases, input_names)


def crossover_part(champions: Champions, settings: NeatSettings, seed: int) -> str:
    """Illustrate crossover with two champions of a run.

    The fitter parent is the last champion. The other parent is the latest champion that
    has a different set of link genes. The child is made only for this picture.

    Args:
        champions: A list of `(generation, genome)`, such as `result.champions`.
            It must not be empty.
        settings: The settings for the crossover, such as
            `result.population.settings`.
        seed: The seed for the random choices of the crossover.

    Returns:
        HTML to use as a part of `page`. It is empty if all champions have the same
        link genes.
    """
    _, fitter = champions[-1]
    for generation, other in reversed(champions):
        if other["links"].keys() != fitter["links"].keys():
            child = crossover(fitter, other, settings, Rng(seed))
            title = f"The last champion and the champion of generation {generation:,}"
            return make_section(title, alignment(fitter, other, child))
    return ""


def select_champions(champions: Champions, most: int) -> dict[str, Genome]:
    """Label at most `most` champions, evenly spaced from the first to the last."""
    if len(champions) > most:
        last = len(champions) - 1
        champions = [champions[step * last // (most - 1)] for step in range(most)]
    return {f"Generation {generation:,}": genome for generation, genome in champions}
