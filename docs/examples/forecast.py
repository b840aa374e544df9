"""Forecast a series with a recurrent network, trained by backprop through time."""

import math
from statistics import fmean

import refnet
from refnet import Link, Network, Unit
from refnet.rng import Rng

AHEAD = 3  # steps
HIDDEN = 6  # units
WARM_UP = 20  # steps that are not scored, while the network's memory fills
rng = Rng(1)

# Two waves and some noise. The latest value alone says little about a later one.
series = [
    0.5 * math.sin(t / 2) + 0.3 * math.sin(t / 5) + rng.within(0.02) for t in range(400)
]
past, future = series[:300], series[300:]


def make_unit(id, activation):
    """A unit that reads the input, at position 0, and every hidden unit."""
    links = [Link(source, rng.within(0.4)) for source in range(1 + HIDDEN)]
    return Unit(id, 0.0, links, activation)


hidden = [make_unit(id, "tanh") for id in range(1, 1 + HIDDEN)]
output = make_unit(0, "identity")
network = Network(1, [*hidden, output], outputs=[1 + HIDDEN], recurrent=True)

rows = [[value] for value in past[:-AHEAD]]
targets = [None] * WARM_UP + [[value] for value in past[WARM_UP + AHEAD :]]
refnet.train(network, [(rows, targets)], epochs=100, optimizer="lbfgs")

forecasts = [network.activate([value])[0] for value in series[:-AHEAD]]
for name, guesses in [("the latest value", series[:-AHEAD]), ("network", forecasts)]:
    errors = [abs(a - b) for a, b in zip(guesses[-len(future) :], future)]
    print(f"mean error on unseen steps, {name}: {fmean(errors):.3f}")
