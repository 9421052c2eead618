"""From a path, folder or glob to the files that it stands for."""

import glob
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rrbstats.model import InputError
from rrbstats.model.labels import version_key


class Found(NamedTuple):
    """A file, and whether the user named it (a file that was only found may be skipped)."""

    path: Path
    named: bool


def find_files(argument: str) -> list[Found]:
    """List an argument's files. A folder's own files come before those of its subfolders."""
    path = Path(os.path.expanduser(argument))  # noqa: PTH111 - Path.expanduser raises on "~x"
    if argument and os.path.exists(path):  # noqa: PTH110 - Path.exists raises on long names
        if not path.is_dir():
            return [Found(path, named=True)]
        matches = [path]
    else:
        globbed = glob.glob(str(path), recursive=True) if argument else []  # noqa: PTH207
        matches = [Path(match) for match in sorted(globbed, key=version_key)]
    if not matches:
        cause = "matches no file" if glob.has_magic(argument) else "no such file or folder"
        raise InputError(f"{argument or repr(argument)}: {cause}; check the path")
    visited: set[Path] = set()
    files = [file for match in matches for file in _walk(match, visited)]
    if not files:
        raise InputError(f"{argument}: holds no files; give a folder of results")
    return [Found(file, named=False) for file in files]


def _walk(path: Path, visited: set[Path]) -> Iterator[Path]:
    if not os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises where access is denied
        # A dangling link is kept, to be reported. A pipe or a socket would block.
        if os.path.isfile(path) or not os.path.exists(path):  # noqa: PTH110, PTH113
            yield path
        return
    if (real := path.resolve()) in visited:
        return
    visited.add(real)
    try:
        entries = [entry for entry in path.iterdir() if not _is_hidden(entry)]
    except OSError as error:
        raise InputError(f"{path}: cannot be listed: {error.strerror}") from error
    entries.sort(key=lambda entry: (os.path.isdir(entry), version_key(entry.name)))  # noqa: PTH112
    for entry in entries:
        yield from _walk(entry, visited)


def _is_hidden(path: Path) -> bool:
    return path.name.startswith(".") or path.name in ("__MACOSX", "Thumbs.db", "desktop.ini")
