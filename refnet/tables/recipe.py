"""Train a network on a table by backprop, and choose its regularisation by validation.

A trial trains on most of the training rows while the loss on the other training rows
falls. That loss shows how much of the target the inputs cannot explain. Training then
continues on all the training rows, with stronger regularisation if more is unexplained.
So a table without noise is fitted closely, and a table of pure noise gives a model that
predicts a constant. Nothing here uses a held-out row.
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

# Takes the epoch's number, the most epochs that the run can have, and the model.
Watch = Callable[[int, int, Model], object]

HIDDEN = (32,)
# Two layers learn a sharp peak much faster than one layer with as many units. On a
# noisy table, they need DEEP_ROWS rows to do as well as one layer.
DEEP = (16, 16)
DEEP_ROWS = 1000
RATE = 0.02  # The learning rate of Adam.
MIN_RATE = 1e-9  # With a lower rate, the network learns nothing.
MAX_RATE = 10  # With a higher rate, a step is far larger than any weight.
MAX_BATCH = 32
# The rows in a batch, for each input. With few inputs a step is cheap, and fitting a
# curve takes many steps.
BATCH_PER_INPUT = 4
# By default, training processes EFFORT * sqrt(rows) rows in total. A larger table has
# more to learn from, but each of its epochs also teaches more.
EFFORT = 600
# The fewest rows to process, so that a small table gets enough steps.
MIN_SEEN = 14_000
MIN_EPOCHS = 3  # With fewer epochs, the trial would get none.
TRIAL_SHARE = 1 / 3  # The share of the epochs that is planned for a trial.
LONGEST_TRIAL = 4  # A trial may run this many times longer than planned.
# A trial continues while its validation loss falls by this share of the baseline loss
# within PATIENCE epochs. The baseline loss is the loss of always guessing.
MIN_GAIN = 0.005
PATIENCE = 4  # If a trial's planned length is shorter, that length is used.
FOLDS = 5
# Folds are tried until this many rows were validated on, or no fold is left.
VALIDATION_ROWS = 100
# The unexplained share is capped here. The resulting weight decay is strong enough to
# suppress pure noise, but does not erase a weak signal.
MAX_UNEXPLAINED = 0.85
# The factors in the two formulas at the end of `train`. They were tuned on public
# tables.
DECAY = {"classes": 1.5, "regression": 6.0}
JITTER = 5.0


def train(
    problem: Problem,
    hidden: Sequence[int] | None = None,
    epochs: int | None = None,
    rate: float | None = None,
    watch: Watch | None = None,
) -> Model:
    """Fit a network of ReLU layers to a table's training rows by backprop.

    Short trials on part of the training rows measure how noisy the target is. The final
    training uses all the training rows, with more weight decay for a noisier target.
    The held-out rows are not used.

    Args:
        problem: The table. Its seed is also the seed of the training.
        hidden: The number of units in each hidden layer. `[]` gives a linear model. The
            default is `[32]`, or `[16, 16]` for 1,000 training rows or more.
        epochs: The number of passes over the rows. Each trial runs for a third of them,
            and the final training for the rest. By default the number depends on the
            size of the table, and a trial is extended while its validation loss falls.
        rate: The learning rate of Adam. The default is 0.02.
        watch: A function that is called after each epoch with `epoch`, `epochs` and the
            model. `epoch` counts from 1 through all the trials, and `epochs` is the
            most epochs that the run can still reach. If the function returns True, the
            current trial or the final training ends.

    Returns:
        The fitted model.
    """
    samples = problem.make_samples(problem.train_rows)
    rows = len(samples)
    if hidden is None:
        hidden = HIDDEN if rows < DEEP_ROWS else DEEP
    stretch = LONGEST_TRIAL if epochs is None else 1
    if epochs is None:
        seen = max(MIN_SEEN, int(EFFORT * math.sqrt(rows)))
        epochs = max(MIN_EPOCHS, seen // max(rows, MAX_BATCH))
    require_number("epochs", epochs, 1, whole=True)
    rate = require_number("rate", RATE if rate is None else rate, MIN_RATE, MAX_RATE)
    shortest = int(TRIAL_SHARE * epochs)
    longest = stretch * shortest
    needed = math.ceil(VALIDATION_ROWS * FOLDS / rows) if shortest else 0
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
    model = Model(network, problem.layout)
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

    def report_epoch(_: training.Epoch) -> object:
        return watch and watch(next(epoch_numbers), planned, model)

    def ends_trial(epoch: training.Epoch) -> object:
        losses.append(epoch.validation_loss or 0.0)
        return report_epoch(epoch) or has_stalled(losses, shortest)

    start = parameters(network)
    guess = build_baseline(problem, samples)
    loss = 0.0
    guess_loss = 0.0
    for split in trials:
        part, validation = map(problem.make_samples, split)
        losses = [training.mean_loss(guess, validation, problem.loss)]
        set_parameters(network, start)
        fit(part, longest, validation=validation, patience=longest, watch=ends_trial)
        guess_loss += losses[0]
        loss += min(losses[1:])
        planned -= longest - len(losses[1:])
    unexplained = min(loss / guess_loss, MAX_UNEXPLAINED) if guess_loss else 0.0

    # As in ridge regression, the best decay grows with the ratio of noise to signal. A
    # short trial mistakes some signal for noise. Multiplying by the square root lowers
    # the estimate to correct for that.
    noise = unexplained * math.sqrt(unexplained)
    decay = DECAY[problem.task] * noise / (1 - unexplained) / rows
    jitter = 0.0  # In a regression, noise on the inputs would flatten the fitted curve.
    if problem.task == "classes":
        jitter = min(1.0, JITTER * unexplained * len(problem.layout.columns) / rows)
    fit(
        samples,
        last_epochs,
        decay=decay,
        jitter=jitter,
        anneal=True,
        watch=report_epoch,
    )
    return model


def has_stalled(losses: Sequence[float], shortest: int) -> bool:
    """Whether a trial may end. `losses` has the baseline loss, then each epoch's."""
    if len(losses) <= shortest:
        return False
    earlier = losses[: -min(PATIENCE, shortest)]
    return min(earlier) - min(losses) <= MIN_GAIN * losses[0]


def build_baseline(problem: Problem, samples: Sequence[AnySample]) -> Network:
    """Build the best network without links, which always outputs the mean target."""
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
