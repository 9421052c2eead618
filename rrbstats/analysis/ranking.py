"""Ranking the sides against the best of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .rows import ComparisonRow


@dataclass(frozen=True)
class Place:
    """One side's place. `tied_with_best` says that the data cannot tell it from the best."""

    name: str
    rank: int
    value: float | None
    tied_with_best: bool


@dataclass(frozen=True)
class Ranking:
    """The sides on one metric, best first."""

    metric: str
    labels: Mapping[str, str]
    sides: tuple[Place, ...]


def is_tied(row: ComparisonRow) -> bool:
    """Say whether a side may be as good as the baseline. One that failed is not."""
    return row.verdict != "worse" and row.reason != "errors"


def rankings(rows: Sequence[ComparisonRow]) -> tuple[Ranking, ...]:
    """Gather rows that are already in order of merit, each against its block's best."""
    blocks: dict[object, list[ComparisonRow]] = {}
    for row in rows:
        blocks.setdefault((row.metric, *row.labels.items()), []).append(row)
    return tuple(
        Ranking(
            block[0].metric,
            dict(block[0].labels),
            (
                Place(block[0].baseline, 1, block[0].baseline_value, tied_with_best=True),
                *(
                    Place(row.candidate, rank, row.candidate_value, is_tied(row))
                    for rank, row in enumerate(block, 2)
                ),
            ),
        )
        for block in blocks.values()
    )
