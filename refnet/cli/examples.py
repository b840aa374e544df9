"""Copy the tour, the other docs, the examples and the test vectors to a new folder.
The commands in the docs then work in that folder, as they do in a clone of refnet.
"""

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
        raise RefnetError(f"{folder}: already exists; give the name of a new folder")
    try:
        # Copy to a temporary folder first, so that a failure leaves no partial copy.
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
    """Copy docs/ and data/, and point the docs' source links to this package."""
    # Installation puts the folders inside the package (see setup.cfg). In a clone they
    # are next to the package.
    home = PACKAGE if (PACKAGE / "docs").is_dir() else PACKAGE.parent
    caches = shutil.ignore_patterns("__pycache__")
    for name in FOLDERS:
        shutil.copytree(home / name, folder / name, ignore=caches)
    for page in folder.glob("docs/*.md"):
        text = page.read_text(encoding="utf-8")
        relinked = text.replace(LINK_TO_SOURCE, f"]({PACKAGE.as_uri()}/")
        page.write_text(relinked, encoding="utf-8")
