"""Execute the notebooks from a clean kernel and save them with their outputs.

python notebooks/refresh.py [NAME...]
"""

# nbformat's functions have no annotations.
# mypy: allow-untyped-calls

import base64
import io
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from PIL import Image

FOLDER = Path(__file__).parent

# Nothing about the machine or the Python that ran them, so that a refresh changes only results.
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


class NoiseError(Exception):
    """A cell wrote to standard error."""


def execute(path: Path) -> NotebookNode:
    """Run a notebook in an empty folder, as a copy of it would run, and give the result."""
    notebook: NotebookNode = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(
            notebook,
            kernel_name="python3",
            timeout=600,
            record_timing=False,
            coalesce_streams=True,
            resources={"metadata": {"path": folder}},
            extra_arguments=["--IPKernelApp.log_level=ERROR"],
        )
        # The settings of whoever refreshes them must not change the outputs.
        client.execute(
            env=os.environ
            | {"IPYTHONDIR": folder, "MPLBACKEND": "module://matplotlib_inline.backend_inline"}
        )
    notebook.metadata = nbformat.from_dict(METADATA)
    for number, cell in enumerate(notebook.cells, 1):
        cell.id, cell.metadata = f"cell-{number}", {}
        for output in cell.get("outputs", ()):
            if output.get("name") == "stderr":
                raise NoiseError(f"cell {number} wrote to standard error:\n{output.text}")
            if "image/png" in output.get("data", ()):
                output.data["image/png"] = _shrunk(output.data["image/png"])
    return notebook


def _shrunk(png: str) -> str:
    """Save a chart with a palette, at about a third of the size."""
    image = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")
    saved = io.BytesIO()
    image.quantize(method=Image.Quantize.MAXCOVERAGE).save(saved, "png", optimize=True)
    return base64.b64encode(saved.getvalue()).decode()


def refresh(path: Path) -> str | None:
    """Save a notebook with fresh outputs; or leave it as it is, and say what went wrong."""
    try:
        nbformat.write(execute(path), path)
    except (CellExecutionError, NoiseError) as error:
        return str(error)
    return None


def main(names: list[str]) -> int:
    paths = [FOLDER / f"{Path(name).name.removesuffix('.ipynb')}.ipynb" for name in names]
    if absent := [path.name for path in paths if not path.is_file()]:
        print(f"no such notebook: {', '.join(absent)}", file=sys.stderr)
        return 2
    paths = paths or sorted(FOLDER.glob("*.ipynb"))
    failed = False
    with ProcessPoolExecutor(min(len(paths), os.cpu_count() or 1)) as pool:
        for path, problem in zip(paths, pool.map(refresh, paths), strict=True):
            print(f"{path.name}: {problem or 'refreshed'}", flush=True)
            failed |= problem is not None
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
