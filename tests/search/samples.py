"""Small genomes, finalists and searches, written out so that a test can follow them."""

import refnet
from refnet.search.finalists import Finalist, Finalists
from refnet.search.search import Search
from tests.genomes import genome_of, node


def line(weight=1.0, bias=0.0):
    """A genome of two genes, whose output is `bias + weight * input`."""
    return genome_of(1, {0: node(bias)}, [(-1, 0, weight)])


def fan(hidden, weight=1.0):
    """A line, and hidden nodes that each lead from the input to the output."""
    ids = range(1, hidden + 1)
    links = [(-1, 0, weight)]
    for id in ids:
        links += [(-1, id, 1.0), (id, 0, 1.0)]
    return genome_of(1, {id: node() for id in [0, *ids]}, links)


def finalist(weight, picked, scores=()):
    """A finalist whose genome is a line. Tests tell finalists apart by the weight."""
    return Finalist(line(weight), "NEAT", picked, 0, list(scores))


def veteran(weight, score):
    """A finalist that has been scored again, with the same result."""
    return finalist(weight, score, [score])


def get_weight(network):
    """The weight of a line."""
    return refnet.parameters(network)[1]


def list_weights(finalists):
    return [get_weight(each.make_network()) for each in finalists]


def list_links(genome):
    """The source and the target of each link, in order of innovation."""
    genes = [genome["links"][number] for number in sorted(genome["links"])]
    return [(gene["source"], gene["target"]) for gene in genes]


class BareSearch(Search):
    """Only what all searches share, for networks with one input."""

    def __init__(self, *finalists, seed=1, minimize=False):
        super().__init__(1, seed, minimize)
        self.finalists = Finalists(finalists)

    def count_places(self):
        return 0 if self.deterministic else 5
