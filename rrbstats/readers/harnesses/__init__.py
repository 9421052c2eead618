"""Readers of benchmark harnesses."""

FORMATS: dict[str, str] = {}
