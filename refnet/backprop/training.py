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

RATES = {"descent": 0.1, "adam": 0.001}  # unless the caller gives one
DIVERGED = 1e9  # times the first epoch's loss: far more than any run recovers from


class Epoch(NamedTuple):
    number: int  # from 1
    loss: float  # the mean over the samples, each as it was met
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
    """Train a network in place, and give the loss of each epoch.

    A sample is (inputs, targets), perhaps with a weight after them. For a recurrent
    network both are lists of rows, one for each step. docs/backprop.md has more.

    epochs, seed  the most passes over the samples, and the seed of their order
    loss          "squared", which is half the squared error, or "cross_entropy"
    optimizer     "descent", "adam" or "lbfgs". With no optimizer and no rate it is
                  descent, or L-BFGS if descent makes the network worse
    rate, anneal  the learning rate, and whether it falls evenly towards 0
    batch         samples for each step, in a new order each epoch if `shuffle`
    momentum      the share of each step of descent that carries on into the next
    decay, jitter a penalty on large weights, and the size of noise on the inputs
    clip          the greatest length of a step's gradient
    truncate      cut sequences into pieces of so many steps, which no error leaves
    validation    samples. Stop once their loss has not fallen for `patience` epochs,
                  and keep the weights that did best on them
    watch         sees each epoch, and stops the run by returning True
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

    def descent_epochs(stepper: Adam | Momentum) -> Iterator[float]:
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
        losses = descent_epochs(stepper)
        # A regulariser may raise the loss, and L-BFGS needs the whole gradient.
        if optimizer is None and rate is None and not (decay or jitter or truncate):
            losses = guard_descent(losses, network, samples, measure, epochs)
            if validation:  # The weights as they came may be the best.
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
        if epochs and not history:  # L-BFGS found no step. This may be why.
            require_bounded(network, mean_gradient(network, samples, measure)[1])
    finally:  # After a divergence or Ctrl-C too, the weights are a whole epoch's.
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
    """Descent's epochs. If one leaves the network worse than it came, use L-BFGS.

    No one rate suits every network. The usual rate is too high for weights that already
    fit well, for steep units and for large inputs, and evolved networks have all three.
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
    """Noise on the inputs smooths what is learnt, as more samples would."""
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
    """The mean loss over the samples. The arguments are as in `train`."""
    samples = read_samples(network, samples, loss)
    return average_loss(network, samples, get_loss(loss, network))


def gradient(
    network: Network,
    samples: Iterable[Any],
    loss: str = "squared",
    *,
    truncate: int | None = None,
) -> list[float]:
    """The gradient of `mean_loss`, in the order of `parameters`. No weight changes.

    The arguments are as in `train`.
    """
    require_differentiable(network)
    require_truncation(network, truncate)
    samples = read_samples(network, samples, loss)
    measure = get_loss(loss, network)
    _, derivatives = mean_gradient(network, samples, measure, truncate=truncate)
    require_bounded(network, derivatives)
    return derivatives
