import pytest

import refnet
from refnet import RefnetError
from refnet.neat.genome import link_gene, node_gene
from tests.genomes import genome_of, node


def test_sums_run_by_source_id():
    links = [(-1, 0, -1e16), (-3, 0, 1.0), (-2, 0, 1e16)]
    assert refnet.decode(genome_of(3, {0: node()}, links)).activate([1, 1, 1]) == [0.0]


@pytest.mark.parametrize("thing", [None, {"nodes": {}}])
def test_what_is_no_genome_is_refused(thing):
    with pytest.raises(RefnetError, match="expected a genome"):
        refnet.decode(thing)


def test_new_genes():
    assert node_gene(0.5) == node(0.5, "logistic")
    assert link_gene(-1, 0, 2.0) == {
        "source": -1,
        "target": 0,
        "weight": 2.0,
        "enabled": True,
    }


NODES = {id: node() for id in range(4)}


@pytest.mark.parametrize(
    "nodes, links, message",
    [
        (
            NODES,
            [(1, 0, 1), (1, 2, 1), (2, 3, 1), (3, 1, 1)],
            "cycle .*: 1 -> 2 -> 3 -> 1$",
        ),
        (NODES, [(0, 0, 1)], "cycle .*: 0 -> 0$"),
        (NODES, [(2, 3, 1), (3, 2, 1)], "cycle .*: 2 -> 3 -> 2$"),
        (NODES, [(7, 0, 1)], "link 7 -> 0 comes from missing unit 7"),
        (NODES, [(-3, 0, 1)], "missing unit -3"),
        (NODES, [(-2, 7, 1, False)], "link -2 -> 7 leads to missing unit 7"),
        (NODES, [(-1, 0, 1), (-1, 0, 2, False)], "link -1 -> 0 occurs twice"),
        ({1: node()}, [], "output 0 has no node gene"),
        ({0: node(), -1: node()}, [], "node -1 has a negative id"),
        ({0: node(activation="sigmoid")}, [], "activation in node 0: 'sigmoid'"),
        ({0: node(aggregation="avg")}, [], "aggregation in node 0: 'avg'"),
    ],
)
def test_a_malformed_genome_is_named(nodes, links, message):
    with pytest.raises(RefnetError, match=message):
        refnet.decode(genome_of(2, nodes, links))
