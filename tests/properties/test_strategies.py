"""The other tests in this folder really do meet large, deep and recurrent networks."""

from hypothesis import given, settings

import refnet
from tests.properties.strategies import genomes


def draw_networks():
    networks = []

    @settings(max_examples=150, derandomize=True)
    @given(genomes())
    def collect(genome):
        networks.append(refnet.decode(genome))

    collect()
    return networks


def measure_depth(network):
    depths = [0] * network.inputs
    for unit in network.units:
        depths.append(1 + max((depths[link.source] for link in unit.links), default=0))
    return max(depths)


def has_loop(network):
    """Units come after their sources, except where a loop makes that impossible."""
    return any(
        link.source >= position
        for position, unit in enumerate(network.units, network.inputs)
        for link in unit.links
    )


def test_the_genomes_range_from_minimal_to_dozens_of_working_hidden_nodes():
    networks = draw_networks()
    # A network has only the nodes that an output depends on, so dead ends do not count.
    large = [network for network in networks if network.size()[0] >= 24]
    feed_forward = [network for network in large if not network.recurrent]
    assert any(network.size()[0] == 0 for network in networks)
    assert len(large) >= 10
    assert any(has_loop(network) for network in large)
    assert any(measure_depth(network) >= 10 for network in feed_forward)
