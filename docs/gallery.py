"""Rebuild docs/images by running the commands in docs/charts.md."""

import os
import re
import shlex
from pathlib import Path

from PIL import Image

from rrbstats.cli import main

ROOT = Path(__file__).resolve().parent.parent


def commands(manual: str) -> list[list[str]]:
    """Give the arguments of each command that writes to docs/images."""
    lines = re.findall(r"^rrbstats (plot .* -o docs/images/\S+)$", manual.replace("\\\n", ""), re.M)
    return [shlex.split(line) for line in lines]


def shrink(picture: Path) -> None:
    """Store a picture with a palette, which takes a third of the space."""
    with Image.open(picture) as full:
        small = full.convert("RGB").quantize(
            255, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE
        )
    small.save(picture, optimize=True)


def rebuild() -> None:
    os.chdir(ROOT)
    Path("docs/images").mkdir(exist_ok=True)
    for arguments in commands(Path("docs/charts.md").read_text(encoding="utf-8")):
        if status := main(arguments, standalone_mode=False):
            raise SystemExit(status)
        shrink(Path(arguments[-1]))
        print(arguments[-1])


if __name__ == "__main__":
    rebuild()
