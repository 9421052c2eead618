"""`rrbstats notebooks`."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import click

DEFAULT_FOLDER = Path("rrbstats-notebooks")


def _complete(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[str]:
    from rrbstats.studies.notebooks import notebook_names

    return [name for name in notebook_names() if name.startswith(incomplete)]


@click.command("notebooks")
@click.argument("study", required=False, shell_complete=_complete)
@click.option("--list", "list_only", is_flag=True, help="List the notebooks, and do nothing else.")
@click.option("--no-open", is_flag=True, help="Only copy the notebooks, and print where they are.")
@click.option(
    "--dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help=f"The folder for your copies.  [default: {DEFAULT_FOLDER}]",
)
def command(study: str | None, list_only: bool, no_open: bool, folder: Path | None) -> None:
    """Open a study's notebook, or the tutorial, in JupyterLab.

    All are first copied to a folder of yours. A file that is already there is never replaced;
    delete it to get a fresh copy. In a source checkout they open in place, unless --dir is given.

    \b
    Examples:
      rrbstats notebooks --list
      rrbstats notebooks getting-started
      rrbstats notebooks --no-open --dir ~/benchmarks/notebooks
    """
    from rrbstats.model import UsageError
    from rrbstats.studies import notebooks, places

    wanted = notebooks.file_name("getting-started" if study is None else study)
    if list_only:
        names = notebooks.notebook_names() if study is None else [Path(wanted).stem]
        for name in names:
            click.echo(f"{name:{max(map(len, names))}}  {notebooks.title(name)}")
        return
    if folder is None and places.IN_CHECKOUT:
        folder = places.NOTEBOOKS
    else:
        folder = (folder or DEFAULT_FOLDER).expanduser()
        _copy(folder)
    if no_open:
        click.echo(folder if study is None else folder / wanted)
    elif find_spec("jupyterlab") is None:
        raise UsageError(
            f"the notebooks are in {folder}, but JupyterLab is not installed; install it with "
            "pip install jupyterlab, or pass --no-open and use your own editor"
        )
    else:
        _open(folder.resolve(), wanted)


def _copy(folder: Path) -> None:
    from rrbstats.model.text import counted, listing
    from rrbstats.studies.notebooks import copy_notebooks

    copied = copy_notebooks(folder)
    if copied.new:
        click.echo(f"Copied {counted(len(copied.new), 'file')} to {folder}.", err=True)
    if copied.kept:
        click.echo(f"Kept your {listing(copied.kept)}; delete one to get a fresh copy.", err=True)


def _open(folder: Path, name: str) -> None:
    """Start this Python's JupyterLab, whose kernel is then sure to have rrbstats."""
    # -P keeps a file in the working folder from standing in for a module.
    call = [sys.executable, "-P", "-m", "jupyterlab", f"--ServerApp.root_dir={folder}"]
    # A file named as an argument is ignored where Jupyter's redirect file is turned off (WSL).
    call.append(f"--LabApp.default_url=/lab/tree/{name}")
    if os.name == "posix":
        # Becoming Jupyter leaves Ctrl-C and its question about shutting down to Jupyter.
        os.execv(sys.executable, call)
    else:
        subprocess.run(call, check=False)
