import json
import multiprocessing
import shutil

import pytest

import refnet
from refnet.tasks import poles_study
from refnet.tasks.poles_study import Attempt, Ending
from refnet.tasks.study import format_error_cells
from refnet.tasks.trial import Errors
from tests.helpers import ROOT, cli

TINY = ["poles", "--study", "--generations", 1, "--set", "size=6", "--workers", 1]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))


def test_a_version_1_file_opens_whole_and_goes_on(tmp_path):
    keep = tmp_path / "kept.json"
    shutil.copy(ROOT / "tests/saved/study-1.json", keep)
    saved = json.loads(keep.read_text())["runs"]
    words = ["tictactoe", "--study", "--runs", 1, "--workers", 1, "--keep", keep]
    status, out, err = cli(*words, "--epochs", 1, "--json")
    assert (status, err) == (0, "")
    curves = [run["curve"] for run in json.loads(out)["runs"]]
    rows = [[list(errors.values()) for errors in curve] for curve in curves]
    assert sorted(rows) == sorted(saved.values())
    assert "22 runs to do" in cli(*words, "--epochs", 0).err
    after = json.loads(keep.read_text())["runs"]
    assert len(after) == 44 and saved.items() <= after.items()


def test_a_cell_has_the_median_and_any_range():
    runs = [Errors(9, 0.0, test, 0.5) for test in (0.03, 0.01, 0.08)]
    assert format_error_cells(runs) == ["0.00", "3.00 (1.00-8.00)", "50.00"]


def test_the_poles_study_runs_only_what_its_file_lacks(tmp_path):
    first = cli(*TINY, "--runs", 1, "--report", "study.html")
    assert first.status == 0 and "6 runs to do" in first.err
    assert "size=6" in first.out and "169,466" in first.out
    assert "Table 3" in (tmp_path / "study.html").read_text()
    assert cli(*TINY, "--runs", 1) == (0, first.out, "")
    keep = tmp_path / "refnet-poles-study.json"
    kept = json.loads(keep.read_text())
    del kept["runs"][next(name for name in kept["runs"] if "no mating" in name)]
    keep.write_text(json.dumps(kept))
    second = cli(*TINY, "--runs", 1)
    assert "1 runs to do" in second.err and second.out == first.out


@pytest.mark.parametrize(
    "change", [["--seed", 2], ["--generations", 2], ["--set", "step=0.5"]]
)
@pytest.mark.slow
def test_a_kept_run_does_not_stand_in_for_another(change):
    cli(*TINY, "--runs", 1)
    assert "6 runs to do" in cli(*TINY, "--runs", 1, *change).err


def test_kept_runs_of_feed_forward_controllers_are_kept_but_not_used(tmp_path):
    keep = tmp_path / "refnet-poles-study.json"
    shutil.copy(ROOT / "tests/saved/poles-study-1.json", keep)
    saved = json.loads(keep.read_text())["runs"]
    assert "6 runs to do" in cli(*TINY, "--runs", 1).err
    after = json.loads(keep.read_text())["runs"]
    assert len(after) == 12 and saved.items() <= after.items()


@pytest.mark.parametrize("preset, recurrent", [("paper", True), ("default", False)])
def test_the_papers_controllers_step_all_units_together(preset, recurrent):
    cli("poles", "--preset", preset, "--generations", 1, "--seed", 1, "--out", "n.json")
    assert refnet.load("n.json").recurrent == recurrent


def test_a_checkpoint_of_feed_forward_controllers_resumes_as_it_was():
    old = ROOT / "tests/saved/poles-paper-2.json"
    words = "--resume", old, "--generations", 3, "--out", "n.json", "--json"
    assert json.loads(cli("poles", "--preset", "paper", *words).out)["generations"] == 3
    assert not refnet.load("n.json").recurrent


@pytest.mark.slow
def test_a_run_of_the_study_is_the_run_that_the_command_makes(monkeypatch):
    monkeypatch.setattr("refnet.tasks.poles.GOAL", 200)  # To be solved sooner.
    ending = poles_study.run_attempt(Attempt("full NEAT", 1, 100, {}))
    alone = json.loads(cli("poles", "--preset", "paper", "--seed", 1, "--json").out)
    assert ending.solved and ending.generations > 1
    assert ending.evaluations == alone["evaluations"]
    assert ending.hidden == alone["hidden"]


def test_ctrl_c_keeps_the_finished_runs(monkeypatch):
    def interrupt(text):
        if text.startswith("2 of 6 done"):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("refnet.cli.studying.progress", interrupt)
        status, out, _ = cli(*TINY, "--runs", 1)
    assert (status, out) == (1, "") and not multiprocessing.active_children()
    assert "4 runs to do" in cli(*TINY, "--runs", 1).err


def evolved(setup):
    """The population of a setup after some generations of any fitness."""
    settings = poles_study.make_settings(Attempt(setup, 1, 1, {"size": 40}))
    population = refnet.Population(6, 1, settings=settings, seed=1)
    for _ in range(5):
        population.tell(range(40))
    return population


def test_without_growth_every_network_keeps_its_full_layer():
    assert {network.size() for network in evolved("no growth").ask()} == {(10, 70)}


def test_the_random_start_has_species_until_they_are_ablated():
    assert len(evolved("random start").history[0].species) > 1
    assert {len(past.species) for past in evolved("no species").history} == {1}


def test_the_default_plan_has_as_many_runs_as_the_paper():
    setups = [attempt.setup for attempt in poles_study.plan_attempts(1, None, 1000, {})]
    assert setups.count("no mating") == setups.count("full NEAT") == 120
    assert len(setups) == 2 * 120 + 4 * 20


def test_means_leave_out_the_runs_that_failed():
    by_seed = {
        1: Ending(True, 10, 1500, 3, 0, 200),
        2: Ending(True, 30, 4500, 4, 1, 300),
        3: Ending(False, 99, 99_000, 9, 9, 0),
    }
    endings = [(a, by_seed[a.seed]) for a in poles_study.plan_attempts(1, 3, 99, {})]
    first, second, third = poles_study.make_tables(endings)
    assert first.rows[-1] == ["refnet", "3,000", "2,121", "20", "150", "2 of 3"]
    assert second.rows[-1] == ["refnet", "3,000", "2,121", "250", "1,000", "2 of 3"]
    ours = ["3,000", "2,121", "1 of 3", "3.5", "0.5"]
    assert third.rows[0] == ["no growth", *ours, "30,239", "16 of 20"]


@pytest.mark.parametrize(
    "text, message",
    [
        ('{"format": "refnet-study", "version": 1}', "not a file of this study"),
        ('{"format": "refnet-poles-study", "version": 2}', "not a version"),
        ('{"format": "refnet-poles-study", "version": 1, "runs": {"a": [1]}}', "a[0]"),
        ('{"format": "refnet-poles', "cut short"),
    ],
)
def test_a_file_that_cannot_be_read_is_left_alone(tmp_path, text, message):
    (tmp_path / "kept.json").write_text(text)
    status, out, err = cli(*TINY, "--keep", "kept.json")
    assert (status, out) == (2, "") and "kept.json" in err and message in err
    assert (tmp_path / "kept.json").read_text() == text


@pytest.mark.parametrize(
    "words, message",
    [
        ("--study --no-velocities", "--no-velocities cannot be used with --study"),
        ("--study --out w.json", "--out cannot be used with --study"),
        ("--study --preset default", "--preset default cannot be used with --study"),
        ("--study --set sise=3", "did you mean 'size'"),
        ("--study --keep a --report a", "already uses it"),
        ("--study --runs 1001", "--runs must be a whole number from 1 to 1,000"),
        ("--keep kept.json", "--keep needs --study"),
    ],
)
def test_bad_usage(words, message):
    status, out, err = cli("poles", *words.split())
    assert (status, out) == (2, "") and message in err and err.count("\n") == 1
