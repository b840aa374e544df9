"""The HTML report: one page that needs no script and no other file.

part       a piece of HTML, such as a picture or a section
champions  (generation, genome) for each generation where the champion changed shape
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

MAX_CHAMPIONS = 48  # to keep the page of a long run to a megabyte or so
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
    """The whole page. Charts stand side by side where there is room."""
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
    """Floats get six digits, and a column of numbers is set right."""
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
    """The drawing, with the formulas folded away under it."""
    drawing = svg(network_or_genome, input_names, output_names)
    formulas = describe(network_or_genome, input_names, output_names).split("\n")
    listing = "\n".join(map(escape, formulas))
    details = f"<details><summary>As formulas</summary><pre>{listing}</pre></details>"
    return make_section("Network", f"{drawing}\n{details}")


def evolution_parts(history: Sequence[Generation]) -> list[str]:
    """Charts of fitness, species and size by generation, and who found the best."""

    def list_points(name: str) -> list[tuple[float, float]]:
        return [(each.number, getattr(each, name)) for each in history]

    fitness = {
        "best so far": list_points("best_so_far"),
        "NEAT's mean": list_points("mean"),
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
    """A row for each stretch in which the best network had one size and one finder."""
    rows = []
    for key, group in groupby(history, attrgetter("found_by", "hidden", "links")):
        stretch = list(group)
        rows.append([stretch[0].number, *key, stretch[-1].best_so_far])
    header = ["from generation", "found by", "hidden units", "links", "fitness reached"]
    return table("The best network so far", header, rows[-MAX_CHAMPIONS:])


def champions_part(
    champions: Champions, input_names: Captions = None, output_names: Captions = None
) -> str:
    """A drawing of each champion."""
    title = "The champion, each time it changed shape"
    if len(champions) > MAX_CHAMPIONS:
        title += f" ({MAX_CHAMPIONS} of {len(champions):,})"
    return gallery(
        title, select_champions(champions, MAX_CHAMPIONS), input_names, output_names
    )


def planes_part(
    champions: Champions, cases: Cases = (), input_names: Captions = None
) -> str:
    """How the output over the plane changed, for champions with two inputs."""
    return planes(select_champions(champions, MAX_PLANES), cases, input_names)


def crossover_part(champions: Champions, settings: NeatSettings, seed: int) -> str:
    """The last champion crossed with the latest that has other genes, if any has."""
    _, fitter = champions[-1]
    for generation, other in reversed(champions):
        if other["links"].keys() != fitter["links"].keys():
            child = crossover(fitter, other, settings, Rng(seed))
            title = f"The last champion, crossed with that of generation {generation:,}"
            return make_section(title, alignment(fitter, other, child))
    return ""


def select_champions(champions: Champions, most: int) -> dict[str, Genome]:
    """All if there are few enough, or else the first, the last and some between."""
    if len(champions) > most:
        last = len(champions) - 1
        champions = [champions[step * last // (most - 1)] for step in range(most)]
    return {f"Generation {generation:,}": genome for generation, genome in champions}
