"""A LaTeX fragment to `\\input`. Its tables need the booktabs package."""

import re

from rrbstats.model.document import Table
from rrbstats.model.tabular import Presentable
from rrbstats.model.text import printable

_SPECIAL = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    # After a line break, a bracket or a star would be read as its argument.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "µ": r"\textmu{}",
    }
)


def _escape(text: str) -> str:
    # Two hyphens in a flag must not become a dash.
    return re.sub(r"-(?=-)", "-{}", printable(text).translate(_SPECIAL))


def _table(table: Table) -> str:
    def line(cells: tuple[str, ...]) -> str:
        texts = map(_escape, cells)
        signed = (
            re.sub(r"(?<!e)-(?=\d)", "$-$", text) if table.is_numeric(column) else text
            for column, text in enumerate(texts)
        )
        return " & ".join(signed) + r" \\"

    count = len(table.columns)
    sides = "".join("r" if table.is_numeric(column) else "l" for column in range(count))
    return "\n".join(
        [
            rf"\noindent\begin{{tabular}}{{{sides}}}",
            rf"\multicolumn{{{count}}}{{l}}{{{_escape(table.title)}}} \\",
            r"\toprule",
            line(table.columns),
            r"\midrule",
            *map(line, table.rows),
            r"\bottomrule",
            r"\end{tabular}\medskip",
        ]
    )


def write(result: Presentable) -> str:
    document = result.to_document()

    def paragraph(text: str, style: str = "") -> str:
        return text and rf"\noindent{{{style}{_escape(text)}}}"

    blocks = [
        r"% Needs \usepackage{booktabs}",
        paragraph(document.headline, r"\bfseries "),
        paragraph(document.method),
        *map(_table, document.tables),
        *(paragraph(note, r"\footnotesize ") for note in document.notes),
        *(paragraph(f"Warning, {each}", r"\footnotesize ") for each in document.warnings),
        paragraph(document.closing, r"\bfseries "),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"
