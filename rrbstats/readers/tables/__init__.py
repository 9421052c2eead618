"""Readers of tables and bare numbers."""

FORMATS = {"numbers": f"{__name__}.numbers", "table": f"{__name__}.delimited"}
