"""Readers of Rails Ruby Bench and Rails Simpler Bench."""

FORMATS: dict[str, str] = {}
