"""Each activation of refnet/functions, as an expression of z in three languages.

Each takes the same steps as the original, so as to round alike, and lets a NaN through.
"""

from __future__ import annotations

import re

from refnet.functions.basic import Z_LIMIT
from refnet.functions.long_tail import (
    GAUSS_LIMIT,
    LEAK,
    LOG_FLOOR,
    SELU_ALPHA,
    SELU_SCALE,
)

# z, held within the limit.
HELD_C = f"z < -{Z_LIMIT} ? -{Z_LIMIT} : z > {Z_LIMIT} ? {Z_LIMIT} : z"
HELD_PYTHON = f"min(max(z, -{Z_LIMIT}), {Z_LIMIT})"
# The least exponent of gauss.
LEAST = -GAUSS_LIMIT * GAUSS_LIMIT

C = {
    "logistic": f"1.0 / (1.0 + exp(z < -{Z_LIMIT} ? {Z_LIMIT} : -z))",
    "tanh": "tanh(z)",
    "relu": "z <= 0.0 ? 0.0 : z",
    "identity": "z",
    "abs": "fabs(z)",
    "clamped": "z < -1.0 ? -1.0 : z > 1.0 ? 1.0 : z",
    "cube": "z * z * z",
    "elu": "z > 0.0 ? z : exp(z) - 1.0",
    "exp": f"exp({HELD_C})",
    "gauss": f"exp(-z * z < {LEAST} ? {LEAST} : -z * z)",
    "hat": "fabs(z) >= 1.0 ? 0.0 : 1.0 - fabs(z)",
    "inv": "z == 0.0 ? 0.0 : 1.0 / z",
    "lelu": f"z > 0.0 ? z : {LEAK} * z",
    "log": f"log(z < {LOG_FLOOR} ? {LOG_FLOOR} : z)",
    "selu": f"{SELU_SCALE} * (z > 0.0 ? z : {SELU_ALPHA} * (exp(z) - 1.0))",
    "sin": f"sin({HELD_C})",
    "softplus_fifth": f"0.2 * log(1.0 + exp({HELD_C}))",
    "square": "z * z",
}
PYTHON = {
    "logistic": f"1.0 / (1.0 + math.exp(-max(z, -{Z_LIMIT})))",
    "tanh": "math.tanh(z)",
    "relu": "0.0 if z <= 0.0 else z",
    "identity": "z",
    "abs": "abs(z)",
    "clamped": "min(max(z, -1.0), 1.0)",
    "cube": "z * z * z",
    "elu": "z if z > 0.0 else math.exp(z) - 1.0",
    "exp": f"math.exp({HELD_PYTHON})",
    "gauss": f"math.exp(max(-z * z, {LEAST}))",
    "hat": "0.0 if abs(z) >= 1.0 else 1.0 - abs(z)",
    "inv": "0.0 if z == 0.0 else 1.0 / z",
    "lelu": f"z if z > 0.0 else {LEAK} * z",
    "log": f"math.log(max(z, {LOG_FLOOR}))",
    "selu": f"{SELU_SCALE} * (z if z > 0 else {SELU_ALPHA} * (math.exp(z) - 1))",
    "sin": f"math.sin({HELD_PYTHON})",
    "softplus_fifth": f"0.2 * math.log(1.0 + math.exp({HELD_PYTHON}))",
    "square": "z * z",
}
# JavaScript has the operators of C. Only the names of its functions differ.
JAVASCRIPT = {
    name: re.sub(r"(\w+)\(", r"Math.\1(", formula.replace("fabs", "abs"))
    for name, formula in C.items()
}
FORMULAS = {"c": C, "js": JAVASCRIPT, "python": PYTHON}
