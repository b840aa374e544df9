"""C99 that uses no heap. It is also C++, and needs no more than avr-libc has."""

from __future__ import annotations

NAME = "c"  # as in `--to`, and in formulas.py
INDENT = "    "
BETWEEN = "\n\n"  # two functions
COMMENT = "//"
END = ";"  # of a statement
NAN = "NAN"
INFINITY = "INFINITY"
CONSTANT = "const double $name = $value;"
VARIABLE = "double $name = $value;"
LIST = "{$items}"
TERMS = "double $name[] = $value;"  # declares a list of numbers
AGGREGATE = "$function($name, $count)"  # calls a function on that list

PREAMBLE = """
#include <math.h>

enum { INPUTS = $inputs, OUTPUTS = $outputs };
"""

ACTIVATION = """
static double ${name}_of(double z) {
    return $formula;
}
"""

AGGREGATION = """
static double ${name}_of(double terms[], int count) {
    for (int i = 0; i < count; i++) if (isnan(terms[i])) return NAN;
$body
}
"""

# The body of each, given some terms and no NaN.
AGGREGATIONS = {
    "product": """
    double product = 1.0;
    for (int i = 0; i < count; i++) product *= terms[i];
    return product;
""",
    "max": """
    double best = terms[0];
    for (int i = 1; i < count; i++) if (terms[i] > best) best = terms[i];
    return best;
""",
    "min": """
    double best = terms[0];
    for (int i = 1; i < count; i++) if (terms[i] < best) best = terms[i];
    return best;
""",
    "maxabs": """
    double best = terms[0];
    for (int i = 1; i < count; i++) if (fabs(terms[i]) > fabs(best)) best = terms[i];
    return best;
""",
    "median": """
    for (int i = 1; i < count; i++) {  // an insertion sort
        const double term = terms[i];
        int j = i;
        for (; j > 0 && terms[j - 1] > term; j--) terms[j] = terms[j - 1];
        terms[j] = term;
    }
    const int half = count / 2;
    return count % 2 ? terms[half] : (terms[half - 1] + terms[half]) / 2.0;
""",
    "mean": """
    double total = 0.0;
    for (int i = 0; i < count; i++) total += terms[i];
    return total / count;
""",
}

SOFTMAX = """
static void softmax(double scores[OUTPUTS]) {
    double top = scores[0];
    double total = 0.0;
    for (int i = 0; i < OUTPUTS; i++) top = fmax(top, scores[i]);
    for (int i = 0; i < OUTPUTS; i++) scores[i] = exp(scores[i] - top);
    for (int i = 0; i < OUTPUTS; i++) total += scores[i];
    for (int i = 0; i < OUTPUTS; i++) scores[i] /= total;
}
"""

FEED_FORWARD = """
void activate(const double inputs[INPUTS], double outputs[OUTPUTS]) {
    (void)inputs;  // in case none is used
$body
}
"""

RECURRENT = """
enum { UNITS = $units };

// One step of a copy of the network, whose state is UNITS zeros at first.
void step(double state[UNITS], const double inputs[INPUTS], double outputs[OUTPUTS]) {
    (void)inputs;  // in case none is used
$body
}

static double own_state[UNITS];

void activate(const double inputs[INPUTS], double outputs[OUTPUTS]) {
    step(own_state, inputs, outputs);
}

void reset(void) {
    for (int i = 0; i < UNITS; i++) own_state[i] = 0.0;
}
"""

TABLE = """
#include <ctype.h>
#include <string.h>

enum { COLUMNS = $count };

// A number is {1.5, NULL}, and a category {0, "red"}. A missing value is {NAN, NULL}.
// A row has a cell for each column that the model uses:
$legend
typedef struct {
    double number;
    const char *text;
} Cell;

static inline double is_missing(Cell cell) {
    return isnan(cell.number)$or_code;
}

// Beyond its tail, a scaled number grows only as a logarithm.
static inline double scaled(Cell cell, double mean, double deviation, double tail) {
    const double x = is_missing(cell) ? 0.0 : (cell.number - mean) / deviation;
    return fabs(x) > tail ? copysign(tail + log(1.0 + (fabs(x) - tail)), x) : x;
}

static inline double equals(Cell cell, const char *category) {
    return strcmp(cell.text ? cell.text : "", category) == 0;
}

// The same, apart from letter case.
static inline double matches(Cell cell, const char *category) {
    const char *text = cell.text ? cell.text : "";
    for (; tolower((unsigned char)*text) == tolower((unsigned char)*category); text++) {
        if (*category++ == 0) return 1.0;
    }
    return 0.0;
}

static void outputs_for(const Cell row[COLUMNS], double outputs[OUTPUTS]) {
    const double inputs[INPUTS] = $inputs;
    activate(inputs, outputs);
}
"""

CLASSIFIER = """
enum { CLASSES = $count };

const char *const labels[CLASSES] = $labels;

void probabilities(const Cell row[COLUMNS], double by_label[CLASSES]) {
    outputs_for(row, by_label);
    if (OUTPUTS == 1) {  // Two classes share one output: that of the second.
        by_label[1] = by_label[0];
        by_label[0] = 1.0 - by_label[1];
    }
}

// The likeliest label, or NULL if the network gives NaN.
const char *predict(const Cell row[COLUMNS]) {
    double by_label[CLASSES];
    probabilities(row, by_label);
    int best = 0;
    for (int i = 0; i < CLASSES; i++) {
        if (isnan(by_label[i])) return NULL;
        if (by_label[i] > by_label[best]) best = i;
    }
    return labels[best];
}
"""

REGRESSOR = """
double predict(const Cell row[COLUMNS]) {
    double outputs[OUTPUTS];
    outputs_for(row, outputs);
    return $mean + $standard_deviation * outputs[0];
}
"""


def escape(letter: str) -> str:
    """One letter, as it stands between double quotes."""
    if letter in '"\\?':  # Two question marks could begin a trigraph.
        return "\\" + letter
    if letter.isprintable():
        return letter
    # In octal, since a hexadecimal escape would swallow the digits after it.
    return "".join(f"\\{byte:03o}" for byte in letter.encode(errors="surrogatepass"))
