"""What RRB's and RSB's JSON files have in common."""

import re
from collections.abc import Collection

from rrbstats.model import InputError

from ..documents import has_keys
from ..source import Source

_SECTION = re.compile(r'"(?:settings|environment|startup|requests)"\s*:\s*\{')


def is_record(source: Source, *, requests_key: str, own_setting: re.Pattern[str]) -> bool:
    """Know a record by what `requests` holds or, if it is damaged, by a setting of its own."""
    if not source.head.lstrip().removeprefix("```json").lstrip("`\n").startswith(
        "{"
    ) or not _SECTION.search(source.head):
        return False
    document = source.json
    if document is None:
        return bool(own_setting.search(source.head))
    if has_keys(document.get("requests"), requests_key):
        return any(key in document for key in ("version", "settings", "environment", "startup"))
    settings = document.get("settings")
    return isinstance(settings, dict) and any(own_setting.match(f'"{key}":') for key in settings)


def check_version(source: Source, harness: str, known: Collection[str | int | None]) -> None:
    """Refuse a layout that may mean something else by the same keys."""
    if isinstance(source.json, dict) and (version := source.json.get("version")) not in known:
        names = ", ".join("none" if each is None else repr(each) for each in known)
        raise InputError(
            f"has the unknown {harness} version {version!r:.40}; the versions read are {names}"
        )
