"""A document as HTML, for Jupyter and the report."""

from html import escape

from .caveats import Caveat
from .document import Document, Table
from .text import printable


def _text(words: str) -> str:
    return escape(printable(words))


def html_table(table: Table) -> str:
    """Set a table with its title as the caption."""

    def row(cells: tuple[str, ...], tag: str) -> str:
        sides = ("right" if table.is_numeric(column) else "left" for column in range(len(cells)))
        inner = "".join(
            f'<{tag} style="text-align:{side}">{_text(cell)}</{tag}>'
            for cell, side in zip(cells, sides, strict=True)
        )
        return f"<tr>{inner}</tr>"

    body = "".join(row(cells, "td") for cells in table.rows)
    return (
        f'<table><caption style="text-align:left;caption-side:top">{_text(table.title)}</caption>'
        f"<thead>{row(table.columns, 'th')}</thead><tbody>{body}</tbody></table>"
    )


def html_block(body: str, warnings: tuple[Caveat, ...], closing: str = "") -> str:
    """Wrap HTML and its warnings for Jupyter, which must not typeset `$` in labels."""
    body += "".join(f"<p><b>! {each.code}</b>: {_text(each.message)}</p>" for each in warnings)
    body += f"<p><b>{_text(closing)}</b></p>" if closing else ""
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def html_document(document: Document) -> str:
    """Set a whole document as a fragment of a page."""
    opening = [f"<b>{_text(document.headline)}</b>"] if document.headline else []
    opening += [_text(document.method)] if document.method else []
    parts = [f"<p>{'<br>'.join(opening)}</p>"] if opening else []
    parts += map(html_table, document.tables)
    parts += (f"<p><small>{_text(note)}</small></p>" for note in document.notes)
    return html_block("".join(parts), document.warnings, document.closing)
