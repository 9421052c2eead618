"""How the rows for ministat's files are found in loaded runs."""

COVERS = ("ministat",)

EXCEPTIONS = {}


def select(runs, row):
    return runs.where(column=row.select.removeprefix("column=")) if row.select else runs
