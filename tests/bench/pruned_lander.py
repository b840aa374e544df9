"""Evolve a LunarLander, prune it, and score both on episodes that neither has seen.

    $(python -m tests.bench.peer_path gymnasium) -m tests.bench.pruned_lander SEED ...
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


def main(seed):
    options = {"seeded": True, "seed": seed}
    result = refnet.evolve(fitness, 8, 4, goal=230, evaluations=15_000, **options)
    network = result.network
    print(f"seed {seed}, {result.evaluations:,} episodes: {describe(network)}")
    refnet.prune(
        network, fitness=fitness, goal=200, evaluations=600, watch=print, **options
    )
    print(f"pruned: {describe(network)}")


if __name__ == "__main__":
    for word in sys.argv[1:] or sys.exit(__doc__):
        main(int(word))
