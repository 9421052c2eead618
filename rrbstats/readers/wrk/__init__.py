"""Readers of wrk, wrk2 and HdrHistogram output."""

FORMATS: dict[str, str] = {}
