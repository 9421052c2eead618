"""Warnings that travel inside a result."""

from dataclasses import dataclass

# Most serious first: outputs list warnings in this order.
WARNING_CODES = (
    "errors",
    "confounded",
    "implausible",
    "duplicate",
    "sample-level",
    "strata-disagree",
    "mixed",
    "unmatched",
    "aggregates",
    "few-runs",
    "not-interleaved",
    "drift",
    "estimated",
    "timeouts",
    "warmup",
    "multimodal",
    "outliers",
    "coarse",
    "thin-tail",
    "skipped",
)


@dataclass(frozen=True)
class Caveat:
    """One warning: what was seen and what to do about it.

    Attributes
    ----------
    code
        One of `WARNING_CODES`.
    message
        A sentence or two for people.
    rows, runs
        The names of all the comparison rows and runs concerned; the message may name fewer.
    """

    code: str
    message: str
    rows: tuple[str, ...] = ()
    runs: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"

    def to_dict(self) -> dict[str, str | list[str]]:
        named = {"rows": list(self.rows), "runs": list(self.runs)}
        return {"code": self.code, "message": self.message, **named}


class RrbstatsWarning(UserWarning):
    """Carries a `Caveat` through Python's warnings, for results that cannot hold one."""

    def __init__(self, caveat: Caveat) -> None:
        super().__init__(caveat)
        self.caveat = caveat
