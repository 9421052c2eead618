"""The errors that mean a bad call or bad input. Any other exception is a bug."""

from collections.abc import Iterable
from difflib import get_close_matches

from .text import listing


class RrbstatsError(ValueError):
    """Base of the errors that the command line reports with exit status 2."""


class UsageError(RrbstatsError):
    """The call asks for something that the data or the options cannot give."""


class InputError(RrbstatsError):
    """A file is missing, unreadable or damaged."""


class NotAResultError(InputError):
    """A file is in no known format. Inside a folder it is skipped with a warning."""


def unknown_choice(kind: str, given: str, choices: Iterable[str]) -> UsageError:
    """Build the error for a name that is not among `choices`, with the nearest match."""
    valid = list(choices)
    if not valid:
        return UsageError(f"unknown {kind} {given!r}; there are none to choose from")
    near = get_close_matches(given, valid, n=1)
    hint = f" (did you mean {near[0]!r}?)" if near else ""
    return UsageError(f"unknown {kind} {given!r}{hint}; choose from {listing(valid, most=40)}")
