import json
from xml.etree import ElementTree

import pytest

import refnet
from refnet.cli import boxes as boxes_command
from refnet.tasks import boxes, maze
from tests.helpers import cli

TINY = ["--seed", 1, "--set", "size=4", "--json"]


def pictures(path):
    """Each SVG in a report, by its title."""
    pieces = path.read_text(encoding="utf-8").split("<svg")[1:]
    svgs = [ElementTree.fromstring(f"<svg{p.split('</svg>')[0]}</svg>") for p in pieces]
    return {svg[0].text: svg for svg in svgs}


def test_the_maze_reports_the_robot_that_it_saves(tmp_path):
    out, page = tmp_path / "robot.json", tmp_path / "page.html"
    files = ["--out", out, "--report", page]
    status, text, err = cli("maze", "--hard", *TINY, "--generations", 2, *files)
    figures = json.loads(text)
    assert (status, figures["solved"], figures["evaluations"]) == (1, False, 8)
    assert "left" in err
    path = maze.HARD.path(refnet.load(out))
    assert maze.HARD.distance(path[-1]) == figures["distance"]
    line = pictures(page)["Where the robots ended"].find("{*}polyline")
    assert len(line.get("points").split()) == len(path)


@pytest.mark.parametrize("method", [[], ["--fitness"]])
def test_a_solved_maze_gives_status_0(monkeypatch, method):
    easy = maze.MEDIUM._replace(goal=(50.0, 22.0))
    monkeypatch.setattr("refnet.cli.maze.MEDIUM", easy)
    status, text, _ = cli("maze", "--seed", 1, "--set", "size=20", *method)
    assert status == 0
    assert ": solved after" in text


def test_the_maze_resumes_its_own_run_and_no_other(tmp_path):
    whole, half = tmp_path / "whole.json", tmp_path / "half.json"
    cli("maze", *TINY, "--generations", 4, "--checkpoint", whole)
    cli("maze", *TINY, "--generations", 2, "--checkpoint", half)
    resume = ["--generations", 4, "--resume", half, "--checkpoint", half]
    for other in (["--hard"], ["--fitness"], ["--seed", 2], ["--set", "size=5"]):
        status, _, err = cli("maze", *resume, *other)
        assert status == 2
        assert "half.json" in err
    cli("maze", *resume, "--workers", 2)
    assert half.read_text() == whole.read_text()


def test_the_boxes_report_the_network_that_they_save(tmp_path, monkeypatch):
    # A field of 5 by 5 is much faster: 33 by 33 would need 1.2 million CPPN calls.
    monkeypatch.setattr(boxes, "SIDE", 5)
    monkeypatch.setattr("refnet.pictures.boxes.SIDE", 5)
    monkeypatch.setattr(boxes, "TRAINING", boxes.list_training_placements())
    monkeypatch.setattr(boxes_command, "COARSE", boxes_command.substrate(1))
    monkeypatch.setattr(boxes, "TEST_PLACEMENTS", 3)
    out, cppn, page = tmp_path / "a.json", tmp_path / "b.json", tmp_path / "c.html"
    files = ["--out", out, "--cppn", cppn, "--report", page]
    status, text, err = cli("boxes", *TINY, "--generations", 1, *files)
    figures = json.loads(text)
    assert (status, figures["solved"]) == (1, False)
    assert "left" in err
    assert boxes.error(refnet.load(out)) == figures["error"]
    assert boxes_command.error(refnet.load(cppn)) == figures["error"]
    assert "Weights into three outputs, in a field of 15 by 15" in pictures(page)


@pytest.mark.parametrize("command, wrong", [("maze", "true"), ("boxes", "false")])
def test_the_setting_minimize_cannot_be_changed(command, wrong):
    status, _, err = cli(command, *TINY, "--set", f"minimize={wrong}")
    assert status == 2
    assert "minimize" in err
