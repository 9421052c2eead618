"""Opening a run folder, new or to be resumed, and keeping its manifest on disk."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from rrbstats.model import InputError, UsageError
from rrbstats.model.files import write_atomically
from rrbstats.readers.runs.manifest import (
    MANIFEST_FILE,
    SIDE_FILE,
    SIDE_KEY,
    Manifest,
    encoded,
    read_manifest,
    stored,
)

from .commands import Commands, digest_of


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Create the folder and keep other runners out. The lock ends with this process."""
    import fcntl

    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        # Some network file systems cannot lock a folder, which is no reason not to measure.
        with suppress(OSError):
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise UsageError(
                    f"{folder}: another rrbstats is writing here; wait, or choose another folder"
                ) from None
        yield
    finally:
        os.close(descriptor)


def earlier_manifest(folder: Path, *, resume: bool) -> Manifest | None:
    """Give the manifest to carry on with, or None if the folder is empty."""
    if all(path.name.startswith(".") for path in folder.iterdir()):
        return None
    if not (folder / MANIFEST_FILE).is_file():
        raise UsageError(f"{folder}: is not empty, and is no run folder; choose a new folder")
    if not resume:
        raise UsageError(
            f"{folder}: holds an earlier run; carry on with --resume, or choose a new folder"
        )
    try:
        return read_manifest(stored(folder / MANIFEST_FILE))
    except InputError as error:
        raise InputError(f"{folder / MANIFEST_FILE}: {error}") from error


def resumed(
    earlier: Manifest, asked: Manifest, commands: Mapping[str, Commands], *, seed: int | None
) -> Manifest:
    """Check that the design is the same. What is not given again keeps its stored value."""
    options, given = (msgspec.to_builtins(each.options) for each in (earlier, asked))
    # Until a comparison has been seen, a misspelt metric can be put right without harm.
    fixed = given if earlier.metrics else {}
    settings = {
        "the sides": (earlier.sides, asked.sides),
        "the commands": (earlier.commands_digest, digest_of(commands, earlier.experiment)),
        "--rounds": (earlier.rounds, asked.rounds),
        "--seed": (earlier.seed, seed),
        "--pattern": (earlier.pattern, asked.pattern),
        "--input-format": (earlier.input_format, asked.input_format),
        "--unit": (earlier.units, asked.units or None),
        **{f"--{key.replace('_', '-')}": (options.get(key), given[key]) for key in fixed},
    }
    if changed := [name for name, (old, new) in settings.items() if new not in (None, old)]:
        raise UsageError(
            f"--resume needs the design that the run began with, and this call changes "
            f"{' and '.join(changed)}; repeat the first call, or choose a new folder"
        )
    return msgspec.structs.replace(
        earlier,
        options=earlier.options if earlier.metrics or not given else asked.options,
        max_rounds=asked.max_rounds or earlier.max_rounds,
        ended=None,
    )


def lay_out(folder: Path, manifest: Manifest) -> None:
    """Write the manifest first, so that a folder with anything in it can be resumed."""
    save(folder, manifest)
    for side in manifest.sides:
        (folder / side).mkdir(exist_ok=True)
        write_atomically(folder / side / SIDE_FILE, encoded({SIDE_KEY: side}))


def save(folder: Path, manifest: Manifest) -> None:
    write_atomically(folder / MANIFEST_FILE, encoded(manifest))
