"""The activation functions and aggregation functions, by name.

A name always means the same formula. To make an activation steeper, raise the unit's
gain.
"""

from __future__ import annotations

import math

from refnet.functions import basic, long_tail
from refnet.functions.basic import Activation, Aggregation, Derivative

BUILT_IN: dict[str, tuple[Activation, Derivative]] = {
    "logistic": (basic.logistic, basic.logistic_derivative),
    "tanh": (math.tanh, basic.tanh_derivative),
    "relu": (basic.relu, basic.relu_derivative),
    "identity": (basic.identity, basic.identity_derivative),
    **long_tail.ACTIVATIONS,
}

# `add_activation`, in own.py, adds a user's functions to these two dicts.
ACTIVATIONS = {name: activation for name, (activation, _) in BUILT_IN.items()}
DERIVATIVES = {name: derivative for name, (_, derivative) in BUILT_IN.items()}

AGGREGATIONS: dict[str, Aggregation] = {"sum": basic.add_up, **long_tail.AGGREGATIONS}
