import itertools
import json
import math
import re
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import refnet
from refnet.pictures.drawing import dot, svg
from tests.pictures.shapes import awkward, find, genome, genomes, parse, points, words

BLUE, ORANGE = "#0072b2", "#d55e00"  # Okabe and Ito's blue and vermilion
DEAD_END = "dead end (no output depends on it)"
MIXED = genome(
    2,
    1,
    2,
    [(-1, 0, 0.5), (-2, 1, -2.0), (1, 0, 1.0), (-2, 0, 9.0, False), (1, 2, 0.25)],
)
UNLINKED = genome(2, 1, 0, [])  # This is quick to draw, and has the same names.
needs_graphviz = pytest.mark.skipif(
    not shutil.which("dot"), reason="Graphviz is not installed"
)


def links(picture):
    """Each link's attributes, by its tooltip."""
    return {
        path[0].text: {**group.attrib, **path.attrib}
        for group in find(picture, "g")
        for path in group.findall("{*}path[{*}title]")
    }


def circles(picture):
    """Each node's centre and radius, by its symbol."""
    return {
        re.match(r"\w+", group[0].text)[0]: (
            points(group.get("transform"))[0],
            float(group[1].get("r")),
        )
        for group in find(picture, "g[{*}title]")
    }


def track(path):
    """Points along cubic curves joined by lines, by de Casteljau's construction."""

    def at(corners, t):
        between = [(1 - t) * a + t * b for a, b in zip(corners, corners[1:])]
        return at(between, t) if between else corners[0]

    corners = [complex(*point) for point in points(path)]
    pieces = [corners[i : i + 4] for i in range(0, len(corners), 4)]
    pieces += [corners[i : i + 2] for i in range(3, len(corners) - 1, 4)]
    return [at(piece, t / 8) for piece in pieces for t in range(9)]


def test_colour_shows_sign_and_width_shows_size():
    drawn = links(svg(MIXED))
    small, middle, large = (
        drawn[tip] for tip in ["x1 → y0: 0.5", "h1 → y0: 1", "x2 → h1: -2"]
    )
    assert [link["stroke"] for link in (small, middle, large)] == [BLUE, BLUE, ORANGE]
    widths = [float(link["stroke-width"]) for link in (small, middle, large)]
    assert widths[0] < widths[1] < widths[2]
    assert {"0.5", "1", "−2", "bias 0.5", "positive", "negative"} <= set(
        words(svg(MIXED))
    )


def test_disabled_links_and_dead_ends_are_marked_only_where_there_are_some():
    picture = svg(MIXED)
    dashed = [tip for tip, link in links(picture).items() if "stroke-dasharray" in link]
    assert dashed == ["x2 → y0: 9, disabled"]
    dead = [
        g[0].text[:2]
        for g in find(picture, "g[{*}title]")
        if g[1].get("stroke-dasharray")
    ]
    assert dead == ["h2"]
    assert {"disabled", DEAD_END} <= set(words(picture))
    assert not {"disabled", DEAD_END, "backward link"} & set(
        words(svg(refnet.decode(MIXED)))
    )


def test_each_loop_and_backward_link_has_an_arrowhead():
    loops = genome(
        1, 1, 1, [(-1, 1, 1), (1, 0, 1), (0, 1, -1), (1, 1, -1)], recurrent=True
    )
    assert [p.get("fill") for p in find(svg(loops), "polygon")].count(ORANGE) == 2
    assert "backward link" in words(svg(loops))


def test_only_unusual_functions_are_marked():
    network = refnet.layered([1, 3, 1], seed=1, activation="tanh", output="identity")
    network.units[0].activation = "relu"
    found = words(svg(network))
    assert "Hidden units: tanh. Outputs: identity. Exceptions are labelled." in found
    assert (found.count("relu"), found.count("tanh")) == (1, 0)


@given(genomes(st.floats()))
def test_every_link_joins_its_ends_and_passes_behind_no_node(genome):
    picture = svg(genome)
    nodes = circles(picture)
    drawn = links(picture)
    assert len(nodes) == genome["inputs"] + len(genome["nodes"])
    assert len(drawn) == len(genome["links"])
    for (one, radius), (other, _) in itertools.combinations(nodes.values(), 2):
        assert math.dist(one, other) > 2 * radius
    left, top = points(find(picture, "g")[0].get("transform"))[0]
    size = parse(picture).attrib
    for tip, link in drawn.items():
        source, target = re.match(r"(\w+) → (\w+)", tip).groups()
        corners = points(link["d"])
        along = track(link["d"])
        for end, (centre, radius) in [
            (corners[0], nodes[source]),
            (corners[-1], nodes[target]),
        ]:
            assert math.dist(end, centre) == pytest.approx(radius, abs=0.2)
        for centre, radius in nodes.values():
            assert min(abs(point - complex(*centre)) for point in along) > radius - 0.2
        assert all(0 < left + point.real < int(size["width"]) for point in along)
        assert all(0 < top + point.imag < int(size["height"]) for point in along)


def test_a_drawing_has_no_ids_or_styles_and_has_its_own_background():
    picture = svg(MIXED)
    assert not re.search(r"\bid=|class=|<style|url\(|href", picture)
    assert find(picture, "rect")[0].get("fill") == "white"


@pytest.mark.parametrize("sizes", [[9, 35, 35, 1], [64, 1], [1] * 28, [49, 40, 1]])
def test_up_to_the_stated_size_everything_is_drawn(sizes):
    network = refnet.layered(sizes, seed=1)
    picture = svg(network)
    assert len(circles(picture)) == sum(sizes)
    assert picture.count("C") == dot(network).count("[color") == network.size()[1]
    assert len(picture) < 200_000


@pytest.mark.parametrize("sizes", [[65, 1], [1] * 29, [50, 40, 1], [1] * 2000])
def test_a_larger_network_gets_only_a_summary(sizes):
    network = refnet.layered(sizes, seed=1)
    for picture in (svg(network), dot(network), network._repr_svg_()):
        assert f"{network.size()[1]:,} links" in picture
        assert "too large to draw" in picture
        assert len(picture) < 1500
    assert not circles(svg(network))


@given(awkward, awkward)
def test_names_are_escaped_in_svg(one, other):
    assert {one[1], other[1]} <= set(words(svg(UNLINKED, [one[0], "b"], [other[0]])))


@given(st.text(st.characters(exclude_categories=[])))
def test_any_name_leaves_the_svg_well_formed(name):
    assert len(circles(svg(UNLINKED, [name, name], [name]))) == 3


def test_a_long_name_is_cut_in_the_middle():
    picture = svg(MIXED, ["start" + "-" * 500 + "end", "b"])
    assert any(re.fullmatch("start-+…-+end", found) for found in words(picture))
    assert int(parse(picture).get("width")) < 1000


def test_wrong_arguments_are_refused():
    with pytest.raises(refnet.RefnetError, match="input_names has 1 name for 2 inputs"):
        svg(MIXED, ["a"])
    with pytest.raises(refnet.RefnetError, match="a network or a genome, not a str"):
        svg("network.json")


def test_dot_has_every_link():
    source = dot(MIXED, ['<b>&"\\', "b"])
    assert r'label="x1 (<b>&amp;\"\\)"' in source
    assert re.search(rf'-2 -> 1 \[color="{ORANGE}.*label="−2"', source)
    assert re.search(r"-2 -> 0 \[.*style=dashed", source)
    assert len(re.findall(r"-> \d+ \[color", source)) == 5


@needs_graphviz
@settings(max_examples=3)
@given(st.lists(awkward, min_size=30, max_size=30))
def test_graphviz_reads_names_as_text(names):
    source = dot(genome(30, 1, 0, [(-1, 0, math.nan)]), [name for name, _ in names])
    done = subprocess.run(
        ["dot", "-Tjson"], input=source.encode(), capture_output=True, check=True
    )
    nodes = [node for node in json.loads(done.stdout)["objects"] if "pos" in node]
    labels = {step.get("text") for node in nodes for step in node["_ldraw_"]}
    assert {f"x{i} ({shown})" for i, (_, shown) in enumerate(names, 1)} <= labels
    assert done.stderr == b""
