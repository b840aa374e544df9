"""The multilayer perceptron, in which each unit reads the whole layer below it."""

from __future__ import annotations

from collections.abc import Sequence, Sized

from refnet.errors import RefnetError, require_choice, require_number
from refnet.functions import ACTIVATIONS
from refnet.network import Link, Network, Unit
from refnet.rng import Rng

MAX_LINKS = 10_000_000  # About 1 GB.


def layered(
    sizes: Sequence[int],
    seed: int | None = None,
    *,
    activation: str = "logistic",
    output: str = "logistic",
    weight_range: float | None = 1.0,
) -> Network:
    """Make a multilayer perceptron with random weights.

    Args:
        sizes: The number of inputs, and then the number of units in each layer, such as
            `[2, 4, 1]`. The network may have up to 10 million links.
        seed: The same seed gives the same weights. The default is a random seed.
        activation: The activation of the hidden units: "logistic", "tanh", "relu",
            "identity", another built-in name, or a name from `add_activation`.
        output: The activation of the output units, or "softmax".
        weight_range: Weights and biases are drawn uniformly within plus or minus this
            number. None means the range of Glorot and Bengio (2010), `sqrt(6 / (units
            below + units in the layer))`, which suits wide layers.

    Returns:
        A new network.
    """
    sizes = read_sizes(sizes)
    require_choice("activation", activation, ACTIVATIONS)
    require_choice("output", output, [*ACTIVATIONS, "softmax"])
    softmax = output == "softmax"
    if softmax:
        require_number("the number of softmax outputs", sizes[-1], 2)
        output = "identity"
    if weight_range is not None:
        require_number("weight_range", weight_range)

    rng = Rng(seed)
    units: list[Unit] = []
    below = range(sizes[0])  # the positions of the layer below
    for layer, size in enumerate(sizes[1:], 1):
        is_last = layer == len(sizes) - 1
        function = output if is_last else activation
        # Outputs have the ids 0, 1, ..., as in a genome.
        first_id = 0 if is_last else sizes[-1] + len(units)
        glorot = (6 / (len(below) + size)) ** 0.5
        limit = glorot if weight_range is None else float(weight_range)
        for id in range(first_id, first_id + size):
            links = [Link(source, rng.within(limit)) for source in below]
            units.append(Unit(id, rng.within(limit), links, function))
        below = range(below.stop, below.stop + size)
    return Network(sizes[0], units, list(below), softmax=softmax)


def read_sizes(sizes: Sequence[int]) -> list[int]:
    """Check the sizes, and convert them to Python's ints, since they may be NumPy's."""
    if not isinstance(sizes, Sized) or len(sizes) < 2:
        raise RefnetError(
            f"sizes must give at least the inputs and the outputs, not {sizes!r}"
        )
    for layer, size in enumerate(sizes):
        require_number(f"the size of layer {layer}", size, 1, whole=True)
    sizes = [int(size) for size in sizes]
    links = sum(below * above for below, above in zip(sizes, sizes[1:]))
    require_number("the number of links", links, 1, MAX_LINKS)
    return sizes
