"""Backprop on a table, regularised by what validation shows.

Trials on most of the training rows measure, on the rest, how much of the target stays
unexplained. Training then goes on with all of them, held back by that much: a table
without noise is fitted closely, and one of pure noise ends as the guess. Nothing here
looks at a held-out row.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from itertools import count
from typing import Callable

from refnet.backprop import training
from refnet.backprop.gradient import AnySample
from refnet.backprop.layers import layered
from refnet.errors import require_number
from refnet.functions.basic import mean
from refnet.network import Network, Unit
from refnet.parameters import parameters, set_parameters
from refnet.tables.model import Model
from refnet.tables.problem import Problem

# It is given the epoch, how many there will be, and the model.
Watch = Callable[[int, int, Model], object]

HIDDEN = (32,)
RATE = 0.03  # Adam's. Scores hardly change from 0.01 to 0.04.
MIN_RATE = 1e-9  # Below this nothing is learnt,
MAX_RATE = 10  # and above this a step is far larger than any weight.
MAX_BATCH = 32
BATCH_PER_INPUT = 4  # rows. A narrow network's steps are cheap, and curves need many.
# By default the rows seen are this, times the square root of the rows that there are:
EFFORT = 500  # a larger table has more to teach, but teaches more in an epoch.
MIN_SEEN = 14_000  # rows, for enough steps on a small table
MIN_EPOCHS = 3  # so that there is one for the trial
TRIAL = 1 / 3  # of the epochs
FOLDS = 5
VALIDATED = 100  # rows: folds are tried until they have this many, or all are used
MAX_UNEXPLAINED = 0.85  # Its decay silences pure noise, and leaves a weak signal.
# The factors of the two formulas at the end of `train`, tuned on public tables.
DECAY = {"classes": 1.5, "regression": 6.0}
JITTER = 5.0


def train(
    problem: Problem,
    hidden: Sequence[int] = HIDDEN,
    epochs: int | None = None,
    rate: float | None = None,
    watch: Watch | None = None,
) -> Model:
    """Fit a network of ReLU layers to the training rows."""
    samples = problem.samples(problem.train_rows)
    rows = len(samples)
    if epochs is None:
        seen = max(MIN_SEEN, int(EFFORT * math.sqrt(rows)))
        epochs = max(MIN_EPOCHS, seen // max(rows, MAX_BATCH))
    require_number("epochs", epochs, 1, whole=True)
    if rate is None:
        rate = RATE
    require_number("rate", rate, MIN_RATE, MAX_RATE)
    trial_epochs = int(TRIAL * epochs)
    needed = math.ceil(VALIDATED * FOLDS / rows) if trial_epochs else 0
    trials = [
        map(problem.samples, s) for s in problem.validation_splits(FOLDS)[:needed]
    ]
    last_epochs = epochs - trial_epochs if trials else epochs
    planned = len(trials) * trial_epochs + last_epochs

    network = layered(
        [problem.inputs, *hidden, problem.outputs],
        problem.seed,
        activation="relu",
        output=problem.output,
        weight_range=None,
    )
    model = problem.model(network)
    epoch_numbers = count(1)
    fit = partial(
        training.train,
        network,
        rate=rate,
        seed=problem.seed,
        loss=problem.loss,
        optimizer="adam",
        batch=min(MAX_BATCH, BATCH_PER_INPUT * problem.inputs),
        watch=lambda _: watch and watch(next(epoch_numbers), planned, model),
    )

    start = parameters(network)
    guess = guessing(problem, samples)
    loss = 0.0
    guess_loss = 0.0
    for part, validation in trials:
        set_parameters(network, start)
        history = fit(part, trial_epochs, validation=validation, patience=epochs)
        loss += min(epoch.validation_loss or 0.0 for epoch in history)
        guess_loss += training.mean_loss(guess, validation, problem.loss)
    unexplained = min(loss / guess_loss, MAX_UNEXPLAINED) if guess_loss else 0.0

    # As in ridge regression, the best decay grows with the ratio of noise to signal.
    # A short trial takes some signal for noise, which the root makes up for.
    noise = unexplained * math.sqrt(unexplained)
    decay = DECAY[problem.task] * noise / (1 - unexplained) / rows
    jitter = 0.0  # It would flatten the fit of a number.
    if problem.task == "classes":
        jitter = min(1.0, JITTER * unexplained * len(problem.layout.columns) / rows)
    fit(samples, last_epochs, decay=decay, jitter=jitter, anneal=True)
    return model


def guessing(problem: Problem, samples: Sequence[AnySample]) -> Network:
    """The best network without links: it always gives the targets' mean."""
    weights = [sample[2] if len(sample) == 3 else 1.0 for sample in samples]
    units = []
    for id in range(problem.outputs):
        usual = mean([w * sample[1][id] for w, sample in zip(weights, samples)])
        if problem.output == "logistic":
            units.append(Unit(id, math.log(usual / (1 - usual)), [], "logistic"))
        elif problem.output == "softmax":
            units.append(Unit(id, math.log(usual), [], "identity"))
        else:
            units.append(Unit(id, usual, [], "identity"))
    outputs = list(range(problem.inputs, problem.inputs + problem.outputs))
    return Network(problem.inputs, units, outputs, softmax=problem.output == "softmax")
