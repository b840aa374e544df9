"""Each built-in activation, as an expression of z in each of the three languages.

An expression does the same operations as the function in refnet/functions, so that it
rounds in the same way. It returns NaN if z is NaN.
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

# z, clamped to the range from -Z_LIMIT to Z_LIMIT.
CLAMPED_C = f"z < -{Z_LIMIT} ? -{Z_LIMIT} : z > {Z_LIMIT} ? {Z_LIMIT} : z"
CLAMPED_PYTHON = f"min(max(z, -{Z_LIMIT}), {Z_LIMIT})"
# The lowest exponent in the activation `gauss`.
MIN_EXPONENT = -GAUSS_LIMIT * GAUSS_LIMIT

C = {
    "logistic": f"1.0 / (1.0 + exp(z < -{Z_LIMIT} ? {Z_LIMIT} : -z))",
    "tanh": "tanh(z)",
    "relu": "z <= 0.0 ? 0.0 : z",
    "identity": "z",
    "abs": "fabs(z)",
    "clamped": "z < -1.0 ? -1.0 : z > 1.0 ? 1.0 : z",
    "cube": "z * z * z",
    "elu": "z > 0.0 ? z : exp(z) - 1.0",
    "exp": f"exp({CLAMPED_C})",
    "gauss": f"exp(-z * z < {MIN_EXPONENT} ? {MIN_EXPONENT} : -z * z)",
    "hat": "fabs(z) >= 1.0 ? 0.0 : 1.0 - fabs(z)",
    "inv": "z == 0.0 ? 0.0 : 1.0 / z",
    "lelu": f"z > 0.0 ? z : {LEAK} * z",
    "log": f"log(z < {LOG_FLOOR} ? {LOG_FLOOR} : z)",
    "selu": f"{SELU_SCALE} * (z > 0.0 ? z : {SELU_ALPHA} * (exp(z) - 1.0))",
    "sin": f"sin({CLAMPED_C})",
    "softplus_fifth": f"0.2 * log(1.0 + exp({CLAMPED_C}))",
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
    "exp": f"math.exp({CLAMPED_PYTHON})",
    "gauss": f"math.exp(max(-z * z, {MIN_EXPONENT}))",
    "hat": "0.0 if abs(z) >= 1.0 else 1.0 - abs(z)",
    "inv": "0.0 if z == 0.0 else 1.0 / z",
    "lelu": f"z if z > 0.0 else {LEAK} * z",
    "log": f"math.log(max(z, {LOG_FLOOR}))",
    "selu": f"{SELU_SCALE} * (z if z > 0 else {SELU_ALPHA} * (math.exp(z) - 1))",
    "sin": f"math.sin({CLAMPED_PYTHON})",
    "softplus_fifth": f"0.2 * math.log(1.0 + math.exp({CLAMPED_PYTHON}))",
    "square": "z * z",
}
# JavaScript has the operators of C. Only the names of its functions differ.
JAVASCRIPT = {
    name: re.sub(r"(\w+)\(", r"Math.\1(", formula.replace("fabs", "abs"))
    for name, formula in C.items()
}
FORMULAS = {"c": C, "js": JAVASCRIPT, "python": PYTHON}
