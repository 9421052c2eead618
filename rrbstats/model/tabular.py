"""What every result shares: rows, a DataFrame, and a way to show itself."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from .caveats import Caveat
from .document import Document
from .markup import html_block, html_document
from .plain import plain_text

if TYPE_CHECKING:
    import pandas as pd


class Tabular(ABC):
    """A result that is a table with warnings."""

    warnings: tuple[Caveat, ...]

    @abstractmethod
    def to_records(self) -> list[dict[str, Any]]:
        """Give the rows as flat dictionaries that share their keys."""

    def to_frame(self) -> "pd.DataFrame":
        """Give the rows as a pandas DataFrame."""
        import pandas as pd

        return pd.DataFrame(self.to_records())

    def _repr_html_(self) -> str:
        return html_block(self.to_frame().to_html(index=False, max_rows=12), self.warnings)


class Presentable(Tabular):
    """A result that every output format can write."""

    @abstractmethod
    def to_document(self) -> Document:
        """Give the result as people read it."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """Give the result as `--format json` writes it."""

    def __repr__(self) -> str:
        return plain_text(self.to_document())

    def _repr_html_(self) -> str:
        return html_document(self.to_document())


def aligned(records: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """Give every record every key, with None for those that it lacks."""
    given = list(records)
    keys = dict.fromkeys(key for record in given for key in record)
    return [keys | record for record in given]
