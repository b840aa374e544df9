"""Training, and the loss and gradient for callers who step the weights themselves."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, Callable, NamedTuple

from refnet.backprop.batches import average_loss, mean_gradient
from refnet.backprop.checks import (
    read_samples,
    require_bounded,
    require_differentiable,
    require_reachable,
    require_truncation,
)
from refnet.backprop.epochs import online_epoch, run_batch_epoch, run_lbfgs_epochs
from refnet.backprop.gradient import AnySample
from refnet.backprop.losses import Loss, get_loss
from refnet.backprop.optimizers import Adam, Momentum
from refnet.errors import RefnetError, require_choice, require_number
from refnet.network import Network
from refnet.parameters import parameters, set_parameters
from refnet.rng import Rng
from refnet.watching import call_watch

RATES = {"descent": 0.1, "adam": 0.001}  # the default learning rates
DIVERGED = 1e9  # A loss this many times the first epoch's never comes down again.


class Epoch(NamedTuple):
    """The losses of one pass over the samples. An `Epoch` prints as a line of progress.

    Attributes:
        number: The epoch's number, from 1.
        loss: The mean loss of the samples. Each sample is measured when training
            reaches it, so the weights change in between.
        validation_loss: The mean loss of the validation samples after the epoch, or
            None if there are none.
    """

    number: int
    loss: float
    validation_loss: float | None

    def __str__(self) -> str:
        line = f"epoch {self.number:,}: loss {self.loss:.4g}"
        if self.validation_loss is None:
            return line
        return f"{line}, validation loss {self.validation_loss:.4g}"


def train(
    network: Network,
    samples: Iterable[Any],
    epochs: int = 500,
    rate: float | None = None,
    seed: int | None = None,
    *,
    loss: str = "squared",
    optimizer: str | None = None,
    batch: int = 1,
    momentum: float = 0.0,
    decay: float = 0.0,
    jitter: float = 0.0,
    anneal: bool = False,
    shuffle: bool = True,
    clip: float | None = None,
    truncate: int | None = None,
    validation: Iterable[Any] | None = None,
    patience: int = 10,
    watch: Callable[[Epoch], object] | None = None,
) -> list[Epoch]:
    """Train a network by backprop, in place.

    Bad samples are refused before any weight changes. If the loss becomes infinite, or
    a billion times the first epoch's loss, `train` raises `RefnetError`. After that
    error or Ctrl-C, the network has the weights of its last whole epoch, or with
    `validation` those of its best epoch.

    Args:
        network: Any network whose units sum their inputs.
        samples: A list of `(inputs, targets)` or `(inputs, targets, weight)`. For a
            recurrent network, inputs and targets are lists of rows, with a row for each
            time step. A target row of None is not scored.
        epochs: The greatest number of passes over the samples.
        rate: The learning rate. The default is 0.1, or 0.001 for Adam.
        seed: The same seed gives the same order of samples. The default is a random
            seed.
        loss: "squared" is half the summed squared error. "cross_entropy" is for
            logistic or softmax outputs.
        optimizer: "descent", "adam" or "lbfgs". The default is descent. If you give
            neither `optimizer` nor `rate` and descent makes the network worse, training
            starts again with L-BFGS. An optimizer's state lasts for one call.
        batch: The number of samples whose gradients are averaged for each step.
        momentum: For descent, `v = momentum * v + gradient`, and the step is `rate *
            v`.
        decay: Adds `decay * weight` to each weight's gradient. Biases do not decay.
        jitter: Adds uniform noise within plus or minus this number to every input. The
            noise is new in each epoch.
        anneal: Whether the rate falls evenly, epoch by epoch, towards 0.
        shuffle: Whether each epoch takes the samples in a new order.
        clip: A gradient that is longer than this is scaled down to this length, before
            the decay is added.
        truncate: For a recurrent network, the greatest number of time steps that an
            error goes back through.
        validation: Samples that are only measured. The network ends with the weights
            that had the lowest loss on them.
        patience: Training stops when the validation loss has not fallen for this many
            epochs.
        watch: A function that is called with each `Epoch`. It stops the run by
            returning True.

    Returns:
        An `Epoch` for each epoch.
    """
    require_differentiable(network)
    samples = read_samples(network, samples, loss)
    require_reachable(network, samples)
    if validation is not None:
        validation = read_samples(network, validation, loss, "validation sample")
    require_number("decay", decay)
    require_number("jitter", jitter)
    require_number("epochs", epochs, whole=True)
    require_number("batch", batch, 1, whole=True)
    require_number("patience", patience, 1, whole=True)
    require_truncation(network, truncate)
    if clip is not None:
        clip = float(require_number("clip", clip, 1e-9))
    measure = get_loss(loss, network)
    kept = parameters(network)
    rng = Rng(seed)

    def run_descent_epochs(stepper: Adam | Momentum) -> Iterator[float]:
        first_rate = stepper.rate
        is_plain = optimizer != "adam" and not (momentum or decay or clip)
        for done in range(epochs):
            if anneal:
                stepper.rate = first_rate * (1.0 - done / int(epochs))
            order = rng.shuffled(samples) if shuffle else samples
            if jitter:
                order = [add_jitter(sample, float(jitter), rng) for sample in order]
            if is_plain and batch == 1 and not network.recurrent:
                yield online_epoch(network, order, measure, stepper.rate)
            else:
                options = int(batch), float(decay), clip, truncate
                yield run_batch_epoch(network, order, measure, stepper, *options)

    lowest = math.inf  # validation loss
    if optimizer == "lbfgs":
        if rate or batch > 1 or momentum or jitter or anneal or clip or truncate:
            unused = "rate, batch, momentum, jitter, anneal, clip or truncate"
            raise RefnetError(f"lbfgs finds its own steps, and takes no {unused}")
        losses = run_lbfgs_epochs(network, samples, measure, float(decay))
    else:
        stepper = make_optimizer(optimizer or "descent", len(kept), rate, momentum)
        losses = run_descent_epochs(stepper)
        # A regulariser may raise the loss, and L-BFGS needs the whole gradient.
        if optimizer is None and rate is None and not (decay or jitter or truncate):
            losses = guard_descent(losses, network, samples, measure, epochs)
            if validation:  # The starting weights may be the best.
                lowest = average_loss(network, validation, measure)
        rate = stepper.rate

    history: list[Epoch] = []
    best_epoch = 0
    try:
        for number, value in zip(range(1, epochs + 1), losses):
            require_stable(network, value, history, rate)
            held = average_loss(network, validation, measure) if validation else None
            history.append(Epoch(number, value, held))
            if held is None or held < lowest:
                kept = parameters(network)
                lowest = held or 0.0
                best_epoch = number
            if call_watch(watch, history[-1]) or number - best_epoch >= patience:
                break
        if epochs and not history:  # L-BFGS found no step. Did the gradient explode?
            require_bounded(network, mean_gradient(network, samples, measure)[1])
    finally:  # Keep the weights of a whole epoch, even after an error or Ctrl-C.
        set_parameters(network, kept)
        network.reset()
    return history


def guard_descent(
    descent: Iterator[float],
    network: Network,
    samples: Sequence[AnySample],
    loss: Loss,
    epochs: int,
) -> Iterator[float]:
    """Yield descent's epochs, but switch to L-BFGS if the network gets worse.

    No learning rate suits every network. The default rate is too high for weights that
    already fit well, for steep units and for large inputs, and evolved networks have
    all three.
    """
    start = parameters(network)
    start_loss = average_loss(network, samples, loss)
    with suppress(RefnetError):  # The gradient exploded.
        for number, value in enumerate(descent, 1):
            # The epoch's own loss is only a hint, since the weights moved meanwhile.
            in_doubt = number == epochs or not value < start_loss
            if in_doubt and not average_loss(network, samples, loss) <= start_loss:
                break
            yield value
    set_parameters(network, start)
    yield from run_lbfgs_epochs(network, samples, loss, decay=0.0)


def make_optimizer(
    name: str, size: int, rate: float | None, momentum: float
) -> Adam | Momentum:
    require_choice("optimizer", name, [*RATES, "lbfgs"])
    if rate is None:
        rate = RATES[name]
    require_number("rate", rate)
    require_number(f"momentum for {name}", momentum, 0, 0 if name == "adam" else 1)
    if name == "adam":
        return Adam(size, float(rate))
    return Momentum(size, float(rate), float(momentum))


def add_jitter(sample: Any, size: float, rng: Rng) -> Any:
    """Add noise to the inputs. It smooths what is learnt, as more samples would."""
    inputs, *rest = sample
    if inputs and isinstance(inputs[0], list):  # a sequence
        return ([[x + rng.within(size) for x in row] for row in inputs], *rest)
    return ([x + rng.within(size) for x in inputs], *rest)


def require_stable(
    network: Network, loss: float, history: Sequence[Epoch], rate: float | None
) -> None:
    limit = DIVERGED * (1.0 + history[0].loss) if history else math.inf
    if not (loss < limit and all(map(math.isfinite, parameters(network)))):
        advice = ", or clip=1 against a gradient that explodes" * network.recurrent
        raise RefnetError(
            f"the loss diverged in epoch {len(history) + 1}: "
            f"try a rate below {rate}{advice}"
        )


def mean_loss(network: Network, samples: Iterable[Any], loss: str = "squared") -> float:
    """Measure a network's loss. No weight changes.

    Args:
        network: Any network.
        samples, loss: As in `train`.

    Returns:
        The mean loss over the samples.
    """
    samples = read_samples(network, samples, loss)
    return average_loss(network, samples, get_loss(loss, network))


def gradient(
    network: Network,
    samples: Iterable[Any],
    loss: str = "squared",
    *,
    truncate: int | None = None,
) -> list[float]:
    """Compute the gradient of `mean_loss` by backprop. No weight changes.

    Args:
        network: Any network whose units sum their inputs.
        samples, loss, truncate: As in `train`.

    Returns:
        The derivative for each bias and weight, in the order of `parameters`.
    """
    require_differentiable(network)
    require_truncation(network, truncate)
    samples = read_samples(network, samples, loss)
    measure = get_loss(loss, network)
    _, derivatives = mean_gradient(network, samples, measure, truncate=truncate)
    require_bounded(network, derivatives)
    return derivatives
