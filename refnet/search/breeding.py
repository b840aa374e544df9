"""What the default search adds to NEAT's breeding."""

from __future__ import annotations

from refnet.neat import mutation
from refnet.neat.genome import Genome, list_hidden_nodes
from refnet.neat.innovation import Innovations
from refnet.rng import Rng
from refnet.search.settings import Settings

SIDE_NODES = 3  # A child gets at most this many side nodes.
SIDE_SOURCES = 3  # A side node reads at most this many sources, or fits would be slow.
THRESHOLD_PACE = 0.3  # An exponent: at 1, the threshold would overshoot and swing.
LEAST_THRESHOLD = 0.01  # From 0, multiplying could never raise it again.


def mutate(
    genome: Genome, settings: Settings, rng: Rng, innovations: Innovations
) -> Genome:
    """Apply the paper's mutations. Then perhaps move a link, and add side nodes."""
    child = mutation.mutate(genome, settings, rng, innovations)
    is_full = not mutation.has_room(genome, settings, nodes=0, links=1)
    if is_full and rng.chance(settings.add_link_rate):  # No link fits, so move one.
        child = mutation.delete_link(child, rng)
        child = mutation.add_link(child, settings, rng, innovations)
    for _ in range(SIDE_NODES):  # Fits gain from shapes that grow quickly.
        if not rng.chance(settings.add_side_node_rate):
            break
        child = add_side_node(child, settings, rng, innovations)
    return child


def add_side_node(
    genome: Genome, settings: Settings, rng: Rng, innovations: Innovations
) -> Genome:
    """Add a node with random weights beside a link, and keep that link enabled.

    The node reads the link's source, and some other sources of the link's target. So it
    can combine those values at once, where the paper's new node needs further mutations
    first. In a recurrent genome the node is also linked both ways with every node, so
    that it can act as a memory.
    """
    numbers = mutation.index_links(genome, enabled=True)
    enabled = [genome["links"][number] for number in numbers]
    if not enabled:
        return genome
    old = rng.choice(enabled)
    target = old["target"]
    others = [g["source"] for g in enabled if g["target"] == target and g is not old]
    sources = [old["source"], *rng.shuffled(others)][:SIDE_SOURCES]
    targets = [target]
    if genome["recurrent"]:
        targets = sorted(genome["nodes"])
        sources += [each for each in targets if each not in sources]
    links = len(sources) + len(targets) + genome["recurrent"]  # and one to itself
    if not mutation.has_room(genome, settings, nodes=1, links=links):
        return genome

    id = innovations.new_node()
    node = mutation.make_hidden_gene(rng.within(settings.weight_range), settings, rng)
    genome = mutation.put_node(genome, id, node)
    pairs = [(source, id) for source in sources] + [(id, each) for each in targets]
    if genome["recurrent"]:
        pairs.append((id, id))
    for source, target in pairs:
        weight = rng.within(settings.weight_range)
        genome = mutation.put_link(genome, source, target, weight, innovations)
    return genome


def limit_hidden(settings: Settings, best: Genome) -> int:
    """Limit the hidden nodes to a few more than the best genome has.

    Without this limit, useless genes would pile up.
    """
    if not settings.growth:
        return settings.max_hidden
    hidden = max(len(list_hidden_nodes(best)), settings.start_hidden) + settings.growth
    return min(hidden, settings.max_hidden)


def adjust_threshold(threshold: float, species: int, settings: Settings) -> float:
    """Move the threshold towards the wanted number of species."""
    if not settings.species_target:
        return threshold
    factor: float = (species / settings.species_target) ** THRESHOLD_PACE
    return max(threshold * factor, LEAST_THRESHOLD)
