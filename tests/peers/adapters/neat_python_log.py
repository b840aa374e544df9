"""Evolves XOR in neat-python, logged into run.jsonl by the lines of docs/oracle.md."""

import json
import random
import re
import sys
from pathlib import Path

import neat
from neat_config import configuration, number_gene

XOR = [([0, 0], 0), ([0, 1], 1), ([1, 0], 1), ([1, 1], 0)]


def score(pairs, config):
    for _, genome in pairs:
        network = neat.nn.FeedForwardNetwork.create(genome, config)
        genome.fitness = 4 - sum((network.activate(x)[0] - t) ** 2 for x, t in XOR)


page = (Path(__file__).parents[3] / "docs" / "oracle.md").read_text()
names = {"json": json, "neat": neat}
exec(re.search(r"```py\n(.*?)```", page, re.S)[1], names)

# The rates of the library's XOR example.
config = configuration(
    num_inputs=2,
    activation_default="sigmoid",
    activation_options="sigmoid",
    conn_add_prob=0.5,
    conn_delete_prob=0.5,
    node_add_prob=0.2,
    node_delete_prob=0.2,
    enabled_mutate_rate=0.01,
    **number_gene("weight", 0, 1, 0.5, 0.8, 0.1),
    **number_gene("bias", 0, 1, 0.5, 0.7, 0.1),
)
random.seed(1)
population = neat.Population(config)
population.add_reporter(names["Log"]())
population.run(score, int(sys.argv[1]))
