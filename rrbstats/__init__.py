"""Is B faster than A, by how much, and can I trust that?"""

from rrbstats.model import from_values
from rrbstats.readers import load

__version__ = "0.1.0"
__all__ = ["from_values", "load"]
