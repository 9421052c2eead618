"""JSON. A figure that is not finite is written as null."""

import json
import math
from typing import Any

from rrbstats.model.tabular import Presentable


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def write_json(document: dict[str, Any]) -> str:
    # ASCII escapes keep control codes and undecodable file names out of the terminal.
    return json.dumps(_finite(document), indent=2) + "\n"


def write(result: Presentable) -> str:
    return write_json(result.to_dict())
