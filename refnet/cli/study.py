"""`tictactoe --study` prints the published study's tables beside refnet's results."""

from __future__ import annotations

import argparse
import time

from refnet.cli.studying import Laboratory, present_study
from refnet.files.fields import Fields
from refnet.pictures import charts
from refnet.tasks.study import Study, estimate_work, run_trial
from refnet.tasks.trial import Errors, Run, Trial

RUNS = 5  # Five seeds give a median and a range, and take minutes on PyPy.
WARM_SECONDS = 0.4  # After this long, PyPy's compiler has reached its full speed.
MIDDLE_WIDTH = 20  # The time estimate is measured on a network of this middle width.


def run(args: argparse.Namespace, base: Trial) -> int:
    seeds = range(base.seed, base.seed + (args.runs or RUNS))
    study = Study(base, seeds, args.full)
    trials = study.list_trials()
    laboratory = Laboratory(
        "refnet-study", run_trial, read_curve, estimate_work, measure_seconds_per_work
    )
    curves = dict(zip(trials, laboratory.records(trials, args.keep, args.workers)))
    title = (
        f"Error in percent: median (range) of seeds {seeds[0]} to {seeds[-1]}, "
        f"{base.encoding} encoding, {base.epochs:,} epochs"
    )
    runs = [
        trial._asdict() | {"curve": [errors._asdict() for errors in curve]}
        for trial, curve in curves.items()
    ]
    series = study.make_chart_series(curves)
    chart = charts.lines("Test error by size", "N", "percent", series)
    present_study(args, title, study.make_tables(curves), runs, [chart])
    return 0


def measure_seconds_per_work(model: Trial) -> float:
    """Double the epochs of a short trial until it is long enough to time reliably."""
    trial = model._replace(hidden=(MIDDLE_WIDTH,), stop="epochs", epochs=1)
    seconds = 0.0
    while seconds < WARM_SECONDS and trial.epochs <= model.epochs:
        trial = trial._replace(epochs=2 * trial.epochs)
        sample = Run(trial)
        began = time.monotonic()
        sample.go(marks=())
        seconds = time.monotonic() - began
    return seconds / estimate_work(trial)


def read_curve(runs: Fields, name: str) -> list[Errors]:
    """Read one finished run from the file that `--keep` names."""
    rows = runs.array(name)
    if not rows.data:
        runs.refuse(name, "a list of [epoch, train, test, all] rows, and not empty")
    curve = []
    for index in rows.data:
        row = rows.array(index)
        curve.append(Errors(row.whole(0), row.number(1), row.number(2), row.number(3)))
    return curve
