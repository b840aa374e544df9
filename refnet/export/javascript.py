"""Templates for an ES module, for a browser or Node. c.py explains the names."""

from __future__ import annotations

NAME = "js"
INDENT = "  "
BETWEEN = "\n\n"
COMMENT = "//"
END = ";"
NAN = "NaN"
INFINITY = "Infinity"
CONSTANT = "const $name = $value;"
VARIABLE = "let $name = $value;"
LIST = "[$items]"
TERMS = CONSTANT
AGGREGATE = "$function($name)"

PREAMBLE = """
export const INPUTS = $inputs;
export const OUTPUTS = $outputs;
"""

ACTIVATION = """
function ${name}_of(z) {
  return $formula;
}
"""

AGGREGATION = """
function ${name}_of(terms) {
  if (terms.some(Number.isNaN)) return NaN;
$body
}
"""

AGGREGATIONS = {
    "product": "  return terms.reduce((a, b) => a * b);",
    "max": "  return terms.reduce((a, b) => (b > a ? b : a));",
    "min": "  return terms.reduce((a, b) => (b < a ? b : a));",
    "maxabs": "  return terms.reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a));",
    "median": """
  terms.sort((a, b) => a - b);
  const half = Math.floor(terms.length / 2);
  return terms.length % 2 ? terms[half] : (terms[half - 1] + terms[half]) / 2;
""",
    "mean": "  return terms.reduce((a, b) => a + b) / terms.length;",
}

SOFTMAX = """
function softmax(scores) {
  const top = scores.reduce((a, b) => Math.max(a, b));
  const powers = scores.map((score) => Math.exp(score - top));
  const total = powers.reduce((a, b) => a + b);
  powers.forEach((power, i) => (scores[i] = power / total));
}
"""

FORWARD_PASS = """\
  if (inputs.length !== INPUTS) {
    throw new RangeError(`the network takes $inputs inputs, not $${inputs.length}`);
  }
  const outputs = [];
$body
  return outputs;
}
"""

FEED_FORWARD = "export function activate(inputs) {\n" + FORWARD_PASS

STEP = """
export const UNITS = $units;

// Run one step of a separate copy of the network. Its state starts as UNITS zeros.
export function step(state, inputs) {
"""

OWN_STATE = """
const own_state = new Array(UNITS).fill(0);

export function activate(inputs) {
  return step(own_state, inputs);
}

export function reset() {
  own_state.fill(0);
}
"""

RECURRENT = STEP + FORWARD_PASS + OWN_STATE

TABLE = """
export const COLUMNS = $columns;

// A row as an array has the columns in use, all columns, or all except the target.
const ORDERS = [COLUMNS, $names, $input_names];
const MISSING = $missing.concat($codes, [NaN]);

function is_missing(cell) {
  const value = typeof cell === "string" ? cell.trim().toLowerCase() : cell;
  return Number(MISSING.includes(value ?? ""));
}

// Beyond its tail, a scaled number grows only as a logarithm.
function scaled(cell, mean, deviation, tail) {
  if (is_missing(cell)) return 0;
  if (typeof cell !== "number" || Math.abs(cell) > $largest) {
    throw new RangeError(`$${typeof cell} $${cell} is not a plain number`);
  }
  const x = (cell - mean) / deviation;
  const beyond = Math.abs(x) - tail;
  return beyond > 0 ? Math.sign(x) * (tail + Math.log1p(beyond)) : x;
}

function equals(cell, category) {
  if (is_missing(cell) || !category) return is_missing(cell) && Number(!category);
  return Number(cell === Number(category) || String(cell).trim() === category);
}

// Like equals, but letter case is ignored.
function matches(cell, category) {
  const text = is_missing(cell) ? "" : String(cell).toLowerCase();
  return equals(cell, category) || equals(text, category.toLowerCase());
}

function cells_of(row) {
  if (Array.isArray(row)) {
    const names = ORDERS.find((order) => order.length === row.length);
    if (!names) throw new RangeError("a row needs $count cells");
    row = Object.fromEntries(names.map((name, i) => [name, row[i]]));
  }
  return COLUMNS.map((name) => {
    if (!(name in row)) throw new RangeError(`the row has no $${name}`);
    return row[name];
  });
}

function outputs_for(row) {
  row = cells_of(row);
  const outputs = activate($inputs);
  if (outputs.some(Number.isNaN)) throw new RangeError("the network gives NaN");
  return outputs;
}
"""

CLASSIFIER = """
export const LABELS = $labels;

// A row is an object by column name, or an array of the cells in order.
export function probabilities(row) {
  let outputs = outputs_for(row);
  // With two classes, the one output is the probability of the second class.
  if (OUTPUTS === 1) outputs = [1 - outputs[0], outputs[0]];
  return Object.fromEntries(LABELS.map((label, i) => [label, outputs[i]]));
}

export function predict(row) {
  const byLabel = probabilities(row);
  return LABELS.reduce((a, b) => (byLabel[b] > byLabel[a] ? b : a));
}
"""

REGRESSOR = """
// A row is an object by column name, or an array of the cells in order.
export function predict(row) {
  return $mean + $standard_deviation * outputs_for(row)[0];
}
"""


def escape_character(letter: str) -> str:
    if letter in '"\\':
        return "\\" + letter
    # Escape "<", because </script> in a string would end the script in an HTML page.
    if letter.isprintable() and letter != "<":
        return letter
    return f"\\u{{{ord(letter):x}}}"
