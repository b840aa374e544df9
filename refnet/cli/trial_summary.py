"""The results of one `tictactoe` run, as text, as JSON and as an HTML report."""

from __future__ import annotations

from typing import Any

from refnet.pictures import charts, report
from refnet.pictures.boards import boards
from refnet.tasks.study import COLUMNS, format_error_cells
from refnet.tasks.trial import STUDY_EPOCHS, Errors, Run, count_wrong


def make_title(run: Run) -> str:
    trial = run.trial
    shape = "-".join(map(str, [run.network.inputs, *trial.hidden, 1]))
    return (
        f"Tic-tac-toe: {shape}, {trial.train} training rows ({trial.split}), "
        f"{trial.encoding} encoding, seed {trial.seed}"
    )


def select_reported_errors(run: Run) -> list[Errors]:
    """The errors at the epochs that the study reports, and at the last epoch."""
    epochs = (*STUDY_EPOCHS, run.epoch)
    return [errors for errors in run.curve if errors.epoch in epochs]


def make_errors_table(run: Run) -> list[list[str]]:
    header = ["epoch"] + [f"{column} %" for column in COLUMNS]
    rows = [
        [str(errors.epoch), *format_error_cells([errors])]
        for errors in select_reported_errors(run)
    ]
    return [header, *rows]


def make_confusion_table(run: Run) -> list[list[str]]:
    (correct_others, false_wins), (missed_wins, correct_wins) = run.count_confusion()
    return [
        ["test rows", "predicted a win", "predicted no win"],
        ["X has won", str(correct_wins), str(missed_wins)],
        ["X has not won", str(false_wins), str(correct_others)],
    ]


def measure_unseen_error(run: Run) -> float | None:
    """The error on the test rows whose inputs do not occur in training, if any."""
    unseen = run.find_unseen_rows()
    return count_wrong(run.network, unseen) / len(unseen) if unseen else None


def describe_unseen_rows(run: Run) -> str:
    rows = f"{len(run.find_unseen_rows())} of {len(run.test)} test rows"
    sentence = f"{rows} have inputs that do not occur in training."
    error = measure_unseen_error(run)
    return sentence if error is None else f"{sentence} Their error is {error:.2%}."


def errors_to_json(errors: Errors) -> dict[str, float]:
    return {
        "epoch": errors.epoch,
        "train_error": errors.train,
        "test_error": errors.test,
        "all_error": errors.all,
    }


def run_to_json(run: Run) -> dict[str, Any]:
    return {
        **run.trial._asdict(),
        **errors_to_json(run.curve[-1]),
        "unseen_rows": len(run.find_unseen_rows()),
        "unseen_error": measure_unseen_error(run),
        "confusion": run.count_confusion(),
        "curve": [errors._asdict() for errors in select_reported_errors(run)],
    }


def make_report_parts(run: Run) -> list[str]:
    series = {
        "train": [(errors.epoch, 100 * errors.train) for errors in run.curve],
        "test": [(errors.epoch, 100 * errors.test) for errors in run.curve],
    }
    parts = [charts.lines("Error by epoch", "epoch", "percent", series)]
    tables = {"Error": make_errors_table(run), "Confusion": make_confusion_table(run)}
    for name, (header, *rows) in tables.items():
        parts.append(report.table(name, header, rows))
    for name, part in [("Test", run.test_boards), ("Training", run.training_boards)]:
        heading = f"{name} boards that the network gets wrong, the worst first"
        parts.append(boards(heading, run.mistakes(part)))
    return [*parts, report.network_part(run.network, output_names=["X has won"])]
