"""Readers of load generators and process monitors."""

FORMATS: dict[str, str] = {}
