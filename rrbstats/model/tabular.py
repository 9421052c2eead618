"""What every result shares: rows, a DataFrame, and a table in Jupyter."""

from html import escape
from typing import TYPE_CHECKING, Any

from .caveats import Caveat

if TYPE_CHECKING:
    import pandas as pd


class Tabular:
    """A result that is a table with warnings. Subclasses give `to_records`."""

    warnings: tuple[Caveat, ...]

    def to_records(self) -> list[dict[str, Any]]:
        """Give the rows as plain dictionaries."""
        raise NotImplementedError

    def to_frame(self) -> "pd.DataFrame":
        """Give the rows as a pandas DataFrame."""
        import pandas as pd

        return pd.DataFrame(self.to_records())

    def _repr_html_(self) -> str:
        return html_block(self.to_frame().to_html(index=False, max_rows=12), self.warnings)


def html_block(body: str, warnings: tuple[Caveat, ...]) -> str:
    """Wrap a table and its warnings for Jupyter, which must not typeset `$` in labels."""
    notes = "".join(
        f"<p><b>{escape(each.code)}</b>: {escape(each.message)}</p>" for each in warnings
    )
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}{notes}</div>'
