"""Running many exported files in one process: compiled C, Node, or a bare Python.

A job is a list of calls, each a function's name and its argument, if it has one. A
runner takes pairs of source code and a job, and gives each job's list of answers.
"""

import json
import math
import shutil
import subprocess
import sys

import pytest

from refnet.export import c
from refnet.export.language import add_prefix

STRICT = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic"]

PYTHON_MAIN = """
import json, runpy
answers = []
for index, job in enumerate(json.load(open("jobs.json"))):
    module = runpy.run_path(f"n{index}.py")
    answers.append([module[name](*arguments) for name, *arguments in job])
print(json.dumps(answers))
"""

# JSON has no NaN or infinity in JavaScript, so there they are written as Python does.
NODE_MAIN = """
import { jobs } from "./jobs.mjs";
const answers = [];
for (const [index, job] of jobs.entries()) {
  const module = await import(`./n${index}.mjs`);
  answers.push(job.map(([name, ...given]) => module[name](...given) ?? null));
}
const marked = (_, x) => (typeof x === "number" && !isFinite(x) ? `@${x}@` : x);
console.log(JSON.stringify(answers, marked).replace(/"@|@"/g, ""));
"""

C_HELPERS = r"""
#include <math.h>
#include <stdio.h>

void print_numbers(const double *numbers, int count) {
    for (int i = 0; i < count; i++) printf("%.17g ", numbers[i]);
    puts("");
}

void print_text(const char *text) {
    while (*text) printf("%02x", (unsigned char)*text++);
    puts("");
}
"""


def output_of(command, folder):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def write_files(work, folder, suffix):
    for index, (code, _) in enumerate(work):
        (folder / f"n{index}{suffix}").write_text(code, encoding="utf-8")
    return json.dumps([job for _, job in work])


def run_python(work, folder):
    (folder / "jobs.json").write_text(write_files(work, folder, ".py"))
    bare = [sys.executable, "-I", "-S", "-W", "error::SyntaxWarning"]
    return json.loads(output_of([*bare, "-c", PYTHON_MAIN], folder))


def run_node(work, folder):
    jobs = write_files(work, folder, ".mjs")
    (folder / "jobs.mjs").write_text(f"export const jobs = {jobs};")
    (folder / "main.mjs").write_text(NODE_MAIN)
    return json.loads(output_of(["node", "main.mjs"], folder))


def run_c(work, folder):
    """One program includes them all, each with a prefix of its own."""
    names = [f"n{index}" for index in range(len(work))]
    named = [(add_prefix(code, n, c), job) for n, (code, job) in zip(names, work)]
    write_files(named, folder, ".c")
    lines = [C_HELPERS]
    for name, (code, job) in zip(names, work):
        calls = "\n".join(c_call(code, *call) for call in job)
        lines += [f'#include "{name}.c"', f"void job_{name}(void) {{"]
        lines += [add_prefix(calls, name, c), "}"]
    lines += ["int main(void) {", *(f"job_{name}();" for name in names), "}\n"]
    (folder / "main.c").write_text("\n".join(lines))
    output_of(["gcc", *STRICT, "main.c", "-o", "main", "-lm"], folder)
    printed = iter(output_of([str(folder / "main")], folder).split("\n"))
    return [
        [c_answer(code, name, next(printed)) for name, *_ in job] for code, job in work
    ]


def c_call(code, name, argument=()):
    if name == "reset":
        return 'reset(); puts("");'
    if name == "activate":
        inputs = f"(double[]){{{', '.join(map(c_number, argument))}}}"
        return c_filling(f"activate({inputs}, out)", "OUTPUTS")
    row = f"(Cell[]){{{', '.join(map(c_cell, argument))}}}"
    if name == "probabilities":
        return c_filling(f"probabilities({row}, out)", "CLASSES")
    if "CLASSES" in code:
        return f"print_text(predict({row}));"
    return c_filling(f"out[0] = predict({row})", "1")


def c_filling(call, size):
    return f"{{ double out[{size}]; {call}; print_numbers(out, {size}); }}"


def c_number(number):
    return "NAN" if math.isnan(number) else repr(number).replace("inf", "INFINITY")


def c_cell(cell):
    if cell is None:
        return "{NAN, NULL}"
    if isinstance(cell, str):
        return '{.text = "' + "".join(f"\\x{byte:x}" for byte in cell.encode()) + '"}'
    return f"{{.number = {c_number(cell)}}}"


def c_answer(code, name, line):
    if name == "reset":
        return None
    if name == "predict":
        return bytes.fromhex(line).decode() if "CLASSES" in code else float(line)
    return [float(word) for word in line.split()]


RUNNERS = {"c": run_c, "js": run_node, "python": run_python}
each_language = pytest.mark.parametrize("language", RUNNERS)


def close_to(expected):
    """To 1e-12, or above 1 to one part in 1e12."""
    if expected is None or isinstance(expected, str):
        return expected
    return pytest.approx(expected, rel=1e-12, abs=1e-12, nan_ok=True)
