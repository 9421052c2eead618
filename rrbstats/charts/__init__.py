"""Charts for publication, one function each.

Each takes `ax=` and returns that Axes, or else returns a new Figure that pyplot does not manage.

>>> import rrbstats as rrb
>>> chart = rrb.charts.cdf(rrb.load("results/"), "latency", by="ruby")  # doctest: +SKIP
>>> rrb.charts.save(chart, "latency.svg")  # doctest: +SKIP
"""

from .bar import bar
from .box import box
from .bubble import bubble
from .cdf import cdf
from .figure import save
from .forest import forest
from .line import line
from .strip import strip
from .tail import tail
from .timeline import timeline

__all__ = ["bar", "box", "bubble", "cdf", "forest", "line", "save", "strip", "tail", "timeline"]
