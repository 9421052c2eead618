"""Readers of Rails Ruby Bench and Rails Simpler Bench."""

FORMATS: dict[str, str] = {"rrb": f"{__name__}.rrb", "rsb": f"{__name__}.rsb"}
