"""One module per format, and the loader that chooses among them."""

from .loader import Loader, load
from .registry import Reader, format_names
from .source import Source

__all__ = ["Loader", "Reader", "Source", "format_names", "load"]
