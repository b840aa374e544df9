"""Copy the tour, the other docs, the examples and the test vectors to a new folder.
The docs' commands then work there as they do in a checkout."""

from __future__ import annotations

import argparse
import shutil
import tempfile
from pathlib import Path

from refnet.errors import RefnetError

PACKAGE = Path(__file__).resolve().parent.parent
FOLDERS = ("docs", "data")
LINK_TO_SOURCE = "](../refnet/"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        default="refnet-examples",
        metavar="FOLDER",
        help="the folder to make (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    folder = Path(args.folder)
    if folder.exists():
        raise RefnetError(f"{folder}: it already exists; name a new folder")
    try:
        # By way of a draft, so that the folder appears whole or not at all.
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch, "draft")
            copy_folders(draft)
            draft.rename(folder)
    except OSError as error:
        cause = error.strerror or error
        raise RefnetError(f"{folder}: cannot be written: {cause}") from None
    print(f"Begin with {folder / 'docs' / 'tour.md'}, and run its code in {folder}.")
    return 0


def copy_folders(folder: Path) -> None:
    # Installing puts them inside the package: see setup.cfg. A checkout has them by it.
    home = PACKAGE if (PACKAGE / "docs").is_dir() else PACKAGE.parent
    caches = shutil.ignore_patterns("__pycache__")
    for name in FOLDERS:
        shutil.copytree(home / name, folder / name, ignore=caches)
    for page in folder.glob("docs/*.md"):
        text = page.read_text(encoding="utf-8")
        relinked = text.replace(LINK_TO_SOURCE, f"]({PACKAGE.as_uri()}/")
        page.write_text(relinked, encoding="utf-8")
