"""Activations that a user adds. A network or a file holds only an activation's name."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Optional, TypeVar

from refnet.errors import RefnetError, require_choice
from refnet.functions import ACTIVATIONS, BUILT_IN, DERIVATIVES
from refnet.functions.basic import Activation

Item = TypeVar("Item")
Answer = TypeVar("Answer")
Definitions = dict[str, tuple[Activation, Optional[Activation]]]

OWN: Definitions = {}


def add_activation(
    name: str, function: Activation, derivative: Activation | None = None
) -> None:
    """Add an activation function of your own, which units can then use by name.

    Args:
        name: A word that is not the name of a built-in activation. Adding a name again
            replaces its functions, as when a notebook's cell runs again.
        function: Takes z, and returns the unit's value.
        derivative: Takes z, and returns the slope of the function at z. Only backprop
            needs the derivative.
    """
    if not isinstance(name, str) or not name.isidentifier():
        raise RefnetError(
            f"an activation's name must be a word such as 'swish', not {name!r}"
        )
    if name in BUILT_IN or name == "softmax":
        raise RefnetError(f"the activation {name!r} is built in; choose another name")
    if not callable(function):
        raise RefnetError(f"the activation {name!r} must be a function of z")
    if derivative is not None and not callable(derivative):
        raise RefnetError(f"the derivative of {name!r} must be a function of z")

    def derivative_at(z: float, y: float) -> float:
        if derivative is None:
            raise RefnetError(
                f"backprop needs the derivative of the activation {name!r}; "
                "give one to refnet.add_activation"
            )
        return derivative(z)

    OWN[name] = function, derivative
    ACTIVATIONS[name] = function
    DERIVATIVES[name] = derivative_at


def require_activation(where: str, name: object) -> None:
    """Refuse a name that is neither built in nor added, and say how to add it."""
    try:
        require_choice(where, name, ACTIVATIONS)
    except RefnetError as error:
        hint = "if it is your own, call refnet.add_activation first"
        raise RefnetError(f"{error} ({hint})") from None


def carry_own_activations(job: Callable[[Item], Answer]) -> Callable[[Item], Answer]:
    """Wrap a job so that it first adds the user's activations in a worker process.

    A worker lacks them if it was spawned, or was forked before they were added.
    """
    return partial(add_and_call, dict(OWN), job) if OWN else job


def add_and_call(own: Definitions, job: Callable[[Item], Answer], item: Item) -> Answer:
    for name, (function, derivative) in own.items():
        add_activation(name, function, derivative)
    return job(item)
