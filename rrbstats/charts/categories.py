"""The axis of named groups that bars, strips and boxes share: upright if the names fit."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes

from rrbstats.model import UsageError

from .canvas import Canvas
from .grid import SPOILT, Cell, Grid, Key, name_of
from .lettering import LEADING, most_lines, widest, widest_word, wrapped
from .scales import Along, Ruler, axis_of, set_numbers, set_title

_SMALLEST_LABEL = 4.5


class Categories:
    """Places cells side by side. Positions count groups from 0; lengths are in points.

    Attributes
    ----------
    along, across
        The value axis and the axis of names.
    thickness
        The share of a group's slot that each of its cells has.
    length
        About how long the value axis is.
    """

    def __init__(
        self,
        canvas: Canvas,
        grid: Grid,
        horizontal: bool | None,
        *,
        values: Mapping[Cell, float],
        least: float,
    ) -> None:
        """`least` is the room that one cell needs, in ems; `values` serve to sort by."""
        self._canvas, self._grid = canvas, grid
        self._keys = _best_first(grid, values) if grid.by_value else grid.levels["x"]
        names = [name_of(key) if key else "" for key in self._keys]
        size, hues = canvas.style.small, len(grid.levels["hue"])
        # Where no group has two cells, colour only restates the name and needs no room.
        self._dodged = len({(c.keys["col"], c.keys["x"]) for c in grid.cells}) < len(grid.cells)
        self._abreast = hues if self._dodged else 1
        self.thickness = (0.84 if self._dodged else 0.68) / self._abreast
        needed = least * size / self.thickness
        # Empty slots at the sides keep a lone upright bar from filling the page.
        self._spare = max(0, 3 - len(names) * self._abreast) / 2
        slots = len(names) + 2 * self._spare

        def fits() -> bool:
            slot = canvas.plot_width / slots
            lines = most_lines(wrapped(name, slot - 0.5 * size, size) for name in names)
            return slot >= needed and widest_word(names, size) <= slot - 0.5 * size and lines <= 2

        if not fits() and horizontal is not True:
            canvas.stack()
        self.horizontal = not fits() if horizontal is None else horizontal
        self.along: Along = "x" if self.horizontal else "y"
        self.across: Along = "y" if self.horizontal else "x"
        if self.horizontal:
            self._names = [wrapped(name, 0.36 * canvas.room, size) for name in names]
            slot = max(1.2 * needed, (LEADING * most_lines(self._names) + 0.7) * size)
            canvas.depth = max(slot * len(names), 4 * size) + 5 * canvas.style.font
            self.length = canvas.room - widest(self._names, size) - 4 * canvas.style.font
            self._slot = min(slot, canvas.plot_height / len(names))
            self._size = min(size, self._slot / (LEADING * most_lines(self._names)))
        else:
            self._slot, self._size = canvas.plot_width / slots, size
            self._names = [wrapped(name, self._slot - 0.4 * size, size) for name in names]
            self.length = canvas.plot_height
            canvas.depth += LEADING * size * (most_lines(self._names) - 1)
        if min(self._size, self.pitch) < _SMALLEST_LABEL:
            more = "--height" if self.horizontal else "--width"
            raise UsageError(f"{len(grid.cells)} groups do not fit; give the chart more {more}")

    @property
    def pitch(self) -> float:
        """The room that each cell has across the value axis."""
        return self._slot * self.thickness

    def position(self, cell: Cell) -> float:
        shift = self._grid.place(cell, "hue") - (self._abreast - 1) / 2 if self._dodged else 0
        return self._keys.index(cell.keys["x"]) + shift * self.thickness

    def point(self, position: Any, value: Any) -> tuple[Any, Any]:
        """Give x and y."""
        return (value, position) if self.horizontal else (position, value)

    def set_axes(self, ax: Axes, ruler: Ruler, absent: Sequence[Cell], *, log: bool) -> None:
        """Finish a panel of marks that, unlike bars, need not start at zero."""
        limits = ruler.limits(log=ruler.wants_log(log))
        self.write_absences(ax, absent, limits[0])
        title = ruler.title(log=log)
        set_numbers(self._canvas, ax, self.along, title, limits, log=log, length=self.length)
        self.separate(ax)
        self.set_names(ax)

    def separate(self, ax: Axes) -> None:
        """Rule between groups of several cells, for marks that do not touch as bars do."""
        rule = ax.axhline if self.horizontal else ax.axvline
        for index in range(1, len(self._keys) if self._dodged else 0):
            rule(index - 0.5, color=self._canvas.style.grid, linewidth=0.8, zorder=0)

    def set_names(self, ax: Axes) -> None:
        """Draw the axis of names."""
        axis, count = axis_of(ax, self.across), len(self._keys)
        axis.set_ticks(range(count), self._names, parse_math=False, size=self._size)
        axis.set_tick_params(length=0, pad=0.5 * self._size)
        axis.grid(False)
        if self.horizontal:
            ax.set_ylim(count - 0.5, -0.5)
        else:
            ax.set_xlim(-0.5 - self._spare, count - 0.5 + self._spare)
        room = self._canvas.plot_height if self.horizontal else self._canvas.plot_width
        set_title(self._canvas, ax, self.across, self._grid.heading("x"), room)

    def write(self, ax: Axes, cell: Cell, value: float, text: str, **font: Any) -> None:
        """Write beyond a value, or before it if that is negative."""
        gap = (1 if value >= 0 else -1) * 0.3 * font["size"]
        side: dict[str, Any] = {"ha": "left" if gap > 0 else "right", "va": "center_baseline"}
        if not self.horizontal and not font.get("rotation"):
            side = {"ha": "center", "va": "bottom" if gap > 0 else "top"}
        ax.annotate(
            text,
            self.point(self.position(cell), value),
            self.point(0, gap),
            textcoords="offset points",
            annotation_clip=False,
            rotation_mode="anchor",
            **side | font,
        )

    def mark_spoilt(self, ax: Axes, cell: Cell, value: float) -> None:
        """Flag a cell that is drawn from failed runs."""
        if cell.spoilt:
            self.write(ax, cell, value, SPOILT, size=self._canvas.style.small)

    def write_absences(self, ax: Axes, cells: Sequence[Cell], floor: float) -> None:
        """Say why cells have no mark."""
        style = self._canvas.style
        for cell in cells:
            words = "failed" if cell.spoilt else "no data"
            font = {"size": min(style.small, 0.9 * self.pitch), "color": style.muted}
            self.write(ax, cell, floor, words, rotation=0 if self.horizontal else 90, **font)


def _best_first(grid: Grid, values: Mapping[Cell, float]) -> list[Key]:
    """Sort groups by their first cell's value: the best or largest first, and the failed last."""
    ordered = [cell for panel in grid.panels() for cell in panel if cell in values]
    ordered = [cell for cell in ordered if not cell.spoilt]
    sign = 1 if ordered and ordered[0].subject.direction == "lower" else -1
    firsts = {cell.keys["x"]: sign * values[cell] for cell in reversed(ordered)}
    return sorted(grid.levels["x"], key=lambda key: (key not in firsts, firsts.get(key, 0)))
