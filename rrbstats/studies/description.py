"""What a published study asked, how it measured, and what it claimed."""

import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from rrbstats.model import Caveat, UsageError, unknown_choice
from rrbstats.model.document import Document, Table
from rrbstats.model.plain import plain_text
from rrbstats.model.tabular import Presentable

from .places import PUBLISHED, folder_in

JUDGEMENTS = ("holds", "holds in part", "does not hold", "cannot be checked")


@dataclass(frozen=True, repr=False, eq=False)
class Study(Presentable):
    """A published study.

    Attributes
    ----------
    sources
        Where the figures come from: a post, or a file in a repository, and what was `taken`.
    claims
        What the author concluded, paraphrased.
    missing
        What could not be recovered.
    notes
        Caveats on the figures.
    """

    name: str
    title: str
    author: str
    published: str
    question: str
    design: Mapping[str, str]
    sources: tuple[Mapping[str, str], ...]
    claims: tuple[str, ...]
    missing: tuple[str, ...]
    notes: tuple[str, ...]
    warnings: tuple[Caveat, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {"schema": 1, **asdict(self)}

    def to_records(self) -> list[dict[str, Any]]:
        return [{"study": self.name, "claim": claim} for claim in self.claims]

    def to_document(self) -> Document:
        design = [(name.replace("_", " "), text) for name, text in self.design.items()]
        sources = [(source["id"], _cited(source)) for source in self.sources]
        parts = {
            "Design": design,
            "Claims": _numbered(self.claims),
            "Not recovered": _numbered(self.missing),
            "Notes": _numbered(self.notes),
            "Sources": sources,
        }
        return Document(
            headline=f"{self.title} ({self.author}, {self.published})",
            method=self.question,
            tables=tuple(
                Table(title, ("", ""), tuple(rows), words=("",))
                for title, rows in parts.items()
                if rows
            ),
        )


def _numbered(texts: tuple[str, ...]) -> list[tuple[str, str]]:
    return [(str(number), text) for number, text in enumerate(texts, 1)]


def _cited(source: Mapping[str, str]) -> str:
    parts = [source.get(key, "") for key in ("site", "url", "repo", "path")]
    where = " ".join(filter(None, parts)) or f"The {source['kind']}"
    commit = f" at {source['commit'][:7]}" if "commit" in source else ""
    return f"{where}{commit}: {source['taken']}"


def about(name: str) -> Study:
    """Describe a published study: its author, design, claims, sources and caveats.

    Examples
    --------
    >>> about("cables").author
    'Vladimir Dementyev'
    """
    text = (folder_in(PUBLISHED, name, "study") / "study.toml").read_text(encoding="utf-8")
    record = tomllib.loads(text)
    return Study(
        name=name,
        **{key: record[key] for key in ("title", "author", "published", "question")},
        design={key: str(setting) for key, setting in record["design"].items()},
        sources=tuple(record["source"]),
        claims=tuple(claim["text"] for claim in record["claim"]),
        missing=tuple(record["missing"]),
        notes=tuple(record["notes"]),
    )


@dataclass(frozen=True, repr=False, eq=False)
class ClaimTable(Presentable):
    """Rows of a claim, what the figures give, and whether the claim holds."""

    study: Study
    rows: tuple[tuple[str, str, str], ...]
    warnings: tuple[Caveat, ...] = ()

    def to_records(self) -> list[dict[str, Any]]:
        return [dict(zip(("claim", "found", "judgement"), row, strict=True)) for row in self.rows]

    def to_dict(self) -> dict[str, Any]:
        return {"schema": 1, "study": self.study.name, "claims": self.to_records()}

    def to_document(self) -> Document:
        columns = ("As published", "In these figures", "Judgement")
        title = f"{self.study.author}, {self.study.title}"
        return Document(tables=(Table(title, columns, self.rows, words=columns),))

    def __repr__(self) -> str:
        # Three columns of sentences do not fit a terminal.
        names = ("claim", "found", "judgement")
        blocks = (tuple(zip(names, row, strict=True)) for row in self.rows)
        return plain_text(Document(tables=tuple(Table("", ("", ""), b, ("",)) for b in blocks)))


def claims(name: str, *findings: tuple[str, str]) -> ClaimTable:
    """Set each of a study's claims beside what you found.

    Parameters
    ----------
    name
        The study.
    *findings
        One (judgement, what the figures give) for every claim, in the order of
        `about(name).claims`. A judgement is `"holds"`, `"holds in part"`, `"does not hold"` or
        `"cannot be checked"`.
    """
    study = about(name)
    if len(findings) != len(study.claims):
        raise UsageError(
            f"{name} makes {len(study.claims)} claims, not {len(findings)}; "
            f"give one finding for each of about({name!r}).claims"
        )
    for judgement, _ in findings:
        if judgement not in JUDGEMENTS:
            raise unknown_choice("judgement", judgement, JUDGEMENTS)
    paired = zip(study.claims, findings, strict=True)
    return ClaimTable(study, tuple((claim, found, judged) for claim, (judged, found) in paired))
