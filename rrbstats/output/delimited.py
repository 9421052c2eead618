"""CSV that a spreadsheet opens without running anything."""

import csv
import io
import re
from collections.abc import Sequence
from typing import Any

from rrbstats.model.tabular import Tabular

# Text that a spreadsheet would run gets a leading apostrophe, which the table reader removes.
# Text that already looks guarded gets another, so that the removal is exact.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def write_records(records: Sequence[dict[str, Any]]) -> str:
    lines = []
    for row in [list(records[0]), *(record.values() for record in records)] if records else []:
        # With its usual line end, the writer also quotes a lone carriage return.
        csv.writer(text := io.StringIO()).writerow(map(_cell, row))
        lines.append(text.getvalue().removesuffix("\r\n") + "\n")
    return "".join(lines)


def write(result: Tabular) -> str:
    return write_records(result.to_records())
