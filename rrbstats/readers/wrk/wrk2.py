"""wrk2's report: wrk's, with HdrHistogram's percentiles. A run is one invocation."""

import re

from ..source import Source
from . import text
from .text import read

__all__ = ["read", "recognises"]

_SIGNS = re.compile(r"Distribution\s\(HdrHistogram|Thread\scalibration:")


def recognises(source: Source) -> bool:
    # Further into a log, wrk's reader finds the report, and names its format all the same.
    return bool(_SIGNS.search(source.head)) and text.recognises(source)
