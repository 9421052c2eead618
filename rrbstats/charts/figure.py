"""The figure that charts return, and writing it to a file."""

import io
import os
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rrbstats.model import UsageError
from rrbstats.model.files import write_atomically

from .options import DPI, Drawn
from .styles import Style, style_named

# Dates are left out, so that the same chart is always the same bytes.
_METADATA: dict[str, dict[str, None]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}
_NOTEBOOK_DPI = 90


class Chart(Figure):
    """A figure that keeps its style when it is saved or shown, whatever the settings are then."""

    style: Style = style_named(None)
    description = ""

    def savefig(self, fname: Any, **options: Any) -> None:
        options.setdefault("dpi", DPI)
        with self.style.applied():
            super().savefig(fname, **options)

    def _ipython_display_(self) -> None:
        # Not `_repr_png_`, which the inline backend would overrule with a cropped picture.
        from IPython.display import display

        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=1.5 * _NOTEBOOK_DPI, metadata=_METADATA["png"])
        display(  # type: ignore[no-untyped-call]
            {"image/png": picture.getvalue(), "text/plain": f"<Chart: {self.description}>"},
            metadata={"image/png": {"width": round(self.get_figwidth() * _NOTEBOOK_DPI)}},
            raw=True,
        )


def format_of(path: Path) -> str:
    """Tell a picture's format from its name."""
    ending = path.suffix.lower().removeprefix(".")
    if ending not in _METADATA:
        raise UsageError(f"{path} names no picture format; end it with .png, .svg or .pdf")
    return ending


def to_bytes(chart: Drawn, format: str) -> bytes:
    """Give the picture's file. Axes stand for the whole figure that holds them."""
    figure: Any = chart.figure.figure if isinstance(chart, Axes) else chart
    file = io.BytesIO()
    with style_named(None).applied():
        figure.savefig(file, format=format, dpi=DPI, metadata=_METADATA[format])
    return file.getvalue()


def save(chart: Drawn, path: str | os.PathLike[str]) -> None:
    """Write a chart at its exact size, with fonts embedded, and the same bytes every time.

    Parameters
    ----------
    chart
        What a chart function returned, or any other matplotlib Figure or Axes.
    path
        A name that ends in `.png`, `.svg` or `.pdf`.
    """
    write_atomically(Path(path), to_bytes(chart, format_of(Path(path))))
