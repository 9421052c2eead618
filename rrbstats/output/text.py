"""Text for a terminal."""

import click

from rrbstats.model.plain import Part, plain_text
from rrbstats.model.tabular import Presentable

_VERDICT_COLOURS = {"better": "green", "worse": "red", "same": "cyan"}


def write(result: Presentable) -> str:
    return plain_text(result.to_document()) + "\n"


def write_in_colour(result: Presentable) -> str:
    return plain_text(result.to_document(), _paint) + "\n"


def _paint(text: str, part: Part) -> str:
    if part == "verdict":
        colour = next((c for word, c in _VERDICT_COLOURS.items() if text.startswith(word)), None)
        return click.style(text, fg=colour) if colour else text
    if part == "warning":
        return click.style(text, fg="yellow", bold=True)
    return click.style(text, dim=True) if part == "quiet" else click.style(text, bold=True)
