"""Templates for C99 that uses no heap. The code is also valid C++.

The code uses only library functions that avr-libc has.
"""

from __future__ import annotations

NAME = "c"  # The language's name in `--to` and in formulas.py.
INDENT = "    "
BETWEEN = "\n\n"  # The text between two functions.
COMMENT = "//"
END = ";"  # The text that ends a statement.
NAN = "NAN"
INFINITY = "INFINITY"
CONSTANT = "const double $name = $value;"
VARIABLE = "double $name = $value;"
LIST = "{$items}"
TERMS = "double $name[] = $value;"  # Declares a list of numbers.
AGGREGATE = "$function($name, $count)"  # Calls a function on that list.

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

# The body of each aggregation. It may assume at least one term, and no NaN.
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
    (void)inputs;  // Avoid a warning if no input is used.
$body
}
"""

RECURRENT = """
enum { UNITS = $units };

// Run one step of a separate copy of the network. Its state starts as UNITS zeros.
void step(double state[UNITS], const double inputs[INPUTS], double outputs[OUTPUTS]) {
    (void)inputs;  // Avoid a warning if no input is used.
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

// Like equals, but letter case is ignored.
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
    if (OUTPUTS == 1) {  // With two classes, the output is the second's probability.
        by_label[1] = by_label[0];
        by_label[0] = 1.0 - by_label[1];
    }
}

// Return the most probable label, or NULL if the network gives NaN.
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


def escape_character(letter: str) -> str:
    """Write one character as it must appear in a string literal."""
    if letter in '"\\?':  # Two question marks could begin a trigraph.
        return "\\" + letter
    if letter.isprintable():
        return letter
    # Use octal, because a hexadecimal escape would include any digits that follow it.
    return "".join(f"\\{byte:03o}" for byte in letter.encode(errors="surrogatepass"))
