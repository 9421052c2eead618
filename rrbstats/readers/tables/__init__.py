"""Readers of tables and bare numbers."""

FORMATS: dict[str, str] = {}
