"""Installs other libraries in separate environments, away from refnet's own."""

import subprocess
import sys
from pathlib import Path

from tests.helpers import ROOT


def environment(name: str, *packages: str) -> Path:
    """Return the python of .venvs/NAME, after installing these packages if needed."""
    folder = ROOT / ".venvs" / name
    python = folder / "bin" / "python"
    record = folder / "packages.txt"
    wanted = "\n".join(packages)
    if not record.exists() or record.read_text() != wanted:
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run([python, *install, *packages], check=True)
        # This comes last, so that an interrupted install is repeated.
        record.write_text(wanted)
    return python


def npm_package(name: str, version: str) -> Path:
    folder = ROOT / ".venvs" / f"{name}-{version}"
    package = folder / "node_modules" / name
    if not package.exists():
        install = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder]
        subprocess.run([*install, f"{name}@{version}"], check=True)
    return package


def neat_python(version: str) -> Path:
    return environment(f"neat-python-{version}", f"neat-python=={version}")


def scikit_learn() -> Path:
    return environment("scikit-learn", "scikit-learn==1.10.0")


def torch() -> Path:
    return environment("torch", "torch==2.16.0")
