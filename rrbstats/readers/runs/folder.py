"""A run folder, read through its manifest, or one side of it through that side's marker."""

import re
from pathlib import Path

from rrbstats.model import InputError, Run

from ..documents import has_keys
from ..source import Source
from .entries import runs_of, with_design
from .manifest import MANIFEST_FILE, MANIFEST_KEY, SIDE_KEY, read_manifest, stored

_OPENING = re.compile(rf'\s*\{{\s*"({MANIFEST_KEY}|{SIDE_KEY})"')


def recognises(source: Source) -> bool:
    if _OPENING.match(source.head):
        return True
    # A tool that sorts keys puts ours further down.
    return f'"{MANIFEST_KEY}"' in source.head and has_keys(source.json, MANIFEST_KEY)


def read(source: Source) -> list[Run]:
    folder = _folder(source)
    side = source.json[SIDE_KEY] if has_keys(source.json, SIDE_KEY) else None
    if side is None:
        manifest = read_manifest(source)
    else:
        whole = stored(folder / MANIFEST_FILE)
        try:
            manifest = read_manifest(whole)
        except InputError as error:
            raise InputError(f"{whole.name}: {error}") from error
    entries = [entry for entry in manifest.runs if side in (None, entry.side)]
    if not entries:
        raise InputError("no run has finished; carry on with `rrbstats run --resume`")
    runs = [run for entry in entries for run in runs_of(folder, manifest, entry)]
    return with_design(runs, manifest)


def companions(source: Source) -> list[Path]:
    """Claim the sides' folders, and the reports beside the manifest.

    A side claims the manifest too, so that `DIR/*` gives each run once.
    """
    folder = _folder(source)
    sides = [source.json[SIDE_KEY]] if SIDE_KEY in source.json else source.json["sides"]
    files = [path for path in folder.iterdir() if path.is_file()]
    return [*files, *(folder / side for side in sides)]


def _folder(source: Source) -> Path:
    if source.path is None:
        raise InputError("is only the index of a run folder; name the folder instead")
    own = source.path.resolve().parent if source.path.is_symlink() else source.path.parent
    if not has_keys(source.json, SIDE_KEY):
        return own
    plain = own.name not in ("", "..") and not own.is_symlink()
    return (own if plain else own.resolve()).parent
