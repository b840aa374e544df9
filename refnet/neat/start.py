"""The first generation: minimal (section 3.4), or with hidden nodes (5.3 and 5.4)."""

from __future__ import annotations

from refnet.neat.genome import Genome, LinkGene, link_gene, node_gene
from refnet.neat.innovation import Innovations
from refnet.neat.mutation import make_hidden_gene
from refnet.neat.settings import NeatSettings
from refnet.network import input_ids
from refnet.rng import Rng

Ends = tuple[int, int]  # a link's source and target


def make_first_genomes(
    like: Genome, settings: NeatSettings, rng: Rng, innovations: Innovations
) -> list[Genome]:
    """Make genomes with random weights, and with the inputs and outputs of `like`."""
    inputs = input_ids(like["inputs"])
    outputs = list(range(like["outputs"]))
    all_hidden = [innovations.new_node() for _ in range(settings.start_hidden)]
    genomes = []
    for _ in range(settings.size):
        if settings.start_random:
            hidden = all_hidden[: 1 + rng.choice(range(len(all_hidden)))]
            pairs = draw_random_links(inputs, hidden, outputs, rng)
        else:
            hidden = all_hidden
            pairs = list_layered_links(inputs, hidden, outputs)
        genomes.append(
            make_first_genome(like, hidden, pairs, settings, rng, innovations)
        )
    return genomes


def list_layered_links(
    inputs: list[int], hidden: list[int], outputs: list[int]
) -> list[Ends]:
    """Link each layer to the next. With no hidden node, this is the minimal start."""
    into_hidden = [(source, target) for target in hidden for source in inputs]
    last = hidden or inputs
    return into_hidden + [(source, target) for target in outputs for source in last]


def draw_random_links(
    inputs: list[int], hidden: list[int], outputs: list[int], rng: Rng
) -> list[Ends]:
    """Draw each link that leads forwards with a probability of one half."""
    pairs = []
    for place, target in enumerate(hidden + outputs):
        pairs += [(source, target) for source in inputs + hidden[:place]]
    return rng.sample(pairs, 0.5)


def make_first_genome(
    like: Genome,
    hidden: list[int],
    pairs: list[Ends],
    settings: NeatSettings,
    rng: Rng,
    innovations: Innovations,
) -> Genome:
    nodes = {}
    gain = settings.get_gain(settings.output_activation)
    for id in range(like["outputs"]):
        bias = rng.within(settings.start_range)
        nodes[id] = node_gene(bias, settings.output_activation, gain)
    for id in hidden:
        nodes[id] = make_hidden_gene(rng.within(settings.start_range), settings, rng)
    links: dict[int, LinkGene] = {}
    for source, target in pairs:
        number = innovations.link(source, target)
        if rng.chance(settings.start_density):
            links[number] = link_gene(source, target, rng.within(settings.start_range))
    if len(links) > settings.max_links:
        chosen = rng.shuffled(links)[: settings.max_links]
        links = {number: links[number] for number in sorted(chosen)}
    return {**like, "nodes": nodes, "links": links}
