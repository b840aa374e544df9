import hashlib
import itertools
import json
import re
import shlex

import pytest

import refnet
from refnet.functions import DERIVATIVES
from refnet.tasks import tictactoe, trial
from refnet.tasks.study import Study
from refnet.tasks.trial import Run, Trial
from tests.helpers import ROOT, cli
from tests.pictures.shapes import find

UCI_SHA256 = "a996a756484d0cf8cbad1680d823aadbfcff8ae2d78c450e6999362d580301c5"


def test_the_boards_are_the_uci_file():
    generated = tictactoe.uci_file().encode()
    assert hashlib.sha256(generated).hexdigest() == UCI_SHA256
    assert (ROOT / "data/tic-tac-toe.data").read_bytes() == generated


@pytest.mark.parametrize(
    "encoding, distinct", [("binary", 272), ("signed", 958), ("one-hot", 958)]
)
def test_how_many_boards_each_encoding_tells_apart(encoding, distinct):
    rows = tictactoe.make_samples(tictactoe.list_endgames(), encoding)
    assert len({tuple(inputs) for inputs, _ in rows}) == distinct
    assert sum(target for _, (target,) in rows) == 626


def test_scoring_against_the_top_left_rule():
    run = Run(Trial(split="ends"))
    run.network = refnet.Network(9, [refnet.Unit(0, -1.0, [refnet.Link(0, 2.0)])], [9])
    run.record_errors()
    assert run.curve == [(0, 9 / 400, pytest.approx(0.797, abs=5e-4), 454 / 958)]
    (_, false_wins), (missed, found) = run.count_confusion()
    assert false_wins + missed == 445 and missed + found == 626 - 200


def test_the_command_reports_and_saves(tmp_path):
    words = shlex.split("tictactoe --hidden 4,3 --encoding signed --epochs 52 --seed 1")
    result = json.loads(cli(*words, "--json", "--out", tmp_path / "n.json").out)
    assert [errors["epoch"] for errors in result["curve"]] == [0, 50, 52]
    assert (
        result["unseen_rows"] == 558
        and result["unseen_error"] == result["test_error"] < 0.05
    )
    rows = tictactoe.make_samples(tictactoe.list_endgames(), "signed")
    assert (
        trial.count_wrong(refnet.load(tmp_path / "n.json"), rows) / 958
        == result["all_error"]
    )


def test_the_text_has_the_same_figures_as_the_json():
    words = shlex.split("tictactoe --hidden 2 --epochs 1 --seed 1")
    result = json.loads(cli(*words, "--json").out)
    text = cli(*words).out
    (correct_others, false_wins), (missed, found) = result["confusion"]
    assert f"{100 * result['test_error']:.2f}" in text
    assert re.search(rf"X has won +{found} +{missed}\n", text)
    assert re.search(rf"X has not won +{false_wins} +{correct_others}\n", text)
    assert f"{result['unseen_rows']} of 558 test rows" in text
    assert f"Their error is {result['unseen_error']:.2%}." in text


def test_the_report_shows_the_boards_that_the_network_gets_wrong(tmp_path):
    saved = tmp_path / "n.json"
    page = tmp_path / "r.html"
    options = shlex.split("--hidden 3 --encoding signed --epochs 30 --seed 1")
    out = cli("tictactoe", *options, "--json", "--out", saved, "--report", page).out
    # The chart needs the errors of every epoch, but the JSON must not list them all.
    assert [errors["epoch"] for errors in json.loads(out)["curve"]] == [0, 30]
    assert "--seed 1" in page.read_text(encoding="utf-8")
    network = refnet.load(saved)
    wrong = []
    for line in (ROOT / "data/tic-tac-toe.data").read_text().split():
        *squares, label = line.split(",")
        (output,) = network.activate(["obx".index(square) - 1 for square in squares])
        if (output > 0.5) != (label == "positive"):
            wrong.append("".join(squares))
    pictures = re.findall("<svg.*?</svg>", page.read_text(encoding="utf-8"), re.S)
    tips = [tip.text for picture in pictures for tip in find(picture, "title")]
    shown = [tip for tip in tips if re.fullmatch("[xob]{9}", tip)]
    assert wrong and sorted(shown) == sorted(wrong)


def test_the_perfect_rule_stops_at_the_first_epoch_without_an_error():
    run = Run(Trial(hidden=(5,), train=20, stop="perfect", rate=1.0))
    run.go(marks=range(5000))
    assert run.curve[-1].train == 0 and all(errors.train for errors in run.curve[:-1])


def test_ctrl_c_reports_the_last_whole_epoch(monkeypatch):
    words = shlex.split("tictactoe --hidden 3 --activation tanh --seed 1 --json")
    whole = json.loads(cli(*words, "--epochs", 2).out)
    derivative = DERIVATIVES["tanh"]
    calls = itertools.count()

    def interrupted(z, y):
        if next(calls) == 3 * 400 * 2.5:  # 3 units, 400 rows, 2.5 epochs
            raise KeyboardInterrupt
        return derivative(z, y)

    monkeypatch.setitem(DERIVATIVES, "tanh", interrupted)
    status, out, err = cli(*words)
    assert (
        status == 1
        and "after epoch 2" in err
        and json.loads(out)["curve"] == whole["curve"]
    )


def test_runs_give_the_median_and_the_range():
    words = shlex.split("tictactoe --hidden 5 --epochs 0 --runs 3 --seed 1")
    result = json.loads(cli(*words, "--json").out)
    low, middle, high = sorted(100 * run["test_error"] for run in result["runs"])
    assert 100 * result["test_error"] == middle
    assert f"{middle:.2f} ({low:.2f}-{high:.2f})" in cli(*words).out


def test_the_study_resumes_from_its_file(tmp_path):
    keep, page = tmp_path / "kept.json", tmp_path / "study.html"
    words = ["tictactoe", "--study", "--epochs", 0, "--runs", 1, "--keep", keep]
    first = cli(*words, "--report", page)
    assert first.status == 0 and "22 runs to do" in first.err and "14.16" in first.out
    assert "Test error by size" in page.read_text()
    kept = json.loads(keep.read_text())
    kept["runs"].popitem()
    keep.write_text(json.dumps(kept))
    second = cli(*words)
    assert "1 runs to do" in second.err and second.out == first.out
    keep.write_text("[1]")
    assert cli(*words).status == 2 and keep.read_text() == "[1]"


def test_the_full_grid():
    assert len(Study(Trial(), [1, 2], full=True).list_trials()) == 2 * 3 * 7 * 4 * 2


@pytest.mark.parametrize(
    "words, message",
    [
        ("--train 958", "--train: must be a whole number from 1 to 957"),
        ("--hidden 30,0", "--hidden: must be"),
        ("--rate nan", "rate must be"),
        ("--study --hidden 5", "--hidden cannot be used with --study"),
        ("--workers 2", "--workers needs --study"),
        ("--runs 2 --out n.json", "cannot be used with --runs"),
        ("--out /no/such/folder/n.json", "folder does not exist"),
        ("--activation cube --rate 1e300 --loss cross_entropy", "diverged"),
    ],
)
def test_bad_usage(words, message):
    status, out, err = cli("tictactoe", *words.split())
    assert (status, out) == (2, "") and message in err and err.count("\n") == 1
