"""How the load generators' and monitors' rows are found in loaded runs."""

import math

from tests.readers.oracle.rows import usual_figure

COVERS = (
    *("ab", "hey", "oha", "vegeta", "k6", "jmeter", "locust", "websocket-bench", "psrecord"),
    "wrk-odd/ab-fragment-all-non-2xx.txt",
)

REFUSALS = "no request was answered, and a rate of refusals is not a throughput"
EXCEPTIONS = {
    "oha/all-failed.json||throughput|*": REFUSALS,
    "k6/summary-export-all-failed.json||throughput|*": REFUSALS,
    "wrk-odd/ab-fragment-all-non-2xx.txt||failed|count": "error statuses count as failures here",
}


def select(runs, row):
    if row.folder == "websocket-bench":
        return runs.where(clients=row.select.removeprefix("clients="))
    if row.folder in ("jmeter", "locust"):
        return runs.where(benchmark="Total" if row.select == "Aggregated" else row.select)
    return runs


def figure(runs, row):
    if row.folder == "vegeta" and (row.metric, row.statistic) == ("latency", "mean"):
        # vegeta drops the fraction of a nanosecond instead of rounding it.
        return math.floor(usual_figure(runs, row) * 1e9 + 1e-6) / 1e9
    return usual_figure(
        runs, row._replace(metric="rtt") if row.folder == "websocket-bench" else row
    )
