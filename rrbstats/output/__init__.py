"""Results as text, Markdown, LaTeX, CSV or JSON. A new format is one module and one line."""

from collections.abc import Callable

from rrbstats.model import unknown_choice
from rrbstats.model.tabular import Presentable

from . import delimited, latex, markdown, process, structured, text

_WRITERS: dict[str, Callable[[Presentable], str]] = {
    "text": text.write,
    "markdown": markdown.write,
    "latex": latex.write,
    "csv": delimited.write,
    "json": structured.write,
    "process": process.write,
}

__all__ = ["render"]


def render(result: Presentable, format: str = "text") -> str:
    """Write a comparison, summary, inspection or plan as the command line does.

    `format` is `text`, `markdown`, `latex`, `csv` or `json`; for a summary, `process` too.
    """
    if format not in _WRITERS:
        raise unknown_choice("format", format, _WRITERS)
    return _WRITERS[format](result)
