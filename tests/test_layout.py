"""The paper's algorithm is the base, and everything else is its client."""

import ast
import re
import subprocess
import sys

import pytest

from refnet.search.settings import ADDITIONS
from tests.helpers import ROOT

PACKAGE = ROOT / "refnet"
# A part may import those before it.
BASE = ["errors", "watching", "disk", "rng", "functions", "network", "parameters"]
ALGORITHMS = ["neat", "backprop", "search", "evolution", "pruning", "variants"]
CLIENTS = [
    "tables",
    "tasks",
    "files",
    "pictures",
    "reporting",
    "export",
    "oracle",
    "cli",
]
ORDER = BASE + ALGORITHMS + CLIENTS
EXCEPTIONS = {
    ("network.py", "pictures"),  # Jupyter's hook
    ("evolution/checkpoints.py", "files"),
}


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text())):
        names = []
        if isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        yield from (name.split(".")[1] for name in names if name.startswith("refnet."))


@pytest.mark.parametrize("part", ORDER)
def test_imports_point_one_way(part):
    paths = [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]
    allowed = {*ORDER[: ORDER.index(part) + 1], "__version__"}
    if part == "backprop":
        allowed.remove("neat")
    found = {
        (path.relative_to(PACKAGE).as_posix(), other)
        for path in paths
        for other in imported_parts(path)
        if other not in allowed
    }
    assert paths and found <= EXCEPTIONS


def test_every_part_has_its_place():
    parts = {path.stem for path in PACKAGE.iterdir() if path.name != "py.typed"}
    assert {part for part in parts if not part.startswith("_")} == set(ORDER)


def test_neat_names_no_addition():
    words = [*ADDITIONS, "leader", "side node", "restart", "home", "search/"]
    for path in PACKAGE.glob("neat/*.py"):
        assert not re.findall(rf"\b({'|'.join(words)})\b", path.read_text()), path


def test_import_refnet_loads_only_the_library():
    code = "import refnet, sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert "refnet.neat" in loaded
    assert not re.findall(r"refnet\.(tables|oracle|pictures|cli|export|tasks)", loaded)
