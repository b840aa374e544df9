"""Compare `evolve` with `train` on public tables: held-out score, links and CPU time.

    python -m tests.bench.small_networks SEEDS FILE[:TARGET] ...

SEEDS is the last seed, such as 10, or a range, such as 11-20. The output is Markdown.
docs/small-networks.md says where the tables come from.
"""

import sys
import time
from pathlib import Path
from statistics import mean, median

from refnet import tables


def measure(fit, problem):
    """Fit a model. Return the baseline score, its score, its links and the time."""
    start = time.process_time()
    model = fit(problem)
    seconds = time.process_time() - start
    scores = problem.scores(model)
    return scores.baseline, scores.held_out, model.network.size()[1], seconds


def print_row(name, trained, evolved):
    _, train_scores, _, train_seconds = zip(*trained)
    guesses, scores, links, seconds = zip(*evolved)
    means = " | ".join(f"{mean(each):.3f}" for each in (guesses, train_scores, scores))
    worst = min(score - guess for score, guess in zip(scores, guesses))
    ratio = sum(seconds) / sum(train_seconds)
    speed = f"{ratio:.1f}× slower" if ratio >= 1 else f"{1 / ratio:.1f}× faster"
    print(f"| {name} | {means} | {worst:+.3f} | {median(links):g} | {speed} |")


def main(seeds, *files):
    print("| Table | Guess | `train` | `evolve` | Smallest lead | Links | Speed |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    trained, evolved = [], []
    first, _, last = seeds.rpartition("-")
    seeds = range(int(first or 1), int(last) + 1)
    count = len(seeds)
    for file in files:
        path, _, target = file.partition(":")
        for seed in seeds:
            problem = tables.Problem(path, target or None, seed=seed)
            trained.append(measure(tables.train, problem))
            evolved.append(measure(tables.evolve, problem))
        print_row(Path(path).name, trained[-count:], evolved[-count:])
    print_row("all", trained, evolved)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
