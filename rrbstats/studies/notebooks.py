"""Listing the shipped notebooks, and copying them for a user to edit."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from rrbstats.model import UsageError, unknown_choice
from rrbstats.model.files import write_atomically
from rrbstats.model.labels import in_version_order

from .places import NOTEBOOKS

INDEX = "README.md"


def notebook_names() -> list[str]:
    return in_version_order(path.stem for path in NOTEBOOKS.glob("*.ipynb"))


def file_name(name: str) -> str:
    """Give a notebook's file name, or raise an error that lists the notebooks."""
    if (stem := name.removesuffix(".ipynb")) not in (known := notebook_names()):
        raise unknown_choice("notebook", name, known)
    return f"{stem}.ipynb"


def title(name: str) -> str:
    """Give a notebook's first heading."""
    cells = json.loads((NOTEBOOKS / file_name(name)).read_bytes())["cells"]
    return "".join(cells[0]["source"]).partition("\n")[0].lstrip("# ")


@dataclass
class Copied:
    """The files that were new to a folder, and those left alone although they differ."""

    new: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)


def copy_notebooks(folder: Path) -> Copied:
    """Copy the notebooks and their index, never over a file that is there."""
    copied = Copied()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name in (INDEX, *(f"{stem}.ipynb" for stem in notebook_names())):
            target, content = folder / name, (NOTEBOOKS / name).read_bytes()
            if not target.exists() and not target.is_symlink():
                write_atomically(target, content)
                copied.new.append(name)
            elif not target.is_file() or target.read_bytes() != content:
                copied.kept.append(name)
    except OSError as error:
        raise UsageError(
            f"{folder}: cannot hold the notebooks: {error.strerror}; name another folder with --dir"
        ) from error
    return copied
