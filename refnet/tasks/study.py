"""The trials that repeat the published tic-tac-toe study, and the tables of results.

width   the number of units in each hidden layer, which the study calls N
depth   the number of hidden layers
curve   the errors of one trial, at the epochs that the study reports and at the end
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from statistics import median

from refnet.tasks.summary import Summary
from refnet.tasks.trial import Errors, Run, Trial

WIDTHS = (5, 10, 15, 20, 25, 30, 35)
BEST_WIDTH = 30  # The study reports the errors of this width at several epochs.
SPLITS = (("ends", 400), ("ends", 600), ("ends", 800), ("random", 400))
STOPS = ("perfect", "epochs")

# The published errors in percent, for each depth: on the training rows, on the test
# rows and on all rows. Each entry comes from a single run.
PUBLISHED_BY_WIDTH = {
    1: {
        5: "5.50 14.16 10.54",
        10: "0 11.29 6.58",
        15: "0 4.84 2.82",
        20: "0 2.87 1.67",
        25: "0 2.15 1.25",
        30: "0 1.25 0.73",
        35: "0 2.15 1.25",
    },
    2: {
        5: "1.75 4.84 3.55",
        10: "0 5.20 3.03",
        15: "0 3.94 2.30",
        20: "0 2.51 1.46",
        25: "0 1.97 1.15",
        30: "0 1.43 0.84",
        35: "0 3.41 1.98",
    },
}
PUBLISHED_BY_EPOCH = {
    1: {
        0: "30.50 29.39 29.85",
        50: "6.75 13.80 10.86",
        100: "1.50 6.27 4.28",
        500: "0 1.79 1.04",
        1000: "0 1.43 0.84",
        3000: "0 1.43 0.84",
        5000: "0 1.25 0.73",
    },
    2: {
        0: "35.75 33.69 34.55",
        50: "3.25 9.32 6.78",
        100: "0.25 2.51 1.57",
        500: "0 1.79 1.04",
        1000: "0 1.61 0.94",
        3000: "0 1.43 0.84",
        5000: "0 1.43 0.84",
    },
}
UNPUBLISHED = "- - -"
COLUMNS = ["train", "test", "all"]
BOTH_COLUMNS = COLUMNS + [f"study: {column}" for column in COLUMNS]

# These constants estimate the running time. One unit of work is the cost of one link.
UNIT_WORK = 6  # the extra cost of each unit of the network
ROW_WORK = 50  # the extra cost of each training row
PERFECT_EPOCHS = 500  # After this many epochs, most networks get no training row wrong.

Curves = dict[Trial, list[Errors]]


def run_trial(trial: Trial) -> list[Errors]:
    run = Run(trial)
    run.go()
    return run.curve


def estimate_work(trial: Trial) -> int:
    """A number that is roughly proportional to the running time of a trial."""
    sizes = [27 if trial.encoding == "one-hot" else 9, *trial.hidden, 1]
    per_row = ROW_WORK
    for sources, units in zip(sizes, sizes[1:]):
        per_row += units * (sources + UNIT_WORK)
    epochs = trial.epochs
    if trial.stop == "perfect":
        epochs = min(epochs, PERFECT_EPOCHS)
    return epochs * trial.train * per_row


class Study:
    """Variations of a base trial, each of which is run with every seed.

    With `full`, every size of up to three layers is run with every split and every
    stopping rule.
    """

    def __init__(self, base: Trial, seeds: Sequence[int], full: bool) -> None:
        self.base = base
        self.seeds = seeds
        self.full = full
        self.depths = (1, 2, 3) if full else (1, 2)

    def make_trial(self, width: int, depth: int) -> Trial:
        return self.base._replace(hidden=(width,) * depth)

    def list_size_trials(self) -> list[Trial]:
        return [
            self.make_trial(width, depth) for depth in self.depths for width in WIDTHS
        ]

    def list_split_trials(self) -> list[Trial]:
        """The trials that compare the splits and the stopping rules."""
        sizes = (
            self.list_size_trials() if self.full else [self.make_trial(BEST_WIDTH, 1)]
        )
        trials = []
        for trial, (split, train), stop in itertools.product(sizes, SPLITS, STOPS):
            trials.append(trial._replace(split=split, train=train, stop=stop))
        if not self.full:
            # The study's conclusion about stopping also uses its smallest network.
            smallest = self.make_trial(min(WIDTHS), 1)
            trials += [smallest._replace(stop=stop) for stop in STOPS]
        return trials

    def list_trials(self) -> list[Trial]:
        distinct = dict.fromkeys(self.list_size_trials() + self.list_split_trials())
        return [trial._replace(seed=seed) for seed in self.seeds for trial in distinct]

    def collect_errors(
        self, curves: Curves, trial: Trial, epoch: int | None = None
    ) -> list[Errors]:
        """The errors of each seed at the given epoch, or by default at the end."""
        runs = [curves[trial._replace(seed=seed)] for seed in self.seeds]
        if epoch is None:
            return [curve[-1] for curve in runs]
        return [errors for curve in runs for errors in curve if errors.epoch == epoch]

    def make_tables(self, curves: Curves) -> list[Summary]:
        by_width = [self.tabulate_by_width(curves, depth) for depth in self.depths]
        by_epoch = [
            self.tabulate_by_epoch(curves, depth) for depth in PUBLISHED_BY_EPOCH
        ]
        return [*by_width, *by_epoch, self.tabulate_by_split_and_stop(curves)]

    def tabulate_by_width(self, curves: Curves, depth: int) -> Summary:
        rows = []
        for width in WIDTHS:
            ours = self.collect_errors(curves, self.make_trial(width, depth))
            theirs = PUBLISHED_BY_WIDTH.get(depth, {}).get(width, UNPUBLISHED)
            rows.append([str(width), *format_error_cells(ours), *theirs.split()])
        return Summary(f"{describe_depth(depth)}, by size", ["N", *BOTH_COLUMNS], rows)

    def tabulate_by_epoch(self, curves: Curves, depth: int) -> Summary:
        rows = []
        for epoch, theirs in PUBLISHED_BY_EPOCH[depth].items():
            ours = self.collect_errors(
                curves, self.make_trial(BEST_WIDTH, depth), epoch
            )
            if ours:
                rows.append([str(epoch), *format_error_cells(ours), *theirs.split()])
        title = f"{describe_depth(depth)} of {BEST_WIDTH}, by epoch"
        return Summary(title, ["epoch", *BOTH_COLUMNS], rows)

    def tabulate_by_split_and_stop(self, curves: Curves) -> Summary:
        rows = []
        for trial in self.list_split_trials():
            ours = self.collect_errors(curves, trial)
            hidden = ",".join(map(str, trial.hidden))
            training = f"{trial.train} {trial.split}"
            epochs = format_median_and_range([errors.epoch for errors in ours], 0)
            rows.append(
                [hidden, training, trial.stop, epochs, *format_error_cells(ours)]
            )
        header = ["hidden", "training rows", "stop", "epochs", *COLUMNS]
        return Summary("Splits and stopping rules", header, rows)

    def make_chart_series(self, curves: Curves) -> dict[str, list[tuple[float, float]]]:
        """The test error in percent at each width: our medians, and the study's."""
        series: dict[str, list[tuple[float, float]]] = {}
        for depth in self.depths:
            runs = [
                self.collect_errors(curves, self.make_trial(width, depth))
                for width in WIDTHS
            ]
            medians = [100 * median(errors.test for errors in run) for run in runs]
            series[describe_depth(depth)] = list(zip(WIDTHS, medians))
        for depth, published in PUBLISHED_BY_WIDTH.items():
            tests = [float(row.split()[1]) for row in published.values()]
            series[f"study, {describe_depth(depth)}"] = list(zip(WIDTHS, tests))
        return series


def describe_depth(depth: int) -> str:
    return "1 layer" if depth == 1 else f"{depth} layers"


def format_error_cells(runs: list[Errors]) -> list[str]:
    """Three table cells: the error in percent on the training, test and all rows."""
    percents = [[100 * getattr(errors, name) for errors in runs] for name in COLUMNS]
    return [format_median_and_range(column, 2) for column in percents]


def format_median_and_range(numbers: Sequence[float], digits: int) -> str:
    """The range is left out if its two ends look the same after rounding."""
    middle = f"{median(numbers):.{digits}f}"
    low = f"{min(numbers):.{digits}f}"
    high = f"{max(numbers):.{digits}f}"
    return middle if low == high else f"{middle} ({low}-{high})"
