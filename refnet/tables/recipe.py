"""Backprop on a table, regularised by what validation shows.

Trials on most of the training rows go on while the loss on the rest falls, and so
measure how much of the target stays unexplained. Training then goes on with all the
rows, held back by that much: a table without noise is fitted closely, and one of pure
noise ends as the guess. Nothing here looks at a held-out row.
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

# It is given the epoch, the most that there will be, and the model.
Watch = Callable[[int, int, Model], object]

HIDDEN = (32,)
DEEP = (16, 16)  # Two layers learn a sharp peak far sooner than one of their size,
DEEP_ROWS = 1000  # but need this many rows to do as well on a noisy table.
RATE = 0.02  # Adam's
MIN_RATE = 1e-9  # Below this nothing is learnt,
MAX_RATE = 10  # and above this a step is far larger than any weight.
MAX_BATCH = 32
BATCH_PER_INPUT = 4  # rows. A narrow network's steps are cheap, and curves need many.
# By default the rows seen are this, times the square root of the rows that there are:
EFFORT = 600  # a larger table has more to teach, but teaches more in an epoch.
MIN_SEEN = 14_000  # rows, for enough steps on a small table
MIN_EPOCHS = 3  # so that there is one for the trial
TRIAL = 1 / 3  # of the epochs
LONGEST_TRIAL = 4  # times its planned length
GAIN = 0.005  # of the loss of guessing: the least that a trial must gain to go on
PATIENCE = 4  # epochs in which to gain that, or the trial's planned length if less
FOLDS = 5
VALIDATED = 100  # rows: folds are tried until they have this many, or all are used
MAX_UNEXPLAINED = 0.85  # Its decay silences pure noise, and leaves a weak signal.
# The factors of the two formulas at the end of `train`, tuned on public tables.
DECAY = {"classes": 1.5, "regression": 6.0}
JITTER = 5.0


def train(
    problem: Problem,
    hidden: Sequence[int] | None = None,
    epochs: int | None = None,
    rate: float | None = None,
    watch: Watch | None = None,
) -> Model:
    """Fit a network of ReLU layers to the training rows, and give it as a model.

    `hidden` has the size of each layer, and `rate` is Adam's. Without `epochs`, it
    goes on while validation improves. `watch` is called after each epoch.
    """
    samples = problem.samples(problem.train_rows)
    rows = len(samples)
    if hidden is None:
        hidden = HIDDEN if rows < DEEP_ROWS else DEEP
    stretch = LONGEST_TRIAL if epochs is None else 1
    if epochs is None:
        seen = max(MIN_SEEN, int(EFFORT * math.sqrt(rows)))
        epochs = max(MIN_EPOCHS, seen // max(rows, MAX_BATCH))
    require_number("epochs", epochs, 1, whole=True)
    rate = require_number("rate", RATE if rate is None else rate, MIN_RATE, MAX_RATE)
    shortest = int(TRIAL * epochs)
    longest = stretch * shortest
    needed = math.ceil(VALIDATED * FOLDS / rows) if shortest else 0
    trials = problem.validation_splits(FOLDS)[:needed]
    last_epochs = epochs - shortest if trials else epochs
    planned = len(trials) * longest + last_epochs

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
    )

    def show(_: training.Epoch) -> object:
        return watch and watch(next(epoch_numbers), planned, model)

    def ends_trial(epoch: training.Epoch) -> object:
        losses.append(epoch.validation_loss or 0.0)
        return show(epoch) or has_stalled(losses, shortest)

    start = parameters(network)
    guess = guessing(problem, samples)
    loss = 0.0
    guess_loss = 0.0
    for split in trials:
        part, validation = map(problem.samples, split)
        losses = [training.mean_loss(guess, validation, problem.loss)]
        set_parameters(network, start)
        fit(part, longest, validation=validation, patience=longest, watch=ends_trial)
        guess_loss += losses[0]
        loss += min(losses[1:])
        planned -= longest - len(losses[1:])
    unexplained = min(loss / guess_loss, MAX_UNEXPLAINED) if guess_loss else 0.0

    # As in ridge regression, the best decay grows with the ratio of noise to signal.
    # A short trial takes some signal for noise, which the root makes up for.
    noise = unexplained * math.sqrt(unexplained)
    decay = DECAY[problem.task] * noise / (1 - unexplained) / rows
    jitter = 0.0  # It would flatten the fit of a number.
    if problem.task == "classes":
        jitter = min(1.0, JITTER * unexplained * len(problem.layout.columns) / rows)
    fit(samples, last_epochs, decay=decay, jitter=jitter, anneal=True, watch=show)
    return model


def has_stalled(losses: Sequence[float], shortest: int) -> bool:
    """Whether a trial may end, given the loss of guessing and then of each epoch."""
    if len(losses) <= shortest:
        return False
    earlier = losses[: -min(PATIENCE, shortest)]
    return min(earlier) - min(losses) <= GAIN * losses[0]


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
