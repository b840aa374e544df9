"""Training on 400 tic-tac-toe boards. Each job gives seconds for one row."""

import warnings

import refnet
from refnet.tables.splits import random_split
from refnet.tasks import tictactoe
from tests.bench.timing import seconds_each

RATE = 0.1


def update(library, sizes, batch=1):
    rows = random_split(tictactoe.make_samples(tictactoe.list_endgames()), 400, seed=1)[
        0
    ]
    return seconds_each(TRAINERS[library](sizes, rows, batch))


def with_refnet(sizes, rows, batch):
    network = refnet.layered(sizes, seed=1)
    epochs = 10 if sizes[1] < 100 else 2
    return lambda: (
        len(rows) * len(refnet.train(network, rows, epochs, RATE, seed=1, batch=batch))
    )


def with_scikit_learn(sizes, rows, batch):
    from sklearn.neural_network import MLPClassifier

    warnings.simplefilter("ignore")  # That it has not converged.
    plain = {"solver": "sgd", "momentum": 0, "alpha": 0, "learning_rate_init": RATE}
    model = MLPClassifier(
        sizes[1:-1], "logistic", batch_size=batch, max_iter=10, **plain
    )
    inputs, targets = [row[0] for row in rows], [row[1][0] for row in rows]
    return lambda: len(rows) * model.fit(inputs, targets).n_iter_


def with_numpy(sizes, rows, batch):
    import numpy as np

    rng = np.random.default_rng(1)
    weights = [rng.uniform(-1, 1, shape) for shape in zip(sizes, sizes[1:])]
    biases = [rng.uniform(-1, 1, size) for size in sizes[1:]]
    inputs, targets = (np.array(column) for column in zip(*rows))

    def epoch():
        order = rng.permutation(len(rows))
        xs, ts = inputs[order], targets[order]
        for start in range(0, len(rows), batch):
            values = [xs[start : start + batch]]
            for w, b in zip(weights, biases):
                values.append(1 / (1 + np.exp(-(values[-1] @ w + b))))
            error = (values[-1] - ts[start : start + batch]) * (RATE / batch)
            for layer in reversed(range(len(weights))):
                term = error * values[layer + 1] * (1 - values[layer + 1])
                if layer:
                    error = term @ weights[layer].T
                weights[layer] -= values[layer].T @ term
                biases[layer] -= term.sum(0) if batch > 1 else term[0]
        return len(rows)

    return epoch


def with_micrograd(sizes, rows, batch):
    """With its own ReLU units: it has no logistic."""
    from micrograd.nn import MLP

    model = MLP(sizes[0], sizes[1:])

    def some_rows():
        for inputs, (target,) in rows[:10]:
            model.zero_grad()
            ((model(inputs) - target) ** 2).backward()
            for parameter in model.parameters():
                parameter.data -= 1e-5 * parameter.grad
        return 10

    return some_rows


TRAINERS = {
    "refnet": with_refnet,
    "scikit-learn": with_scikit_learn,
    "NumPy": with_numpy,
    "micrograd": with_micrograd,
}
