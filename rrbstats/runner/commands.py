"""What each side runs."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import astuple, dataclass

from rrbstats.model import UsageError
from rrbstats.readers.runs.manifest import fault_in_names

from .address import Address

PLACEHOLDER = "{}"

_DIGEST_ITERATIONS = 200_000


@dataclass(frozen=True)
class Commands:
    """One side's hooks, with its text filled in."""

    measure: str
    start: str | None = None
    ready: str | None = None
    warmup: str | None = None
    stop: str | None = None

    @property
    def address(self) -> Address | None:
        return None if self.ready is None else Address.parse(self.ready)


def commands_of(sides: Mapping[str, str], hooks: Mapping[str, str | None]) -> dict[str, Commands]:
    """Fill each side's text into the hooks. Without `measure`, the text is the command."""
    if fault := fault_in_names(list(sides)):
        raise UsageError(fault)
    given = {"measure": PLACEHOLDER} | {k: hook for k, hook in hooks.items() if hook is not None}
    if ("start" in given) != ("ready" in given):
        raise UsageError("--start and --ready go together; give the command and its address")
    if len(set(sides.values())) > 1 and not any(PLACEHOLDER in hook for hook in given.values()):
        raise UsageError(
            "no hook has {}, so every side would run the same thing; put {} where they differ"
        )
    commands = {}
    for name, text in sides.items():
        filled = {key: hook.replace(PLACEHOLDER, text) for key, hook in given.items()}
        for key in ("measure", "start"):
            if key in filled and not filled[key].strip():
                raise UsageError(f"{name} has no command to {key}; give it one")
        commands[name] = Commands(**filled)
    return commands


def digest_of(commands: Mapping[str, Commands], salt: str) -> str:
    """Stand in for the commands, which may hold secrets: salted, and slow to guess from."""
    text = json.dumps({name: astuple(each) for name, each in commands.items()}, sort_keys=True)
    return hashlib.pbkdf2_hmac("sha256", text.encode(), salt.encode(), _DIGEST_ITERATIONS).hex()
