"""The page: title, legend, panels and caption, each with room of its own."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Literal

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import ScaledTranslation

from rrbstats.model import UsageError

from .figure import Chart
from .grid import Grid
from .legends import Swatch, add_legend, block
from .lettering import wrapped
from .options import Drawn, LookKeywords, inches
from .styles import Style, style_named

_MOST_PANELS = 36
# Sizes in ems: the narrowest useful panel, and what its ticks and axis title take.
_PANEL_WIDTH, _AXIS_ROOM = 17, 5
_TALLEST_POINTS = 150 * 72


class Canvas:
    """Lays a chart out. Lengths are in points.

    Attributes
    ----------
    room
        The width of one panel, with its ticks and titles.
    depth
        The height of one panel; a chart may raise it before it calls `panels`.
    """

    def __init__(self, look: LookKeywords, style: Style, titles: Sequence[str]) -> None:
        if len(titles) > _MOST_PANELS:
            raise UsageError(f"{len(titles)} panels are too many to read; select some with --where")
        self.look, self.style, self._titles = look, style, titles
        self._width, self._margin = 72 * style.width, 0.6 * style.font
        fitting = max(1, int(self._width // (_PANEL_WIDTH * style.font)))
        self._rows = math.ceil(len(titles) / fitting)
        self.columns = math.ceil(len(titles) / self._rows)
        self.room = (self._width - 2 * self._margin) / self.columns
        self.depth = max(style.aspect * self._width / self.columns**0.5, 19 * style.font)
        self._height = None if (height := look.get("height")) is None else inches(height, "height")
        self._given = look.get("ax")
        self._figure = Chart(figsize=(style.width, 1), dpi=72)
        self._figure.style = style
        FigureCanvasAgg(self._figure)
        self.companions: list[Axes] = []

    @property
    def plot_width(self) -> float:
        """About how wide a panel's data area is, beside an ordinary value axis."""
        return self.room - _AXIS_ROOM * self.style.font

    @property
    def plot_height(self) -> float:
        """About how tall a panel's data area is."""
        font = self.style.font
        if self._given is not None:
            return float(72 * self._given.bbox.height / self._given.figure.dpi)
        depth = (72 * self._height - 6 * font) / self._rows if self._height else self.depth
        return max(depth - _AXIS_ROOM * font, 6 * font)

    @property
    def is_sized(self) -> bool:
        """Whether the caller fixed the height, so that `depth` has no say."""
        return self._height is not None or self._given is not None

    def stack(self) -> None:
        """Put the panels one under another, for those that need the whole width."""
        self.room *= self.columns
        self._rows, self.columns = len(self._titles), 1

    def panels(self, companion: Literal["right", "below"] | None = None) -> list[Axes]:
        """Make the axes. A companion is a smaller plot that shares one of its panel's axes."""
        if self._given is not None:
            if companion or len(self._titles) > 1:
                raise UsageError("this chart needs several panels; drop ax=, or select one panel")
            return [self._given]
        across, down = 1 + (companion == "right"), 1 + (companion == "below")
        grid = self._figure.add_gridspec(
            self._rows * down,
            self.columns * across,
            width_ratios=[2, 1][:across] * self.columns,
            height_ratios=[2, 1.2][:down] * self._rows,
        )
        made = []
        for index, title in enumerate(self._titles):
            row, column = index // self.columns * down, index % self.columns * across
            made.append(ax := self._figure.add_subplot(grid[row, column]))
            room = self.plot_width * (0.6 if companion == "right" else 0.9)
            ax.set_title(wrapped(title, room, self.style.font))
            if companion:
                shared = {"sharey" if companion == "right" else "sharex": ax}
                place = grid[row + down - 1, column + across - 1]
                self.companions.append(self._figure.add_subplot(place, **shared))
        return made

    def finish(self, *caption: str, grid: Grid | None = None, swatch: Swatch = block) -> Drawn:
        """Add the title, the caption, and the grid's legend and notes; then fix the layout."""
        notes = grid.notes if grid else ()
        words = " ".join(filter(None, [*caption, *notes, self.look.get("note")]))
        title, style = self.look.get("title") or "", self.style
        coloured = grid if grid and grid.roles["hue"] else None
        if self._given is not None:
            if coloured:
                room = self.plot_width / 2
                add_legend(self._given, style, coloured, swatch, room, borderaxespad=0.5)
            return self._finish_given(self._given, title, words)
        figure, room = self._figure, self._width - 2 * self._margin
        figure.description = title or words
        top = self._margin
        if title:
            lines = wrapped(title, 0.98 * room, 1.2 * style.font, bold=True)
            font: dict[str, Any] = {"size": 1.2 * style.font, "weight": "bold", "va": "top"}
            top += self._tall(figure.text(0, 1, lines, transform=self._inset(-top), **font))
        if coloured:
            place = {"bbox_to_anchor": (0, 1), "bbox_transform": self._inset(-top)}
            top += self._tall(
                add_legend(figure, style, coloured, swatch, room, loc="upper left", **place)
            )
        lines = wrapped(words, 0.98 * room, style.small)
        font = {"size": style.small, "color": style.muted, "va": "bottom"}
        bottom = self._tall(figure.text(0, 0, lines, transform=self._inset(self._margin), **font))
        self._fit(top - self._margin / 2, bottom + self._margin / 2)
        return figure

    def _inset(self, rise: float) -> Any:
        figure = self._figure
        shift = ScaledTranslation(self._margin / 72, rise / 72, figure.dpi_scale_trans)
        return figure.transFigure + shift

    def _tall(self, artist: Artist) -> float:
        return artist.get_window_extent().height + self._margin

    def _fit(self, top: float, bottom: float) -> None:
        needed = top + bottom + self._rows * self.depth
        height = 72 * self._height if self._height else math.ceil(needed / 3.6) * 3.6
        if height > _TALLEST_POINTS:
            raise UsageError("there are too many groups for one chart; select some with --where")
        self._figure.set_size_inches(self.style.width, height / 72)
        side = self._margin / 2 / self._width
        rect = (side, bottom / height, 1 - 2 * side, 1 - (top + bottom) / height)
        pad = self._margin / 2 / 72
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "constrained_layout not applied")
            try:
                # Once, here: a live engine would move things a little at every save.
                ConstrainedLayoutEngine(
                    rect=rect, w_pad=pad, h_pad=pad, hspace=0.06 / self._rows
                ).execute(self._figure)
            except UserWarning:
                raise UsageError(
                    f"the chart does not fit in {self.style.width:.3g} x {height / 72:.3g} inches; "
                    "give it more --width or --height"
                ) from None
        self._figure.set_dpi(100)

    def _finish_given(self, ax: Axes, title: str, words: str) -> Axes:
        style = self.style
        if title:
            ax.set_title(wrapped(title, self.plot_width, style.font), parse_math=False)
        ax.annotate(
            wrapped(words, self.plot_width, style.small),
            (0, 0),
            xycoords=("axes fraction", ax.xaxis.label),
            xytext=(0, -self._margin),
            textcoords="offset points",
            va="top",
            size=style.small,
            color=style.muted,
        )
        return ax


@contextmanager
def canvas_for(look: LookKeywords, titles: Sequence[str] = ("",)) -> Iterator[Canvas]:
    """Give a canvas with a panel for each title, with its style in force until the block ends."""
    style = style_named(look.get("style"))
    if (ax := look.get("ax")) is not None:
        if look.get("width") or look.get("height"):
            raise UsageError("with ax=, the size is that of your figure; drop width and height")
        font = float(ax.xaxis.label.get_fontsize())
        style = replace(style, width=ax.bbox.width / ax.figure.dpi + _AXIS_ROOM * font / 72)
        style = replace(style, font=font)
    elif (width := look.get("width")) is not None:
        style = style.at_width(inches(width, "width"))
    with style.applied():
        yield Canvas(look, style, titles)
