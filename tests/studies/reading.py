"""What the committed notebooks say and show."""

import json

from tests.places import ROOT

NOTEBOOKS = ROOT / "notebooks"


def cells(name, kind):
    notebook = json.loads((NOTEBOOKS / f"{name}.ipynb").read_text(encoding="utf-8"))
    return [cell for cell in notebook["cells"] if cell["cell_type"] == kind]


def _joined(texts):
    return " ".join(" ".join("".join(text) for text in texts).split())


def prose(name):
    return _joined(cell["source"] for cell in cells(name, "markdown"))


def code(name):
    return _joined(cell["source"] for cell in cells(name, "code"))


def text_of(code_cells):
    outputs = (output for cell in code_cells for output in cell["outputs"])
    return _joined(each.get("text") or each["data"].get("text/plain", "") for each in outputs)


def shown(name):
    return text_of(cells(name, "code"))
