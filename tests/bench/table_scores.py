"""Compare the held-out scores of `train` and scikit-learn, and print Markdown.

    pypy3 -m tests.bench.table_scores FOLDER [SEEDS] [FILE ...]
    python -m tests.bench.table_scores --large FOLDER [SEEDS] [FILE ...]

docs/tables.md says where the tables come from, and how the references were measured.
With --large, scikit-learn is installed and run on the same splits, and both programs
are timed. Tables that the folder lacks are skipped.
"""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

from refnet import tables
from refnet.tables.columns import Categories
from tests.peers.environments import scikit_learn

# The file, its target (None for the last column), and the reference score.
TABLES = [
    ("iris.csv", None, 0.953),
    ("wine.csv", None, 0.980),
    ("sonar.csv", None, 0.875),
    ("banknote_authentication.csv", None, 1.000),
    ("german.csv", None, 0.730),
    ("breast-cancer.csv", None, 0.717),
    ("horse-colic.csv", None, 0.732),
    ("ecoli.data", None, 0.877),
    ("abalone.csv", None, 0.570),
    ("taxis.csv", "fare", 0.996),
    ("mpg.csv", "mpg", 0.880),
    ("insurance.csv", "charges", 0.842),
    ("housing.data", None, 0.855),
    ("gapminder.csv", "lifeExp", 0.983),
    # These five tables were not used for tuning.
    ("Produc.csv", "unemp", 0.608),
    ("txhousing.csv", "median", 0.931),
    ("ames.csv", "Sale_Price", 0.860),
    ("OJ.csv", "Purchase", 0.835),
    ("wheat-seeds.csv", None, 0.896),
]
# The file and its target. None of these tables was used for tuning.
LARGE = [
    ("credit_data.csv", "Status"),
    ("winequality-white.csv", "12"),
    ("phoneme.csv", "6"),
    ("Computers.csv", "price"),
    ("wa_churn.csv", "churn"),
    ("deliveries.csv", "time_to_delivery"),
]


def mean_scores(path, target, seeds):
    """Return the mean score of always guessing, and the mean score of the model."""
    runs = []
    for seed in range(1, seeds + 1):
        problem = tables.Problem(path, target, seed=seed)
        runs.append(problem.scores(tables.train(problem)))
    baseline = statistics.mean(run.baseline for run in runs)
    return baseline, statistics.mean(run.held_out for run in runs)


def main(folder, seeds="10", *chosen):
    print("| Table | Always guessing | Reference | `train` | Ahead by |")
    print("|---|--:|--:|--:|--:|")
    leads = []
    for name, target, reference in TABLES:
        path = Path(folder, name)
        if path.exists() and (name in chosen or not chosen):
            baseline, score = mean_scores(path, target, int(seeds))
            leads.append(score - reference)
            figures = f"{baseline:.3f} | {reference:.3f} | {score:.3f}"
            print(f"| {name} | {figures} | {leads[-1]:+.3f} |", flush=True)
    if not leads:
        sys.exit(f"{folder} has none of the tables")
    print(f"| mean | | | | {statistics.mean(leads):+.3f} |")


def run_timed(command, given=""):
    """Run a program on one thread. Return its output and its CPU time."""
    environment = {**os.environ, "OMP_NUM_THREADS": "1"}
    before = os.times().children_user + os.times().children_system
    out = subprocess.check_output(command, input=given, text=True, env=environment)
    return out, os.times().children_user + os.times().children_system - before


def run_both(path, target, seed):
    """Run scikit-learn and `train` on one split. Return both scores, then times."""
    problem = tables.Problem(path, target, seed=seed)
    names = ["values", "truths", "task", "seed", "train_rows", "held_out_rows"]
    job = {name: getattr(problem, name) for name in names}
    job["categories"] = [isinstance(c, Categories) for c in problem.layout.columns]
    peer = [scikit_learn(), "-m", "tests.bench.sklearn_scores"]
    reference, peer_time = run_timed(peer, json.dumps(job))
    words = ["train", path, "--target", target, "--seed", str(seed), "--json"]
    out, time = run_timed([sys.executable, "-m", "refnet", *words])
    return float(reference), json.loads(out)["held_out_score"], peer_time, time


def main_large(folder, seeds="3", *chosen):
    print("| Table | scikit-learn | `train` | scikit-learn's time | `train`'s time |")
    print("|---|--:|--:|--:|--:|")
    for name, target in LARGE:
        path = Path(folder, name)
        if path.exists() and (name in chosen or not chosen):
            runs = [run_both(path, target, seed + 1) for seed in range(int(seeds))]
            means = map(statistics.mean, zip(*runs))
            figures = "{:.3f} | {:.3f} | {:.1f} s | {:.1f} s".format(*means)
            print(f"| {name} | {figures} |", flush=True)


if __name__ == "__main__":
    words = [word for word in sys.argv[1:] if word != "--large"]
    if not words:
        sys.exit(__doc__)
    (main_large if "--large" in sys.argv else main)(*words)
