"""From label columns to labels, mending or refusing what would split a side unseen."""

import re

import numpy as np

from rrbstats.model import Caveat, InputError
from rrbstats.model.labels import role_of
from rrbstats.model.text import listing
from rrbstats.model.tidy import LABEL_PREFIX

from .cells import Column, Table
from .headings import plain_name


def label_columns(
    table: Table, columns: list[Column], *, verbatim: bool
) -> tuple[dict[str, Column], list[Caveat]]:
    """Give the labels by name. Those of an export are `verbatim`: no person typed them."""
    labels: dict[str, Column] = {}
    warnings = []
    for column in columns:
        name = (column.header if verbatim else plain_name(column.header)).removeprefix(LABEL_PREFIX)
        name = name or f"column{table.columns.index(column) + 1}"
        if name in labels:
            raise InputError(f"has two columns named {name!r}; rename or remove one")
        labels[name] = column
        if verbatim or role_of(name) == "accident":
            continue
        _refuse_merged_cells(table, column)
        if usual := _usual_spellings(column):
            labels[name] = column.mapped(lambda text, usual=usual: usual.get(text, text))  # type: ignore[misc]
            changes = listing(f"{odd!r} as {text!r}" for odd, text in usual.items())
            message = f"In the {name} column, {changes} was read alike. If they differ, rename one."
            warnings.append(Caveat("mixed", message))
    return labels, warnings


def _usual_spellings(column: Column) -> dict[str, str]:
    """Map `Baseline` to `baseline` if that is the commoner. `-O` and `-o` stay apart."""
    alike: dict[str, list[int]] = {}
    for code, text in enumerate(column.texts):
        restyled = text in (text.lower(), text.upper(), text.capitalize(), text.title())
        if restyled and re.match(r"[^\W\d]{2}", text):
            alike.setdefault(plain_name(text).rstrip("."), []).append(code)
    clashes = [codes for codes in alike.values() if len(codes) > 1]
    counts = np.bincount(column.codes) if clashes else np.empty(0)
    usual = {code: max(codes, key=lambda each: counts[each]) for codes in clashes for code in codes}
    return {column.texts[odd]: column.texts[code] for odd, code in usual.items() if odd != code}


def _refuse_merged_cells(table: Table, column: Column) -> None:
    """A spreadsheet's merged cell is saved in its first row only."""
    if "" not in column.texts or len(column.texts) < 3:
        return
    filled = np.flatnonzero(column.where(bool))
    each_heads_blanks = filled[0] == 0 and (np.diff(filled, append=len(table)) > 1).all()
    if each_heads_blanks and len(filled) == len(column.texts) - 1:
        complaint = f"could mean {column[0]!r} again, or no value; fill in every row"
        raise table.fault(1, column, complaint)
