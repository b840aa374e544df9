"""Under any mutations and crossovers, genomes stay well formed."""

import copy
from graphlib import TopologicalSorter

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

import refnet
from refnet.neat import mutation
from refnet.neat.crossover import crossover
from refnet.neat.innovation import Innovations
from refnet.neat.species import distance
from refnet.rng import Rng
from refnet.search.breeding import add_side_node, mutate

SETTINGS = refnet.Settings(
    size=3,
    activations=("logistic", "relu"),
    start_density=0.7,
    max_hidden=5,
    max_links=16,
)
places = st.integers(-3, -1)


class Lineage(RuleBasedStateMachine):
    @initialize(seed=st.integers(0, 1000), recurrent=st.booleans())
    def start(self, seed, recurrent):
        population = refnet.Population(
            2, 2, recurrent=recurrent, settings=SETTINGS, seed=seed
        )
        self.pool, self.rng = population.genomes, Rng(seed)
        self.innovations = Innovations(
            population.neat.next_node, population.neat.next_link
        )
        self.meanings = {}

    def breed(self, operator, parents, *arguments):
        parents = [self.pool[place] for place in parents]
        before = copy.deepcopy(parents)
        self.pool.append(operator(*parents, *arguments))
        assert parents == before

    @rule(
        operator=st.sampled_from(
            [mutation.add_link, mutation.add_node, add_side_node, mutate]
        ),
        place=places,
    )
    def grow(self, operator, place):
        self.breed(operator, [place], SETTINGS, self.rng, self.innovations)

    @rule(
        operator=st.sampled_from([mutation.mutate_weights, mutation.mutate_activation]),
        place=places,
    )
    def alter(self, operator, place):
        self.breed(operator, [place], SETTINGS, self.rng)

    @rule(
        operator=st.sampled_from(
            [
                mutation.enable_link,
                mutation.delete_link,
                mutation.delete_node,
            ]
        ),
        place=places,
    )
    def edit(self, operator, place):
        self.breed(operator, [place], self.rng)

    @rule(a=places, b=places)
    def mate(self, a, b):
        self.breed(crossover, [a, b], SETTINGS, self.rng)

    @rule()
    def next_generation(self):
        self.innovations = Innovations(
            self.innovations.next_node, self.innovations.next_link
        )

    @invariant()
    def well_formed(self):
        genome = self.pool[-1]
        ends = {
            n: (gene["source"], gene["target"]) for n, gene in genome["links"].items()
        }
        assert len(set(ends.values())) == len(ends) <= 16
        assert {0, 1} <= set(genome["nodes"]) and len(genome["nodes"]) <= 7
        graph = TopologicalSorter()
        for number, (source, target) in ends.items():
            assert source in (-1, -2, *genome["nodes"]) and target in genome["nodes"]
            assert self.meanings.setdefault(number, (source, target)) == (
                source,
                target,
            )
            graph.add(target, source)
        network = refnet.decode(genome)
        if not genome["recurrent"]:
            graph.prepare()  # Raises on a cycle, even one through disabled links.
            for position, unit in enumerate(network.units, 2):
                assert all(link.source < position for link in unit.links)

    @invariant()
    def distance_is_symmetric_and_zero_to_itself(self):
        a, b = self.pool[-2:]
        assert (
            distance(a, a, SETTINGS)
            == 0
            <= distance(a, b, SETTINGS)
            == distance(b, a, SETTINGS)
        )


TestLineage = Lineage.TestCase
TestLineage.settings = settings(max_examples=40, stateful_step_count=40)
