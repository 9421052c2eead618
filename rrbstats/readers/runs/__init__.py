"""The folders that `rrbstats run` writes."""

FORMATS: dict[str, str] = {"run": f"{__name__}.folder"}
