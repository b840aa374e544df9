"""Random genomes of up to 40 hidden nodes, built without refnet's own operators.

Hypothesis chooses the size and the kind of a genome, so a failing example shrinks to a
small genome. The hundreds of genes come from a seeded generator, because Hypothesis
would take much longer to draw each gene than the tests take to run.
"""

import math
from random import Random

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from tests.genomes import genome_of, node


def examples(share):
    """Settings that give a test a share of the profile's number of examples."""
    return settings(
        max_examples=math.ceil(share * settings.default.max_examples),
        suppress_health_check=[HealthCheck.too_slow, HealthCheck.filter_too_much],
    )


seeds = st.integers(0, 10**9)
randoms = seeds.map(Random)
SMOOTH = ("logistic", "tanh", "identity")


@st.composite
def genomes(draw, recurrent=None, activations=SMOOTH, max_hidden=40):
    """Genomes with skip links, outputs that feed nodes, dead ends and disabled links.

    They are feed-forward or recurrent, unless `recurrent` is True or False.
    """
    inputs = draw(st.integers(1, 4))
    outputs = draw(st.integers(1, 3))
    hidden = draw(st.sampled_from(range(max_hidden + 1)))
    if recurrent is None:
        recurrent = draw(st.booleans())
    random = draw(randoms)

    order = list_nodes_in_order(outputs, hidden, random)
    nodes = {id: make_node(activations, random) for id in order}
    links = []
    for place, target in enumerate(order):
        # The nearest earlier nodes are the likeliest sources, which makes deep paths.
        earlier = [*range(-inputs, 0), *order[:place]]
        possible = earlier + earlier[-3:] * 4 + (order if recurrent else [])
        sources = random.choices(possible, k=random.choice([0, 2, 3, 3, 4, 4, 5]))
        for source in sorted(set(sources)):
            links.append((source, target, random.uniform(-1, 1), random.random() < 0.8))
    random.shuffle(links)
    return genome_of(inputs, nodes, links, outputs, recurrent)


def list_nodes_in_order(outputs, hidden, random):
    """The ids in a random order. An output is last, so that most nodes can feed it."""
    last = random.randrange(outputs)
    others = [id for id in range(outputs + hidden) if id != last]
    random.shuffle(others)
    return [*others, last]


def make_node(activations, random):
    gain, response = random.choices([1.0, 0.5, -1.5], k=2)
    return node(random.uniform(-1, 1), random.choice(activations), gain, response)


@st.composite
def relatives(draw):
    """Two genomes with matching, disjoint and excess genes, and different weights."""
    ancestor = draw(genomes())
    random = draw(randoms)
    return make_relative(ancestor, random), make_relative(ancestor, random)


def make_relative(ancestor, random):
    nodes = {
        id: {**gene, "bias": random.uniform(-1, 1)}
        for id, gene in ancestor["nodes"].items()
        if id < ancestor["outputs"] or random.random() < 0.9
    }
    links = {}
    for number, gene in ancestor["links"].items():
        has_source = gene["source"] < 0 or gene["source"] in nodes
        if has_source and gene["target"] in nodes and random.random() < 0.8:
            weight = random.uniform(-1, 1)
            links[number] = {**gene, "weight": weight, "enabled": random.random() < 0.8}
    return {**ancestor, "nodes": nodes, "links": links}


def make_rows(count, width, random, low=-2, high=2):
    return [[random.uniform(low, high) for _ in range(width)] for _ in range(count)]


def list_ends(genome):
    """The source and the target of each link gene, by innovation number."""
    links = genome["links"]
    return {number: (gene["source"], gene["target"]) for number, gene in links.items()}
