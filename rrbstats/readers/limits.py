"""Limits on input, far above real use, so that a wrong file is refused before memory runs out."""

from rrbstats.model import InputError

# Per-request logs are streamed, and a few GB is real.
MOST_DECOMPRESSED_BYTES = 2**35
# Results shrink some tens of times. Past `MOST_WHOLE_BYTES`, a ratio beyond this is no result.
MOST_EXPANSION = 500
# JSON documents, reports and standard input that is not spooled are held in memory.
MOST_WHOLE_BYTES = 2**30
# One-line JSON and wrk's histogram dump run to many MB.
MOST_LINE_CHARACTERS = 2**28
MOST_NESTING = 100
# A row or a number that is a run costs about a kB.
MOST_RUNS = 500_000


def past_limit(what: str, limit: int, remedy: str) -> InputError:
    """Build the error for a size in bytes."""
    size = f"{limit / 2**30:g} GiB" if limit >= 2**30 else f"{limit / 2**20:g} MiB"
    return InputError(f"{what} is past the limit of {size}; {remedy}")
