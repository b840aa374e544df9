"""Templates for a Python module with no dependencies. c.py explains the names."""

from __future__ import annotations

NAME = "python"
INDENT = "    "
BETWEEN = "\n\n\n"
COMMENT = "#"
END = ""
NAN = "math.nan"
INFINITY = "math.inf"
CONSTANT = "$name = $value"
VARIABLE = CONSTANT
LIST = "[$items]"
TERMS = CONSTANT
AGGREGATE = "$function($name)"

PREAMBLE = """
import math

INPUTS = $inputs
OUTPUTS = $outputs
"""

ACTIVATION = """
def ${name}_of(z):
    return $formula
"""

AGGREGATION = """
def ${name}_of(terms):
    if any(map(math.isnan, terms)):
        return math.nan
$body
"""

AGGREGATIONS = {
    "product": "    return math.prod(terms)",
    "max": "    return max(terms)",
    "min": "    return min(terms)",
    "maxabs": "    return max(terms, key=abs)",
    "median": """
    terms.sort()
    half = len(terms) // 2
    return terms[half] if len(terms) % 2 else (terms[half - 1] + terms[half]) / 2.0
""",
    "mean": """
    total = 0.0
    for term in terms:
        total += term
    return total / len(terms)
""",
}

SOFTMAX = """
def softmax(scores):
    top = max(scores)
    powers = [math.exp(score - top) for score in scores]
    total = 0.0
    for power in powers:
        total += power
    scores[:] = [power / total for power in powers]
"""

FORWARD_PASS = """\
    if len(inputs) != INPUTS:
        raise ValueError(f"the network takes $inputs inputs, not {len(inputs)}")
    outputs = [0.0] * OUTPUTS
$body
    return outputs
"""

FEED_FORWARD = "def activate(inputs):\n" + FORWARD_PASS

STEP = """
UNITS = $units


# Run one step of a separate copy of the network. Its state starts as UNITS zeros.
def step(state, inputs):
"""

OWN_STATE = """

own_state = [0.0] * UNITS


def activate(inputs):
    return step(own_state, inputs)


def reset():
    own_state[:] = [0.0] * UNITS
"""

RECURRENT = STEP + FORWARD_PASS + OWN_STATE

TABLE = """
COLUMNS = $columns

# A row as a list has the columns in use, all columns, or all except the target.
ORDERS = [COLUMNS, $names, $input_names]
MISSING = $missing + $codes


def is_missing(cell):
    value = cell.strip().lower() if isinstance(cell, str) else cell
    return float(value is None or value in MISSING or value != value)


# Beyond its tail, a scaled number grows only as a logarithm.
def scaled(cell, mean, deviation, tail):
    if is_missing(cell):
        return 0.0
    if isinstance(cell, str) or abs(cell) > $largest:
        raise ValueError(f"{cell!r} is not a plain number")
    x = (float(cell) - mean) / deviation
    return math.copysign(tail + math.log1p(abs(x) - tail), x) if abs(x) > tail else x


def equals(cell, category):
    if is_missing(cell):
        return float(not category)
    if isinstance(cell, str):
        return float(cell.strip() == category)
    return float(category in (str(cell), f"{cell:.15g}", str(float(cell))))


# Like equals, but letter case is ignored.
def matches(cell, category):
    text = "" if is_missing(cell) else str(cell).lower()
    return equals(cell, category) or equals(text, category.lower())


def cells_of(row):
    if not hasattr(row, "keys"):
        orders = [names for names in ORDERS if len(names) == len(row)]
        if not orders:
            raise ValueError("a row needs $count cells")
        row = dict(zip(orders[0], row))
    return [row[name] for name in COLUMNS]


def outputs_for(row):
    row = cells_of(row)
    outputs = activate($inputs)
    if any(map(math.isnan, outputs)):
        raise ValueError("the network gives NaN")
    return outputs
"""

CLASSIFIER = """
LABELS = $labels


# A row is a dict by column name, or a list of the cells in order.
def probabilities(row):
    outputs = outputs_for(row)
    if OUTPUTS == 1:  # With two classes, the output is the second's probability.
        outputs = [1.0 - outputs[0], outputs[0]]
    return dict(zip(LABELS, outputs))


def predict(row):
    return max(LABELS, key=probabilities(row).get)
"""

REGRESSOR = """
# A row is a dict by column name, or a list of the cells in order.
def predict(row):
    return $mean + $standard_deviation * outputs_for(row)[0]
"""


def escape_character(letter: str) -> str:
    return '\\"' if letter == '"' else repr(letter)[1:-1]
