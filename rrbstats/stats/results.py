"""The values that the statistical functions return."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Interval = tuple[float, float]


@dataclass(frozen=True)
class Outcome:
    """The result of a two-sided test. A field that the data cannot give is None.

    Attributes
    ----------
    statistic
        t, U or V.
    p_value
        The chance of a result this far out, if nothing changed.
    estimate, interval
        Candidate minus baseline, on the scale of the values given. An end may be infinite.
    df
        Degrees of freedom, for t tests.
    """

    statistic: float | None
    p_value: float | None
    estimate: float | None = None
    interval: Interval | None = None
    df: float | None = None
