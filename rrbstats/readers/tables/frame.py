"""A pandas DataFrame, read as a long or wide table."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from rrbstats.model import InputError, Run

from .cells import Column, Table, cleaned
from .headings import parse_heading
from .runs import runs_in

if TYPE_CHECKING:
    import pandas as pd

SOURCE_NAME = "DataFrame"


def read_frame(frame: "pd.DataFrame") -> Iterable[Run]:
    """Give a DataFrame's runs. Named index levels count as columns; rows are counted from 0."""
    levels = [
        (name, frame.index.get_level_values(level).to_series())
        for level, name in enumerate(frame.index.names)
        if name is not None and name not in frame.columns
    ]
    columns = [_column(name, cells) for name, cells in [*levels, *frame.items()]]
    try:
        runs = runs_in(Table(columns, np.arange(len(frame)), noun="row"))
    except InputError as error:
        raise InputError(f"{SOURCE_NAME}: {error}") from error
    return [replace(run, source=run.source or SOURCE_NAME, format="table") for run in runs]


def _column(name: object, cells: "pd.Series[Any]") -> Column:
    header = cleaned(" ".join(map(str, name)) if isinstance(name, tuple) else str(name))
    kind = cells.dtype.kind
    if kind == "m":
        heading = parse_heading(header)
        header = f"{heading.measure} {heading.statistic or ''} (s)"
        return Column(header, cells.dt.total_seconds().to_numpy(float, na_value=np.nan))
    if kind in "iu" and not cells.hasnans:
        return Column(header, cells.to_numpy(np.uint64 if kind == "u" else np.int64))
    if kind == "f":
        # A float32 label is spelt 2.7 only while it stays one.
        width = np.float32 if cells.dtype == np.float32 else np.float64
        numbers = cells.to_numpy(width, na_value=np.nan)
        filled = numbers[~np.isnan(numbers)]
        # A gap turns pandas' integers into floats, but the label is still 4, not 4.0.
        if len(filled) == len(numbers) or (np.abs(filled) > 2**53).any() or (filled % 1).any():
            return Column(header, numbers)
        cells = cells.astype("Int64")
    try:
        codes, distinct = cells.factorize()
    except TypeError:
        codes, distinct = cells.map(str).factorize()
    texts = [str(each) for each in distinct] + [""] * bool((codes < 0).any())
    return Column(header, codes % max(len(texts), 1), texts).mapped(cleaned)
