"""Where the data and the notebooks are, in a wheel or in a checkout."""

from pathlib import Path

from rrbstats.model import UsageError, unknown_choice
from rrbstats.model.labels import in_version_order

_SHIPPED = Path(__file__).parent / "shipped"

IN_CHECKOUT = not _SHIPPED.is_dir()
_ROOT = Path(__file__).parents[2] if IN_CHECKOUT else _SHIPPED

NOTEBOOKS = _ROOT / "notebooks"
PUBLISHED = _ROOT / "data" / "published"
RECORDED = _ROOT / "data" / "recorded"
REPLICATED = _ROOT / "data" / "replicated"


def folder_names(parent: Path) -> list[str]:
    """Name the folders in `parent`, which need not exist."""
    return in_version_order(path.name for path in parent.glob("[!.]*") if path.is_dir())


def folder_in(parent: Path, name: str, kind: str) -> Path:
    """Give the folder of that name, or raise an error that lists the choices."""
    if not isinstance(name, str):
        raise UsageError(f"name the {kind} with a string, not {type(name).__name__}")
    if name not in (known := folder_names(parent)):
        raise unknown_choice(kind, name, known)
    return parent / name


def names() -> list[str]:
    """Name the published studies."""
    return folder_names(PUBLISHED)


def recorded_path(name: str) -> Path:
    """Give the folder of a recorded example, such as `"wrk"`, to load or copy its files."""
    return folder_in(RECORDED, name, "recorded set")
