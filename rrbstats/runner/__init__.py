"""Runs commands in shuffled rounds until the answer is clear, and stores their output."""

from .rounds import Progress
from .running import run

__all__ = ["Progress", "run"]
