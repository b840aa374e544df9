"""The time and the memory of a gradient through time, by the number of steps."""

import time
import timeit
import tracemalloc
from functools import partial

import refnet
from refnet import Link, Network, Unit
from refnet.rng import Rng

INPUTS, UNITS = 2, 10

if __name__ == "__main__":
    rng = Rng(1)
    units = []
    for id in range(UNITS):
        links = [Link(source, rng.within(0.3)) for source in range(INPUTS + UNITS)]
        units.append(Unit(id, 0.0, links, "tanh"))
    network = Network(INPUTS, units, [INPUTS], recurrent=True)
    for steps in (100, 1000, 10_000):
        sequence = [rng.normals(INPUTS) for _ in range(steps)], [[0.5]] * steps
        call = partial(refnet.gradient, network, [sequence])
        seconds = min(timeit.repeat(call, timer=time.process_time, number=1))
        tracemalloc.start()
        call()
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        print(f"{steps:,} steps: {1000 * seconds:.1f} ms, {peak / 1000:,.0f} kB")
