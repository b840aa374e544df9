"""`tictactoe --study`: the published study's tables, with ours beside them."""

from __future__ import annotations

import argparse
import time

from refnet.cli.studying import Laboratory, present_study
from refnet.files.fields import Fields
from refnet.pictures import charts
from refnet.tasks.study import Study, curve_of, work
from refnet.tasks.trial import Errors, Run, Trial

RUNS = 5  # Enough for a median and a range, in minutes on PyPy.
WARM_SECONDS = 0.4  # A trial this long has warmed up a JIT.
MIDDLE_WIDTH = 20  # of the study's networks, and so the one to time


def run(args: argparse.Namespace, base: Trial) -> int:
    seeds = range(base.seed, base.seed + (args.runs or RUNS))
    study = Study(base, seeds, args.full)
    trials = study.trials()
    laboratory = Laboratory(
        "refnet-study", curve_of, read_curve, work, seconds_per_work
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
    series = study.error_by_width(curves)
    chart = charts.lines("Test error by size", "N", "percent", series)
    present_study(args, title, study.summaries(curves), runs, [chart])
    return 0


def seconds_per_work(like: Trial) -> float:
    """Time ever longer trials, until one is long enough to trust."""
    trial = like._replace(hidden=(MIDDLE_WIDTH,), stop="epochs", epochs=1)
    seconds = 0.0
    while seconds < WARM_SECONDS and trial.epochs <= like.epochs:
        trial = trial._replace(epochs=2 * trial.epochs)
        sample = Run(trial)
        began = time.monotonic()
        sample.go(marks=())
        seconds = time.monotonic() - began
    return seconds / work(trial)


def read_curve(runs: Fields, name: str) -> list[Errors]:
    rows = runs.array(name)
    if not rows.data:
        runs.refuse(name, "a list of errors")
    curve = []
    for index in rows.data:
        row = rows.array(index)
        curve.append(Errors(row.whole(0), row.number(1), row.number(2), row.number(3)))
    return curve
