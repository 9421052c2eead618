"""The styles, and the colour, marker, dashes and hatching of each group."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import matplotlib.style
from matplotlib import colormaps, font_manager
from matplotlib.colors import to_hex

from rrbstats.model import unknown_choice

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
_ON_WHITE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#555555")
_ON_DARK = ("#56b4e9", "#e69f00", "#2fbf94", "#cc79a7", "#f0e442", "#e8702a", "#cccccc")
# Neighbours differ in lightness too, so that they survive a greyscale printer.
_IN_PRINT = ("#004488", "#ddaa33", "#bb5566", "#6699cc", "#666666", "#aaaaaa", "#117733")
_MARKERS = "os^DvP<h>p*d"
_DASHES = ((), (4, 1.5), (1.2, 1.2), (5, 1.3, 1.2, 1.3), (8, 2))
_HATCHES = ("", "////", "....", "\\\\\\\\", "xxxx", "----")
# For scripts that DejaVu Sans, which comes with matplotlib, does not cover.
_FALLBACK_FONTS = ("Noto Sans CJK JP", "Hiragino Sans", "Microsoft YaHei", "Arial Unicode MS")
_SMALLEST_FONT = 7.0


@dataclass(frozen=True)
class Ink:
    """How one group is drawn."""

    colour: str
    marker: str = "o"
    dashes: tuple[float, ...] = ()
    hatch: str = ""

    @property
    def line(self) -> dict[str, Any]:
        return {"color": self.colour, "linestyle": (0, self.dashes) if self.dashes else "-"}


@dataclass(frozen=True)
class Style:
    """Sizes and colours. `width` is in inches and `font` in points."""

    width: float
    font: float
    aspect: float = 0.52
    colours: tuple[str, ...] = _ON_WHITE
    text: str = "#1f2328"
    muted: str = "#59636e"
    grid: str = "#e4e7eb"
    background: str = "#ffffff"
    better: str = "#0072b2"
    worse: str = "#d55e00"
    patterned: bool = False
    dark: bool = False

    @property
    def small(self) -> float:
        return max(0.85 * self.font, min(self.font, 6.5))

    def at_width(self, width: float) -> "Style":
        """Give the style at another width, with smaller type if that is much narrower."""
        font = min(self.font, max(_SMALLEST_FONT, 1.4 * self.font * width / self.width))
        return replace(self, width=width, font=font)

    def inks(self, count: int) -> list[Ink]:
        """Give each of `count` groups its ink. Too many for the palette get a ramp, in order."""
        crowded = count > len(self.colours)
        start, reach = (0.3, 0.7) if self.dark else (0.0, 0.88)
        return [
            Ink(
                to_hex(colormaps["viridis"](start + reach * index / (count - 1)))
                if crowded
                else self.colours[index],
                _MARKERS[index % len(_MARKERS)],
                _DASHES[index % len(_DASHES)] if self.patterned or crowded else (),
                _HATCHES[index % len(_HATCHES)] if self.patterned else "",
            )
            for index in range(count)
        ]

    def applied(self) -> AbstractContextManager[None]:
        """Put this style in place of the user's matplotlib settings, for a `with` block."""
        return matplotlib.style.context(["default", dict(self._settings())])

    def _settings(self) -> Mapping[str, Any]:
        stroke = self.font / 10
        shared = {
            "text.color axes.labelcolor xtick.labelcolor ytick.labelcolor": self.text,
            "axes.edgecolor xtick.color ytick.color": self.muted,
            "figure.facecolor axes.facecolor": self.background,
            "font.size axes.labelsize axes.titlesize": self.font,
            "xtick.labelsize ytick.labelsize": self.small,
            "legend.fontsize legend.title_fontsize": self.small,
            "axes.linewidth grid.linewidth xtick.major.width ytick.major.width": 0.7 * stroke,
            "axes.spines.top axes.spines.right legend.frameon text.parse_math": False,
        }
        return {name: value for names, value in shared.items() for name in names.split()} | {
            "font.family": _fonts(),
            # Hinting would make text wider in a PNG than in a PDF.
            "text.hinting": "no_hinting",
            "axes.axisbelow": True,
            "axes.titlelocation": "left",
            "grid.color": self.grid,
            "lines.linewidth": 1.6 * stroke,
            "lines.markersize": 4.8 * stroke,
            "hatch.linewidth": 0.5,
            "legend.borderpad": 0,
            "legend.borderaxespad": 0,
            "legend.columnspacing": 1.4,
            "legend.handletextpad": 0.5,
            "pdf.fonttype": 42,
            "svg.hashsalt": "rrbstats",
        }


STYLES = {
    "blog": Style(width=8, font=11),
    "paper": Style(5.5, 8.5, colours=_IN_PRINT, text="#000000", muted="#444444", patterned=True),
    "slides": Style(width=12, font=18, aspect=0.42),
    "dark": Style(
        width=8,
        font=11,
        colours=_ON_DARK,
        text="#e6edf3",
        muted="#a3adb8",
        grid="#30363d",
        background="#0d1117",
        better="#56b4e9",
        worse="#e69f00",
        dark=True,
    ),
}


def style_named(name: str | None) -> Style:
    if name is not None and name not in STYLES:
        raise unknown_choice("style", name, STYLES)
    return STYLES[name or "blog"]


@cache
def _fonts() -> list[str]:
    installed = set(font_manager.get_font_names())
    return ["DejaVu Sans", *(name for name in _FALLBACK_FONTS if name in installed)]
