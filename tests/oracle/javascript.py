"""The JavaScript example with a fault planted in its text, and a seed for its draws."""

import shutil
import subprocess

import pytest

from tests.helpers import ROOT

EXAMPLE = ROOT / "docs" / "example-js"
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="node is not here")


def plant_fault(folder, *edits):
    """A copy of the example. An edit is a file, a text in it, and its replacement."""
    copy = shutil.copytree(EXAMPLE, folder / "example")
    for name, old, new in edits:
        text = (copy / name).read_text()
        assert text.count(old) == 1, old
        (copy / name).write_text(text.replace(old, new))
    return copy


def make_command(folder, seed=1):
    return ["node", f"--random-seed={seed}", str(folder / "adapter.js")]


def write_log(folder, kind, count, path, seed=1):
    words = ["node", f"--random-seed={seed}", folder / "log.js", kind, str(count)]
    with open(path, "w") as file:
        subprocess.run(words, stdout=file, check=True)
    return path
