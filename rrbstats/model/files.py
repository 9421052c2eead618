"""Writing a file so that it is either whole or as it was."""

import os
import shutil
from pathlib import Path

from .errors import UsageError


def write_atomically(path: Path, content: bytes) -> None:
    """Write beside the target, then rename over it. Devices and pipes are written directly."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(content)
            return
        target = path.resolve()
        draft = target.with_name(f".{os.urandom(8).hex()}.tmp")
        try:
            with draft.open("xb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(
            f"{path}: cannot be written: {error.strerror}; check the folder and the free space"
        ) from error
