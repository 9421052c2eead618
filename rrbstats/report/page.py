"""Filling the page's template."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from rrbstats import __version__
from rrbstats.analysis import Comparison
from rrbstats.model import UsageError
from rrbstats.model.document import Table
from rrbstats.model.markup import html_table
from rrbstats.model.text import printable

from .pictures import sections


def html(comparison: Comparison, *, command: str | None = None) -> str:
    """Give the page: verdict, tables, warnings, charts, what differs, and the method.

    It has no scripts and makes no requests. Save it as UTF-8.

    Parameters
    ----------
    comparison
        What `compare` or `compare_by` returned.
    command
        The command line to quote as having made the page.
    """
    if not isinstance(comparison, Comparison):
        raise UsageError("a report takes what compare or compare_by returns")
    environment = Environment(
        loader=PackageLoader("rrbstats.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters["table"] = lambda table: Markup(html_table(table))
    return environment.get_template("page.html").render(
        comparison=comparison,
        document=comparison.to_document(),
        sections=sections(comparison),
        sides=_sides(comparison),
        options=comparison.options,
        tests={row.test for row in comparison.rows if row.p_value is not None},
        command=command,
        version=__version__,
    )


def _sides(comparison: Comparison) -> Table:
    """Give a column for each side, with its runs and the labels that tell it from the others."""
    sides = comparison.sides
    counts = (str(sum(not run.aggregate for run in runs)) for runs in sides.values())
    rows = [("runs", *counts)] + [
        (label, *(values.get(name) or "(none)" for name in sides))
        for label, values in comparison.differences.items()
    ]
    names = tuple(name or "(none)" for name in sides)
    return Table("", ("", *names), tuple(rows), words=names)
