"""Prune saved LunarLanders, and score them on episodes that no run has seen.

    $(python -m tests.bench.peer_path gymnasium) -m tests.bench.pruned_lander FILE ...

Each file holds a network that was evolved on the episodes of `make noise`.
"""

import sys
from statistics import fmean

import gymnasium

import refnet
from tests.bench.noise import episode

FRESH = range(2**31, 2**31 + 200)  # seeds that no run can draw
environment = gymnasium.make("LunarLander-v3")


def fitness(network, seed):
    return sum(reward for _, reward in episode(environment, network, seed))


def describe(network):
    score = fmean(fitness(network, seed) for seed in FRESH)
    return f"{network.size()[1]} links, {score:.0f} on fresh episodes"


if __name__ == "__main__":
    for path in sys.argv[1:] or sys.exit(__doc__):
        network = refnet.load(path)
        print(f"{path}: {describe(network)}")
        options = {"seeded": True, "evaluations": 600, "watch": print}
        refnet.prune(network, fitness=fitness, goal=200, seed=1, **options)
        print(f"pruned: {describe(network)}")
