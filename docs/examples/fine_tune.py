"""Evolve a network's shape, then let backprop finish its weights."""

import math

import refnet

samples = [([x / 10], [0.5 + 0.4 * math.sin(0.4 * x)]) for x in range(-10, 11)]


def loss(network):
    return refnet.mean_loss(network, samples)


result = refnet.evolve(
    loss, inputs=1, outputs=1, generations=5, seed=1, settings={"minimize": True}
)
print(f"after evolution: {result.fitness:.6f}")

refnet.train(result.network, samples, seed=1)
genome = refnet.write_back(result.genome, result.network)
print(f"after backprop:  {loss(refnet.decode(genome)):.6f}")
