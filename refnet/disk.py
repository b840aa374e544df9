"""Read text files up to a size limit, and write text files atomically."""

from __future__ import annotations

import os
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Callable, Union

from refnet.errors import RefnetError

PathLike = Union[str, "os.PathLike[str]"]
# A file is read in pieces of this many bytes, because a pipe has no size to check
# first.
PIECE = 2**20
ENCODING_ADVICE = "give --encoding, such as cp1252 (Excel) or utf-16 (PowerShell)"


def read_text(
    path: PathLike,
    limit: int,
    encoding: str | None = None,
    opener: Callable[[PathLike, str], Any] = open,
) -> str:
    """Return a file's text without any byte order mark. `limit` is a size in bytes.

    `encoding` is the value of --encoding, or None for a file that must be UTF-8.
    `opener` may be `gzip.open`.
    """
    data = bytearray()
    try:
        with opener(path, "rb") as file:
            while max(os.fstat(file.fileno()).st_size, len(data)) <= limit:
                piece = file.read(PIECE)
                if not piece:
                    return data.decode(encoding or "utf-8").removeprefix("\ufeff")
                data += piece
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise RefnetError(f"{path}: cannot be read: {reason}") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        fault = f"not {(encoding or 'utf-8').upper()} text"
        advice = ENCODING_ADVICE if encoding else "save the file as UTF-8"
        raise RefnetError(f"{path}, line {line}: {fault}; {advice}") from None
    except (LookupError, UnicodeError):
        raise RefnetError(f"unknown encoding {encoding!r}; {ENCODING_ADVICE}") from None
    raise RefnetError(
        f"{path}: the file is larger than the limit of {limit / 1e6:g} MB"
    )


def require_writable(path: PathLike) -> None:
    """Raise an error now if a path cannot be written, so that no work is lost later."""
    with open_draft(path):
        pass


def write_text(path: PathLike, text: str) -> None:
    """Write a file atomically: the path always holds either the old or the new text."""
    with open_draft(path) as draft:
        with draft.open(
            "w", encoding="utf-8", errors="backslashreplace", newline=""
        ) as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, os.path.realpath(path))


@contextmanager
def open_draft(path: PathLike) -> Iterator[Path]:
    """Create an empty temporary file that can replace the file at `path`.

    The temporary file is deleted after the `with` block, unless it was renamed.
    """
    if not os.fspath(path):
        raise RefnetError("the name of a file to write is empty")
    # For a symbolic link, replace the file that it points to, and keep the link.
    target = Path(os.path.realpath(path))
    draft = target.parent / f".refnet-{os.urandom(6).hex()}.tmp"
    try:
        mode = get_file_mode(Path(path), target.parent)
        try:
            draft.touch(exist_ok=False)
            if mode is not None:
                draft.chmod(mode)
            yield draft
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        reason = error.strerror or error
        raise RefnetError(f"{path}: cannot be written: {reason}") from None


def get_file_mode(path: Path, folder: Path) -> int | None:
    """Return the permissions of the file to replace, or None if there is no file."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        if not folder.is_dir():
            raise OSError("its folder does not exist") from None
        return None
    if stat.S_ISDIR(mode):
        raise OSError("it is a folder")
    if not stat.S_ISREG(mode):
        raise OSError("it is not a regular file")
    if not os.access(path, os.W_OK):
        raise OSError("permission denied")
    return stat.S_IMODE(mode)
