"""What a file's path says about its runs."""

import re
from pathlib import Path

from rrbstats.model import InputError, UsageError

# Ten digits that start with 1 or 2 span 2001 to 2065. Letters beside them suggest a hash.
_EPOCH = re.compile(r"(?<![0-9a-z])[12]\d{9}(?![0-9a-z])", re.IGNORECASE | re.ASCII)
# 2019031512 is a date and an hour far more often than a second in 2033.
_DATE_AND_HOUR = re.compile(r"20[0-3]\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])\d\d")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def timestamp_in(path: Path) -> float | None:
    """Give the epoch seconds in a file's name, if it has exactly one such number."""
    found = [text for text in _EPOCH.findall(path.name) if not _DATE_AND_HOUR.fullmatch(text)]
    return float(found[0]) if len(found) == 1 else None


class PathPattern:
    """Takes labels from the end of a path: `{ruby}/{processes}x{threads}_*.txt`."""

    def __init__(self, pattern: str) -> None:
        self._pattern = pattern
        self._names: list[str] = []
        pieces = re.split(r"(\{[^{}]+\}|\*\*/|\*\*|\*|\?)", pattern.removeprefix("./"))
        expression = "".join(map(self._translate, pieces))
        if not self._names:
            raise UsageError(f"the pattern {pattern!r} names no label; write one as {{name}}")
        self._expression = re.compile(rf"(?:.*/)?{expression}(?:\.gz|\.bz2|\.xz)?")

    def _translate(self, piece: str) -> str:
        if re.fullmatch(r"\{\s*[^{}\s][^{}]*\}", piece):
            name = piece[1:-1].strip()
            if name in self._names:
                return f"(?:\\{self._names.index(name) + 1})"
            self._names.append(name)
            return "([^/]+?)"
        if "{" in piece or "}" in piece:
            raise UsageError(f"the pattern {self._pattern!r} has an unmatched or empty brace")
        return _WILDCARDS.get(piece) or re.escape(piece)

    def labels(self, path: Path) -> dict[str, str]:
        found = self._expression.fullmatch(path.absolute().as_posix())
        if not found:
            raise InputError(f"does not match the pattern {self._pattern!r}")
        return dict(zip(self._names, found.groups(), strict=True))
