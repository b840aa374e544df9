"""The docs' code runs, their links lead somewhere, and their tables match the code."""

import dataclasses
import doctest
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from unittest.mock import patch

import pytest

from refnet import PRESETS
from refnet.functions import ACTIVATIONS, DERIVATIVES
from refnet.functions.own import OWN
from refnet.search.names import NEAT_PYTHON
from tests.helpers import ROOT, cli

PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    *sorted((ROOT / "docs").rglob("*.md")),
]
each_page = pytest.mark.parametrize(
    "page", PAGES, ids=lambda page: str(page.relative_to(ROOT))
)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(
        ROOT / "data", tmp_path / "data", ignore=shutil.ignore_patterns("vectors")
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    # A page may add an activation.
    with patch.dict(ACTIVATIONS), patch.dict(DERIVATIVES), patch.dict(OWN):
        yield


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name
)
def test_python_samples_run(page, folder):
    names = {"__name__": "sample"}
    for block in blocks(page, "python"):
        exec(compile(block, page.name, "exec"), names)
    for name, function in list(names.items()):
        if name.startswith("test_"):
            function()


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "pycon")], ids=lambda p: p.name
)
def test_sessions_print_what_they_show(page, folder):
    session = "\n".join(blocks(page, "pycon"))
    sample = doctest.DocTestParser().get_doctest(session, {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner().run(sample)
    assert attempted and not failed


def quick_commands(page):
    """The refnet commands in `sh` blocks, unless a comment gives a running time."""
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    slow = re.compile(r"#.*\b(minutes?|hours?|seconds)\b")
    return [
        line
        for line in lines
        if line.startswith("python -m refnet") and not slow.search(line)
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [p for p in PAGES if quick_commands(p)], ids=lambda p: p.name
)
def test_commands_run(page, folder):
    shutil.copytree(ROOT / "docs", "docs")
    for line in quick_commands(page):
        line = line.replace("python ", f"{shlex.quote(sys.executable)} ")
        done = subprocess.run(line, shell=True, capture_output=True, text=True)
        assert done.returncode == 0 or (done.returncode == 1 and "status 1" in line), (
            done.stderr
        )


def make_anchor(heading):
    """As GitHub does: drop link targets and punctuation, and join words by hyphens."""
    return re.sub(r"\]\(.*?\)|[^\w -]", "", heading.lower()).replace(" ", "-")


@each_page
def test_links_lead_to_files_headings_and_functions(page):
    for label, target, anchor in re.findall(
        r"\[([^]]*)\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if (
            path.suffix == ".py"
            and re.fullmatch(r"`[\w.]+`", label)
            and ".py" not in label
        ):
            name = label.strip("`").split(".")[-1]
            assert re.search(rf"(def|class) {name}\b", path.read_text()), label
        elif anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in map(make_anchor, headings)


def test_the_settings_table_has_each_presets_values():
    rows = re.findall(
        r"^\| `(\w+)` \| (.*?) \| (.*?) \|",
        (ROOT / "docs/settings.md").read_text(),
        re.M,
    )
    documented = {
        name: (eval(default), eval(paper or default)) for name, default, paper in rows
    }
    default, paper = (
        dataclasses.asdict(PRESETS[name]) for name in ("default", "paper")
    )
    assert documented == {name: (default[name], paper[name]) for name in default}


def test_the_readme_shows_what_xor_prints():
    command, shown = blocks(ROOT / "README.md", "console")[0].split("\n", 1)
    assert cli(*command.removeprefix("$ python -m refnet ").split()).out == shown


def test_the_game_loop_example(capsys):
    runpy.run_path(ROOT / "docs/examples/game_loop.py")
    assert "whole course" in capsys.readouterr().out


def test_the_fine_tuning_example(capsys):
    runpy.run_path(ROOT / "docs/examples/fine_tune.py")
    before, after = (
        float(line.split()[-1]) for line in capsys.readouterr().out.splitlines()
    )
    assert after < before / 2


def test_the_neat_python_page_has_each_name_that_gets_a_hint():
    page = (ROOT / "docs/neat-python.md").read_text()
    table = page.partition("## Config names")[2]
    firsts = " ".join(re.findall(r"^\| (.*?) \|", table, re.M))
    assert set(re.findall(r"`(\w+)`", firsts)) == set(NEAT_PYTHON)
