"""Readers of load generators and process monitors."""

# Those known by their first lines come before those that search the whole file.
_NAMES = (
    *("vegeta-jsonl", "vegeta-csv", "vegeta-json", "k6-jsonl", "k6-csv", "k6", "oha", "jmeter"),
    *("locust", "hey-csv", "ab-csv", "ab-tsv", "psrecord", "ab", "hey", "vegeta"),
    "websocket-bench",
)

FORMATS: dict[str, str] = {name: f"{__name__}.{name.replace('-', '_')}" for name in _NAMES}
