"""GitHub-flavoured Markdown, ready for a pull-request comment."""

import re

from rrbstats.model.document import Table
from rrbstats.model.tabular import Presentable
from rrbstats.model.text import printable

# Besides markup: @ and # would mention people and issues, and the rest would make links or emoji.
_ACTIVE = re.compile(
    r"[\\`*\[\]|~$!@#]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.|^[-+=]|(?<=^\d)[.)](?= )"
)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def _escape(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", printable(text)).translate(_ENTITIES)


def _table(table: Table) -> str:
    def line(cells: tuple[str, ...]) -> str:
        # A cell starts no list, so its sign needs no backslash.
        return "| " + " | ".join(_escape(f" {cell}")[1:] for cell in cells) + " |"

    rule = "|".join("--:" if table.is_numeric(n) else ":--" for n in range(len(table.columns)))
    rows = "\n".join([line(table.columns), f"|{rule}|", *map(line, table.rows)])
    return f"**{_escape(table.title.strip())}**\n\n{rows}"


def write(result: Presentable) -> str:
    document = result.to_document()
    warnings = (f"- **{each.code}**: {_escape(each.message)}" for each in document.warnings)
    blocks = [
        document.headline and f"**{_escape(document.headline)}**",
        _escape(document.method),
        *map(_table, document.tables),
        *map(_escape, document.notes),
        "\n".join(warnings),
        document.closing and f"**{_escape(document.closing)}**",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"
