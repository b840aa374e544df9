"""`make pycma`: `evolve` beside pycma, which fits the weights of a fixed network."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

import cma

import refnet
from refnet.neat.genome import link_gene, node_gene
from refnet.parameters import copy_with_parameters, count_parameters
from refnet.rng import Rng
from tests.bench.evaluations import by_evolve, compare
from tests.bench.tasks import HARD_TASKS, NEW_TASKS


def make_network(task, hidden):
    """A layer of tanh units, and direct links too. If recurrent, every link."""
    inputs = list(range(-task.inputs, 0))
    outputs = list(range(task.outputs))
    layer = list(range(task.outputs, task.outputs + hidden))
    pairs = [(a, b) for a in inputs for b in outputs + layer]
    if task.recurrent:
        pairs += [(a, b) for a in outputs + layer for b in outputs + layer]
    else:
        pairs += [(a, b) for a in layer for b in outputs]
    gain = 5.0 if task.output == "logistic" else 1.0  # as in `evolve`
    nodes = {id: node_gene(0.0, task.output, gain) for id in outputs}
    nodes.update({id: node_gene(0.0, "tanh") for id in layer})
    links = {number: link_gene(*pair, 0.0) for number, pair in enumerate(pairs)}
    shape = {"inputs": task.inputs, "outputs": task.outputs, "softmax": False}
    genes = {"recurrent": task.recurrent, "nodes": nodes, "links": links}
    return refnet.decode({**shape, **genes})


def by_pycma(task, seed, changes, cap, hidden):
    """At its defaults. It starts again whenever it stops short of the goal."""
    shape = make_network(task, hidden)
    rng = Rng(seed)
    evaluations = 0
    while evaluations < cap:
        start = [rng.within(0.5) for _ in range(count_parameters(shape))]
        options = {"seed": seed + evaluations, "verbose": -9}
        strategy = cma.CMAEvolutionStrategy(start, 0.5, options)
        while evaluations < cap and not strategy.stop():
            points = strategy.ask()
            scores = [
                task.fitness(copy_with_parameters(shape, x.tolist())) for x in points
            ]
            evaluations += len(points)
            if max(scores) >= task.goal:
                return evaluations, True
            strategy.tell(points, [-score for score in scores])
    return evaluations, False


if __name__ == "__main__":
    methods = {
        "`evolve`": by_evolve,
        "pycma, 2 hidden units": partial(by_pycma, hidden=2),
        "pycma, 5 hidden units": partial(by_pycma, hidden=5),
    }
    with ProcessPoolExecutor() as pool:
        for names in (NEW_TASKS, HARD_TASKS):
            compare(pool.map, names, methods)
