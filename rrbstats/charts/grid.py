"""The groups that a chart draws, and their names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rrbstats.analysis.subjects import Subject
from rrbstats.model import Results, Run

from .roles import METRIC, Roles
from .styles import Ink, Style

# A group's value of each label in one role.
Key = tuple[str, ...]

SPOILT = "†"
# Labels whose names would tell a reader nothing.
_UNSPOKEN = (METRIC, "side", "folder")


@dataclass(frozen=True, eq=False)
class Cell:
    """One metric of one group: a bar, a bubble or a curve.

    Attributes
    ----------
    keys
        Its place in each role: `x`, `hue`, `col`.
    runs, failed
        The runs to draw, and those over the error tolerance.
    spoilt
        Whether every run failed, so that `runs` are the failed ones.
    """

    keys: Mapping[str, Key]
    subject: Subject
    runs: Results
    failed: tuple[Run, ...]
    spoilt: bool


@dataclass(frozen=True)
class Grid:
    """Every cell, with each role's labels and its groups in order, and notes for the caption."""

    roles: Roles
    levels: Mapping[str, list[Key]]
    cells: tuple[Cell, ...]
    alpha: float
    notes: tuple[str, ...]
    by_value: bool

    def panels(self) -> list[list[Cell]]:
        """Give each panel's cells, along the axes and then by colour."""
        ordered = sorted(self.cells, key=lambda cell: [self.place(cell, r) for r in self.roles])
        return [[c for c in ordered if c.keys["col"] == key] for key in self.levels["col"]]

    def panel_titles(self) -> list[str]:
        def title(key: Key) -> str:
            pairs = zip(self.roles["col"], key, strict=True)
            return ", ".join(v if k in _UNSPOKEN else f"{k}: {name_of((v,))}" for k, v in pairs)

        return [title(key) for key in self.levels["col"]]

    def place(self, cell: Cell, role: str) -> int:
        return self.levels[role].index(cell.keys[role])

    def heading(self, role: str) -> str:
        """Name a role's labels, for an axis or a legend."""
        return ", ".join(label for label in self.roles[role] if label not in _UNSPOKEN)

    def inks(self, style: Style, role: str = "hue") -> dict[Key, Ink]:
        return dict(zip(self.levels[role], style.inks(len(self.levels[role])), strict=True))

    def marked_name(self, role: str, key: Key) -> str:
        """Name a group, with a mark if any of it is drawn from failed runs."""
        spoilt = any(cell.spoilt for cell in self.cells if cell.keys[role] == key)
        return name_of(key) + f" {SPOILT}" * spoilt


def name_of(key: Key) -> str:
    return ", ".join(value or "(none)" for value in key) or "all"


def statistic_name(statistic: str | None) -> str:
    return {"p0": "min", "p100": "max", "value": ""}.get(statistic or "", statistic or "")


def metric_names(subjects: Sequence[Subject]) -> list[str]:
    """Name metrics briefly: by statistic alone if they share a measure."""
    metrics = [subject.metric for subject in subjects]
    brief = [statistic_name(metric.statistic) for metric in metrics]
    alike = len({metric.measure for metric in metrics}) == 1 and all(brief)
    return brief if alike else [metric.name for metric in metrics]
