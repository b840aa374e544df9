"""Genomes and difficult text to draw, and functions that read an SVG picture."""

import re
from xml.etree import ElementTree

from hypothesis import strategies as st

from refnet.neat.genome import link_gene, node_gene

# Pieces of a user's text, and how a picture must show each piece.
PLAIN = ["<b>", "&", "&amp;", '"', "'", "\\", "\\N", "]]>", "=1+1", "é"]
SPELLINGS = {
    "\n": "\\n",
    "\0": "\\x00",
    "\x1b": "\\x1b",
    "\ud800": "\\ud800",
    "\uffff": "\\uffff",
}
SPELLINGS.update(zip(PLAIN, PLAIN))
awkward = st.lists(st.sampled_from(sorted(SPELLINGS)), min_size=1, max_size=8).map(
    lambda pieces: ("".join(pieces), "".join(SPELLINGS[piece] for piece in pieces))
)


def genome(inputs, outputs, hidden, links, recurrent=False):
    """A link is (source, target, weight). A disabled link has an extra False."""
    return {
        "inputs": inputs,
        "outputs": outputs,
        "recurrent": recurrent,
        "softmax": False,
        "nodes": {id: node_gene(0.5) for id in range(outputs + hidden)},
        "links": {number: link_gene(*link) for number, link in enumerate(links)},
    }


@st.composite
def genomes(draw, weights):
    inputs, outputs = draw(st.sampled_from([1, 2, 3, 12])), draw(st.integers(1, 3))
    units, recurrent = outputs + draw(st.integers(0, 7)), draw(st.booleans())
    ends = st.tuples(st.integers(-min(inputs, 4), units - 1), st.integers(0, units - 1))
    links = [
        # Links that lead only to lower ids make no cycle. The others are disabled.
        (source, target, draw(weights), recurrent or not 0 <= source <= target)
        for source, target in sorted(draw(st.sets(ends, max_size=30)))
    ]
    return genome(inputs, outputs, units - outputs, links, recurrent)


def parse(svg):
    return ElementTree.fromstring(svg.encode())


def find(svg, name):
    return parse(svg).findall(f".//{{*}}{name}")


def words(svg):
    """Every text and tooltip."""
    return [element.text for element in find(svg, "text") + find(svg, "title")]


def points(path):
    return [(float(x), float(y)) for x, y in re.findall(r"(-?[\d.]+),(-?[\d.]+)", path)]
