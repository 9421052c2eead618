"""How the load generators' and monitors' rows are found in loaded runs."""

from tests.readers.oracle.rows import usual_figure

COVERS = (
    *("ab", "hey", "oha", "vegeta", "k6", "jmeter", "locust", "websocket-bench", "psrecord"),
    "wrk-odd/ab-fragment-all-non-2xx.txt",
)

EXCEPTIONS = {}


def select(runs, row):
    if row.folder == "websocket-bench":
        return runs.where(clients=row.select.removeprefix("clients="))
    return runs


def figure(runs, row):
    if row.folder == "websocket-bench":
        return usual_figure(runs, row._replace(metric="rtt"))
    return usual_figure(runs, row)
