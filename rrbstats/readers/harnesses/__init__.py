"""Readers of benchmark harnesses."""

# JSON is told from a file's start, so it comes before the text that may be anywhere in a log.
FORMATS: dict[str, str] = {
    name: f"{__name__}.{name.replace('-', '_')}"
    for name in (
        "hyperfine",
        "pyperf",
        "pytest-benchmark",
        "google-benchmark",
        "jmh",
        "criterion",
        "ruby-bench",
        "benchmark-ips",
        "optcarrot",
        "go",
    )
}
