"""Readers of wrk, wrk2 and HdrHistogram output."""

# wrk2's report holds both of the others, so it is tried first.
FORMATS: dict[str, str] = {
    "wrk2": f"{__name__}.wrk2",
    "wrk": f"{__name__}.text",
    "hgrm": f"{__name__}.hgrm",
}
